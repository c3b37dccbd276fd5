#include "server/cluster/shard_file.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

#include "core/shards/inputs.h"
#include "core/shards/results.h"
#include "server/folders.h"
#include "server/json.h"

enum { HEADER_BYTES = 512 };

static void digest_parcel(Digest *digest, const Parcel *parcel) {
    for (size_t i = 0; i < parcel->len; i++)
        digest_add(digest, g_bytes_get_data(parcel->pdata[i], nullptr),
                   g_bytes_get_size(parcel->pdata[i]));
}

bool identify_program(Identity *identity, GError **error) {
    g_autoptr(GMappedFile) program = g_mapped_file_new("/proc/self/exe", FALSE, nullptr);
    if (!program)
        return fail_errno(error, "read the program's own file");
    digest_of(g_mapped_file_get_contents(program), g_mapped_file_get_length(program),
              identity->version);
    return true;
}

bool identity_of(const Ledger *ledger, Identity *identity, GError **error) {
    g_autoptr(Parcel) terms = terms_pack(ledger, error);
    if (!terms)
        return false;
    Digest *digest = digest_new();
    digest_parcel(digest, terms);
    digest_finish(digest, identity->parameters);
    g_autoptr(Parcel) observed = samples_pack(ledger->data, PASS_OBSERVED);
    g_autoptr(Parcel) pool = samples_pack(ledger->data, PASS_CONTROLS);
    digest = digest_new();
    digest_parcel(digest, observed);
    digest_parcel(digest, pool);
    digest_finish(digest, identity->input);
    return identify_program(identity, error);
}

Label span_label(Span span) {
    static const char *const names[] = {[PASS_PARTNERS] = "partners",
                                        [PASS_BARS] = "maxima",
                                        [PASS_OBSERVED] = "observed",
                                        [PASS_CONTROLS] = "controls",
                                        [PASS_COUNTS] = "counts"};
    return (Label){names[span.pass], span.first, span.end};
}

/* The checksum of the content covers its span too. */
static Digest *digest_span(size_t first, size_t end) {
    Digest *digest = digest_new();
    digest_add(digest, (size_t[]){first, end}, 2 * sizeof(size_t));
    return digest;
}

static bool write_content(FILE *file, const Identity *identity, Label label, const Parcel *parcel) {
    char sha256[DIGEST_TEXT_SIZE];
    Digest *digest = digest_span(label.first, label.end);
    digest_parcel(digest, parcel);
    digest_finish(digest, sha256);
    g_autoptr(json_t) header = json_pack(
        "{ss sI sI ss ss ss ss}", "content", label.content, "first", (json_int_t)label.first, "end",
        (json_int_t)label.end, "input", identity->input, "parameters", identity->parameters,
        "version", identity->version, "sha256", sha256);
    g_autofree char *line = json_write(header);
    fprintf(file, "%-*s\n", HEADER_BYTES - 1, line);
    for (size_t i = 0; i < parcel->len; i++) {
        size_t size;
        const void *bytes = g_bytes_get_data(parcel->pdata[i], &size);
        if (size && fwrite(bytes, 1, size, file) != size)
            return false;
    }
    return fflush(file) == 0 && fsync(fileno(file)) == 0;
}

bool shard_file_write(const char *path, const Identity *identity, Label label, const Parcel *parcel,
                      GError **error) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *draft = g_build_filename(folder, "draft-XXXXXX", nullptr);
    int descriptor = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, 0600);
    FILE *file = descriptor < 0 ? nullptr : fdopen(descriptor, "wb");
    if (!file)
        return fail_path(error, "write", path);
    bool written = (write_content(file, identity, label, parcel) && g_rename(draft, path) == 0) ||
                   fail_path(error, "write", path);
    fclose(file);
    if (!written)
        g_unlink(draft);
    return written;
}

bool shard_file_save(const char *path, const Identity *identity, const Ledger *ledger, Span span,
                     GError **error) {
    g_autoptr(Parcel) parcel = results_pack(ledger, span, error);
    return parcel && shard_file_write(path, identity, span_label(span), parcel, error);
}

static bool take_checksum(const json_t *header, const char *name, const char *wanted, char *found) {
    const char *text = member_text(header, name);
    g_strlcpy(found, text ? text : "", DIGEST_TEXT_SIZE);
    return !*wanted || strcmp(wanted, found) == 0;
}

/* nullptr when it has none. */
static const char *find_fault(ShardFile *file, const Identity *identity, const char *content) {
    const char *bytes = g_mapped_file_get_contents(file->mapping);
    size_t size = g_mapped_file_get_length(file->mapping);
    g_autoptr(json_t) header =
        size < HEADER_BYTES ? nullptr : json_loadb(bytes, HEADER_BYTES, 0, nullptr);
    if (!header)
        return "is cut off or damaged";
    if (!take_checksum(header, "version", identity->version, file->identity.version))
        return "was written by another version of oncostage";
    if (!take_checksum(header, "input", identity->input, file->identity.input))
        return "belongs to another input";
    if (!take_checksum(header, "parameters", identity->parameters, file->identity.parameters))
        return "belongs to other parameters";
    if (g_strcmp0(member_text(header, "content"), content) != 0)
        return "belongs to another step";
    file->first = (size_t)json_integer_value(member(header, "first"));
    file->end = (size_t)json_integer_value(member(header, "end"));
    file->unread = (Unread){bytes + HEADER_BYTES, size - HEADER_BYTES};
    char sha256[DIGEST_TEXT_SIZE];
    Digest *digest = digest_span(file->first, file->end);
    digest_add(digest, file->unread.at, file->unread.size);
    digest_finish(digest, sha256);
    bool whole = file->first <= file->end && g_strcmp0(member_text(header, "sha256"), sha256) == 0;
    return whole ? nullptr : "is cut off or damaged";
}

ShardFile *shard_file_open(const char *path, const Identity *identity, const char *content,
                           GError **error) {
    g_autoptr(ShardFile) file = g_new(ShardFile, 1);
    *file = (ShardFile){g_strdup(path), .mapping = g_mapped_file_new(path, FALSE, nullptr)};
    if (!file->mapping) {
        fail_path(error, "read", path);
        return nullptr;
    }
    const char *fault = find_fault(file, identity, content);
    if (!fault)
        return g_steal_pointer(&file);
    fail(error, ERROR_CONFLICT, "The shard %s %s. Delete it, and run the job again.", path, fault);
    return nullptr;
}

void shard_file_close(ShardFile *file) {
    if (!file)
        return;
    g_clear_pointer(&file->mapping, g_mapped_file_unref);
    g_free(file->path);
    g_free(file);
}
