/* Profiles a file and runs one query on it, as a task does: driver CACHE FILE SQL */
#include "documents/tables.h"

#include <stdio.h>

enum {
    PROFILE_TOKENS = 2000,
    MOST_ROWS = 1000,
};

static gboolean run(const Reading *reading, const char *path, const char *sql, GError **error)
{
    g_autofree char *profile = document_profile(reading, path, path, LANGUAGE_EN, PROFILE_TOKENS, error);
    g_autoptr(Tables) tables = tables_new(reading);
    if (!profile || !tables_add(tables, path, path, error))
        return FALSE;
    g_autoptr(json_t) result = tables_query(tables, &(Query){.sql = sql}, MOST_ROWS, error);
    if (!result)
        return FALSE;
    json_set_text(result, "profile", profile);
    json_object_set_new(result, "duplicates",
                        json_integer(((Table *)tables_list(tables)->pdata[0])->duplicates));
    g_autofree char *text = json_to_text(result);
    return puts(text) >= 0;
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    if (argc == 4 && run(&(Reading){.cache = argv[1]}, argv[2], argv[3], &error))
        return 0;
    g_printerr("%s\n", error ? error->message : "usage: driver CACHE FILE SQL");
    return 1;
}
