/* A folder of files and a Tables over it, for the tests of src/documents. */
#pragma once

#include "base/error.h"
#include "base/files.h"
#include "documents/tables.h"

typedef struct {
    char *folder;
    Reading reading;
    Tables *tables;
    GPtrArray *kept; /* the strings that the helpers return */
    GError *error;
} Fixture;

static inline char *keep(Fixture *f, char *text)
{
    g_ptr_array_add(f->kept, text);
    return text;
}

static inline char *path_of(Fixture *f, const char *name)
{
    return keep(f, g_build_filename(f->folder, name, NULL));
}

/* Starts again with no tables. `settings` is JSON, or NULL. */
static inline void reset(Fixture *f, const char *settings)
{
    g_clear_error(&f->error);
    tables_free(f->tables);
    json_decref((json_t *)f->reading.settings);
    f->reading = (Reading){settings ? json_loads(settings, 0, NULL) : NULL, path_of(f, "cache")};
    f->tables = tables_new(&f->reading);
}

static inline void set_up(Fixture *f, G_GNUC_UNUSED gconstpointer data)
{
    *f = (Fixture){g_dir_make_tmp("cadre-XXXXXX", NULL), .kept = g_ptr_array_new_with_free_func(g_free)};
    reset(f, NULL);
}

static inline void tear_down(Fixture *f, G_GNUC_UNUSED gconstpointer data)
{
    reset(f, NULL);
    tables_free(f->tables);
    files_remove(f->folder, NULL);
    g_free(f->folder);
    g_ptr_array_unref(f->kept);
}

static inline gboolean try_add(Fixture *f, const char *name, const char *content)
{
    g_clear_error(&f->error);
    if (content)
        g_assert_true(files_write(path_of(f, name), content, -1, NULL));
    return tables_add(f->tables, path_of(f, name), name, &f->error);
}

/* Returns the last table. With `content` NULL, the file is already there. */
static inline const Table *add(Fixture *f, const char *name, const char *content)
{
    try_add(f, name, content);
    g_assert_no_error(f->error);
    const GPtrArray *list = tables_list(f->tables);
    return list->len ? list->pdata[list->len - 1] : NULL;
}

/* JSON with ' for ", which is easier to read in C. */
static inline const char *shown(Fixture *f, const json_t *value)
{
    return keep(f, g_strdelimit(json_to_text(value), "\"", '\''));
}

/* The names and then the rows, or the error's message. */
static inline const char *ask(Fixture *f, const char *sql)
{
    g_clear_error(&f->error);
    g_autoptr(json_t) result = tables_query(f->tables, &(Query){.sql = sql}, 100, &f->error);
    if (!result)
        return f->error->message;
    return keep(f, g_strconcat(shown(f, json_object_get(result, "columns")),
                               shown(f, json_object_get(result, "rows")), NULL));
}

#define assert_has(text, part) g_assert_cmpstr(strstr(text, part) ? (part) : (text), ==, part)

#define assert_refused(f, part)                                                                              \
    do {                                                                                                     \
        g_assert_error((f)->error, CADRE_ERROR, CADRE_ERROR_INPUT);                                          \
        assert_has((f)->error->message, part);                                                               \
    } while (0)

#define TEST(name) static void test_##name(Fixture *f, G_GNUC_UNUSED gconstpointer data)
#define ADD_TEST(name) g_test_add("/" #name, Fixture, NULL, set_up, test_##name, tear_down)
