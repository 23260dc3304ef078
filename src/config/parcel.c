#include "config/parcel.h"

#include "base/error.h"
#include "base/files.h"
#include "base/secrets.h"

#include <glib/gstdio.h>

enum {
    MOST_MB = 256
};

typedef struct {
    char *path;
    GBytes *content;
    gboolean is_program;
} Item;

struct Parcel {
    GPtrArray *items;
    GHashTable *paths; /* borrowed from the items */
    gint64 size;
};

static void item_free(gpointer data)
{
    Item *item = data;
    g_free(item->path);
    g_bytes_unref(item->content);
    g_free(item);
}

Parcel *parcel_new(void)
{
    Parcel parcel = {g_ptr_array_new_with_free_func(item_free), g_hash_table_new(g_str_hash, g_str_equal), 0};
    return g_memdup2(&parcel, sizeof parcel);
}

void parcel_free(Parcel *parcel)
{
    g_hash_table_unref(parcel->paths);
    g_ptr_array_unref(parcel->items);
    g_free(parcel);
}

static void add(Parcel *parcel, const char *path, const char *content, gsize size, gboolean is_program)
{
    if (g_hash_table_contains(parcel->paths, path))
        return;
    Item item = {g_strdup(path), g_bytes_new(content, size), is_program};
    g_hash_table_add(parcel->paths, item.path);
    g_ptr_array_add(parcel->items, g_memdup2(&item, sizeof item));
}

void parcel_add_text(Parcel *parcel, const char *path, const char *text)
{
    add(parcel, path, text, strlen(text), FALSE);
}

gboolean parcel_add_file(Parcel *parcel, const char *path, const char *source, GError **error)
{
    GStatBuf status;
    if (g_stat(source, &status))
        return fail_errno(error, source);
    parcel->size += status.st_size;
    if (parcel->size >> 20 >= MOST_MB)
        return fail(error, CADRE_ERROR_INPUT, _("With %s there is more than %d MB to copy."), source,
                    MOST_MB);
    g_autofree char *content = NULL;
    gsize size;
    if (!g_file_get_contents(source, &content, &size, error))
        return FALSE;
    add(parcel, path, content, size, (status.st_mode & S_IXUSR) != 0);
    return TRUE;
}

gboolean parcel_add_folder(Parcel *parcel, const char *path, const char *source, GError **error)
{
    g_autoptr(GPtrArray) files = files_list(source);
    for (guint i = 0; i < files->len; i++) {
        const char *file = files->pdata[i];
        g_autofree char *from = g_build_filename(source, file, NULL);
        g_autofree char *to = g_build_filename(path, file, NULL);
        if (*file != '.' && !strstr(file, "/.") && !parcel_add_file(parcel, to, from, error))
            return FALSE;
    }
    return TRUE;
}

void parcel_mask(Parcel *parcel, void (*look)(const char *text), json_t *changed)
{
    for (guint i = 0; i < parcel->items->len; i++) {
        Item *item = parcel->items->pdata[i];
        gsize size;
        const char *content = g_bytes_get_data(item->content, &size);
        g_autoptr(json_t) text = size && !memchr(content, '\0', size) ? json_stringn(content, size) : NULL;
        if (!text)
            continue;
        look(json_string_value(text));
        g_autoptr(json_t) masked = secrets_mask(text);
        if (json_equal(text, masked))
            continue;
        g_bytes_unref(item->content);
        item->content = g_bytes_new(json_string_value(masked), json_string_length(masked));
        json_append_text(changed, item->path);
    }
}

static gboolean is_in_the_way(const char *target, const Item *item)
{
    g_autoptr(GFile) file = g_file_new_for_path(target);
    g_autoptr(GBytes) present = g_file_load_bytes(file, NULL, NULL, NULL);
    return g_file_test(target, G_FILE_TEST_EXISTS) && !(present && g_bytes_equal(present, item->content));
}

static gboolean move_aside(const char *target, GError **error)
{
    g_autoptr(GString) aside = g_string_new(target);
    while (g_file_test(aside->str, G_FILE_TEST_EXISTS))
        g_string_append(aside, ".old");
    return g_rename(target, aside->str) == 0 || fail_errno(error, target);
}

static gboolean put(const Item *item, const char *target, GError **error)
{
    gsize size;
    const char *content = g_bytes_get_data(item->content, &size);
    return (!is_in_the_way(target, item) || move_aside(target, error)) &&
           files_save(target, content, (gssize)size, error) &&
           (!item->is_program || g_chmod(target, 0755) == 0 || fail_errno(error, target));
}

gboolean parcel_unpack(const Parcel *parcel, const char *folder, gboolean replaces, json_t *written,
                       GError **error)
{
    for (guint i = 0; i < parcel->items->len && !replaces; i++) {
        const Item *item = parcel->items->pdata[i];
        g_autofree char *target = g_build_filename(folder, item->path, NULL);
        if (is_in_the_way(target, item))
            return fail(error, CADRE_ERROR_INPUT,
                        _("%s already exists, so nothing was written. With --yes it is replaced, and kept "
                          "with “.old” "
                          "after its name."),
                        target);
    }
    for (guint i = 0; i < parcel->items->len; i++) {
        const Item *item = parcel->items->pdata[i];
        g_autofree char *target = g_build_filename(folder, item->path, NULL);
        if (!put(item, target, error))
            return FALSE;
        json_append_text(written, item->path);
    }
    return TRUE;
}
