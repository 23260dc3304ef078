#include "server/access/roll.h"

#include "base/error.h"
#include "base/json5.h"
#include "base/schema.h"
#include "server/access/account.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#define NAMES "{type: 'array', maxItems: 1000, uniqueItems: true, items: {type: 'string', minLength: 1}}"

static const char entry_schema[] =
    "{type: 'object', required: ['kind'], additionalProperties: false, properties: {"
    " kind: {enum: ['admin', 'operator', 'viewer', 'device']}, password: {type: 'string'},"
    " workflows: " NAMES ", projects: " NAMES ", roles: " NAMES "}}";

char *roll_path(const char *workspace)
{
    return g_build_filename(workspace, "private", "accounts.json", NULL);
}

gboolean roll_check_entry(const char *name, const json_t *entry, GError **error)
{
    if (g_ascii_strcasecmp(name, OWNER) == 0)
        return fail(
            error, CADRE_ERROR_INPUT,
            _("The owner signs in with a link and cannot be changed. Add an admin under another name."));
    if (!g_utf8_validate(name, -1, NULL) ||
        !g_regex_match_simple("^[\\p{L}\\p{N}][\\p{L}\\p{N}_.-]{0,39}\\z", name, 0, 0))
        return fail(error, CADRE_ERROR_INPUT,
                    _("An account's name has up to 40 letters, digits, dots, hyphens and underscores."));
    g_autoptr(json_t) schema = json5_parse(entry_schema, NULL, NULL);
    return schema_validate(schema, entry, NULL, error);
}

static gboolean is_sound(const Roll *roll)
{
    const char *name;
    json_t *entry;
    json_object_foreach (roll->accounts, name, entry)
        if (!roll_check_entry(name, entry, NULL))
            return FALSE;
    return json_is_object(roll->accounts) && json_is_object(roll->tokens);
}

/* The lock is on the folder, because saving replaces the file. */
gboolean roll_open(Roll *roll, const char *workspace, GError **error)
{
    roll->path = roll_path(workspace);
    g_autofree char *folder = g_path_get_dirname(roll->path);
    if (!files_make_folder(folder, 0700, error))
        return FALSE;
    if ((roll->lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC)) < 0 || flock(roll->lock, LOCK_EX))
        return fail_errno(error, folder);
    g_autoptr(json_t) content = g_file_test(roll->path, G_FILE_TEST_EXISTS)
                                    ? json_load_file(roll->path, 0, NULL)
                                    : json_pack("{s{} s{}}", "accounts", "tokens");
    roll->accounts = json_incref(json_object_get(content, "accounts"));
    roll->tokens = json_incref(json_object_get(content, "tokens"));
    return is_sound(roll) ||
           fail(error, CADRE_ERROR_FAILED,
                _("private/accounts.json is damaged. Restore it, or remove it and add the accounts again."));
}

/* Readers tell versions apart by size and time, and the file system's own clock can be milliseconds coarse.
 */
static gboolean stamp(const char *path, GError **error)
{
    struct timespec now[2];
    timespec_get(&now[0], TIME_UTC);
    now[1] = now[0];
    return utimensat(AT_FDCWD, path, now, 0) == 0 || fail_errno(error, path);
}

gboolean roll_save(const Roll *roll, GError **error)
{
    g_autoptr(json_t) content = json_pack("{sO sO}", "accounts", roll->accounts, "tokens", roll->tokens);
    g_autofree char *text = json_dumps(content, JSON_INDENT(1));
    return g_file_set_contents_full(roll->path, text, -1,
                                    G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, 0600,
                                    error) &&
           stamp(roll->path, error);
}

void roll_clear(Roll *roll)
{
    if (roll->lock >= 0)
        close(roll->lock);
    g_free(roll->path);
    json_decref(roll->accounts);
    json_decref(roll->tokens);
    *roll = (Roll)ROLL_CLOSED;
}

json_t *roll_record(const Roll *roll, const char *name, GError **error)
{
    json_t *entry = json_object_get(roll->accounts, name);
    if (!entry && !g_str_equal(name, OWNER)) {
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _("There is no account %s."), name);
        return NULL;
    }
    json_t *record = json_pack("{ss ss s[] s[] s[]}", "name", name, "kind", kind_name(ADMIN), "workflows",
                               "projects", "roles");
    json_object_update_existing(record, entry);
    json_object_set_new(record, "has_password", json_boolean(json_text(entry, "password")));
    return record;
}
