#include "server/store/backup.h"
#include "server/commands.h"
#include "server/config.h"
#include "server/options.h"

bool backup_command(int argc, char **argv, GError **error) {
    const Parameter *const *groups = GROUPS(folder_options);
    g_autoptr(json_t) texts = options_read(
        "FILE",
        "Copies the database to a new file, also while the daemon runs.\n"
        "To restore it, put the file into an empty data folder under the name oncostage.db.",
        groups, true, &argc, &argv, error);
    g_autoptr(json_t) options = texts ? parameters_check_texts(groups, texts, error) : nullptr;
    if (!options)
        return false;
    if (argc != 2)
        return fail(error, ERROR_INVALID, "Name one file to write: oncostage backup FILE.");
    return backup_write(member_text(options, "data_dir"), argv[1], error);
}
