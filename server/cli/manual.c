/* `oncostage manual`: the manual page, in roff, from the same descriptors as the options. */
#include <stdio.h>

#include "server/cli/flags.h"
#include "server/commands.h"
#include "server/options.h"
#include "server/version.h"

static const char opening[] =
    ".TH ONCOSTAGE 1 \"\" \"oncostage " ONCOSTAGE_VERSION "\"\n"
    ".ad l\n.nh\n"
    ".SH NAME\n"
    "oncostage \\- find the genes that switch, and the gene pairs that rewire, between tumour "
    "stages\n"
    ".SH SYNOPSIS\n"
    ".B oncostage run\n"
    "METHOD \\-\\-matrix FILE \\-\\-samples FILE \\-\\-stages A,B \\-\\-out DIR [OPTION]...\n"
    ".br\n.B oncostage serve\n[OPTION]...\n"
    ".br\n.B oncostage backup\nFILE [\\-\\-data\\-dir DIR]\n"
    ".br\n.B oncostage health\n[OPTION]...\n"
    ".br\n.B oncostage shard\nFOLDER STEP SHARD\n"
    ".SH DESCRIPTION\n"
    ".B run\n"
    "runs one method and writes job.json, and TABLE.tsv for each of its tables, to DIR. A method "
    "that builds on a job takes that job's output folder.\n"
    ".B serve\n"
    "offers the same methods through a REST API and a browser page.\n"
    ".B backup\ncopies its database, also while it runs.\n"
    ".B health\nsucceeds if a daemon with the given options answers.\n"
    ".B shard\nis what run and serve start on a cluster's nodes.\n"
    ".SH EXIT STATUS\n"
    "0 for success, 1 for a failure, 2 for bad usage or input. An interrupted run cleans up, and "
    "then dies of the signal.\n";

static void print_text(const char *text) {
    fputs("\\&", stdout);
    for (; *text; text++) {
        if (*text == '-' || *text == '\\')
            putchar('\\');
        putchar(*text == '\\' ? 'e' : *text);
    }
    putchar('\n');
}

static void print_item(const char *name, const char *help) {
    fputs(".TP\n.B ", stdout);
    print_text(name);
    print_text(help);
}

static void print_options(const Parameter *parameter) {
    for (; parameter->name; parameter++) {
        g_autofree char *flag = flag_as_typed(parameter->name);
        const char *value = option_placeholder(parameter);
        g_autofree char *name = g_strconcat(flag, value ? " " : nullptr, value, nullptr);
        g_autofree char *help = option_help(parameter);
        print_item(name, help);
    }
}

/* Takes `flags`. */
static void print_flags(GArray *flags) {
    print_options((const Parameter *)flags->data);
    g_array_unref(flags);
}

static void print_method(const Method *method) {
    printf(".SH METHOD %s\n", method->name);
    print_text(method->help);
    print_flags(method_flags(method));
    puts(".SS Tables");
    const ResultTable *table;
    for (size_t t = 0; (table = method_table_at(method, t)); t++) {
        g_autoptr(GString) help = g_string_new(table->help);
        for (const Column *column = table->columns; column->name; column++)
            g_string_append_printf(help, "%s%s", column == table->columns ? " Columns: " : ", ",
                                   column->name);
        print_item(table->name, g_string_append_c(help, '.')->str);
    }
}

bool manual_command(int argc, [[maybe_unused]] char **argv, GError **error) {
    if (argc > 1)
        return fail(error, ERROR_INVALID, "manual takes no options: oncostage manual | man -l -");
    fputs(opening, stdout);
    puts(".SH OPTIONS OF RUN");
    print_flags(study_flags());
    print_options(output_flags);
    print_flags(machine_flags());
    for (const Method *const *method = methods; *method; method++)
        print_method(*method);
    puts(".SH OPTIONS OF SERVE\nEach is also a variable, such as ONCOSTAGE_DATA_DIR.");
    for (const Parameter *const *group = config_options; *group; group++)
        print_options(*group);
    return fflush(stdout) == 0 || fail_errno(error, "print the manual");
}
