/* Notices a matrix that has samples in rows. Its shape proves nothing, since a panel of a few genes
 * may have thousands of samples; its names do. */
#include "core/io/layout.h"
#include "core/io/vocabulary.h"

static const char gene_ids[] =
    "^(ENS[A-Z]*[GT]\\d{6}|.*_at$|AFFX-|ILMN_\\d|A_\\d\\d_P\\d|cg\\d{8}$|hsa-(mir|let)|MIMAT\\d|"
    "N[MR]_\\d{6}|(gene|probe)[ _.-]?\\d+$)";
/* The first of the alphabet, the first of the genome, and the best known. */
static const char symbols[] =
    "^(A1BG|A1CF|A2M|AAAS|TSPAN6|TNMD|DPM1|DDX11L1|WASH7P|SAMD11|NOC2L|TP53|ACTB|GAPDH|EGFR|MYC|"
    "KRAS|PTEN|BRCA[12]|ERBB2|ESR1|MKI67|CDH1|VIM|CCND1|BCL2)$";
static const char sample_ids[] = "^(GSM\\d{3}|(TCGA|TARGET|GTEX)[-._]|[SED]RR\\d{5}|(sample|"
                                 "patient|tumou?r|normal)[ _.-]?\\d+$)";

static size_t count_matches(const char *pattern, const GPtrArray *names, const char **example) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_CASELESS | G_REGEX_RAW, 0, nullptr);
    size_t count = 0;
    for (size_t i = 0; i < names->len; i++)
        if (g_regex_match(regex, names->pdata[i], 0, nullptr) && count++ == 0)
            *example = names->pdata[i];
    return count;
}

static bool are_samples(const GPtrArray *names, const char **example) {
    return 2 * count_matches(sample_ids, names, example) > names->len;
}

static bool are_gene_ids(const GPtrArray *names, const char **example) {
    return 2 * count_matches(gene_ids, names, example) > names->len;
}

static bool are_genes(const GPtrArray *names, const char **example) {
    return are_gene_ids(names, example) || count_matches(symbols, names, example) >= 3;
}

bool fail_orientation(const char *name, const char *evidence, GError **error) {
    return fail_field(error, "samples_in_rows",
                      "%s seems to have samples in rows: %s. Set `samples_in_rows` to true, or "
                      "save it with genes in rows.",
                      name, evidence);
}

bool layout_check_orientation(const Layout *layout, const Table *table, const GPtrArray *rows,
                              GError **error) {
    g_autoptr(GPtrArray) across = g_ptr_array_new();
    g_autoptr(GPtrArray) down = g_ptr_array_new();
    for (size_t c = 0; c < layout->column_count; c++)
        if (layout->roles[c] == ROLE_VALUE)
            g_ptr_array_add(across, (void *)layout_name(layout, c));
    for (size_t r = 0; r < rows->len && layout->id != NO_COLUMN; r++)
        g_ptr_array_add(down, (void *)row_cell(row_at(rows, r), layout->id));
    const GPtrArray *samples = layout->samples_in_rows ? down : across;
    const GPtrArray *genes = layout->samples_in_rows ? across : down;
    const char *example = "", *unused;
    /* In a screen the samples are named after the genes that were knocked out. */
    bool swapped =
        !are_samples(samples, &unused) && !are_gene_ids(genes, &unused) &&
        (are_samples(genes, &example) ||
         (are_genes(samples, &example) &&
          (layout->samples_in_rows || across->len > down->len || !are_genes(genes, &unused))));
    if (!swapped)
        return true;
    if (layout->samples_in_rows)
        return fail_field(error, "samples_in_rows",
                          "%s seems to have genes in rows, judging by the name \"%.60s\". Leave "
                          "`samples_in_rows` unset.",
                          table->name, example);
    g_autofree char *evidence = g_strdup_printf("see where the name \"%.60s\" stands", example);
    return fail_orientation(table->name, evidence, error);
}
