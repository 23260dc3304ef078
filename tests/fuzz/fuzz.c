#include "fuzz.h"

/* A seed is a text, or {"bytes": a text in which %XX is a byte}. */
static GBytes *seed_bytes(const json_t *seed)
{
    if (json_is_string(seed))
        return g_bytes_new(json_string_value(seed), json_string_length(seed));
    return g_uri_unescape_bytes(json_text(seed, "bytes"), -1, NULL, NULL);
}

GPtrArray *target_seeds(const Target *target, const char *folder)
{
    g_autofree char *path = g_build_filename(folder, "seeds.json5", NULL);
    g_autofree char *text = NULL;
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) all =
        g_file_get_contents(path, &text, NULL, &error) ? json5_parse(text, NULL, &error) : NULL;
    g_assert_no_error(error);
    GPtrArray *seeds = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    json_each (seed, json_object_get(all, target->name))
        g_ptr_array_add(seeds, seed_bytes(seed));
    g_assert_cmpuint(seeds->len, >, 0);
    return seeds;
}

void target_run(const Target *target, Bench *bench, const void *bytes, gsize size)
{
    /* Of the exact size, so that reading past the end shows. */
    g_autofree char *copy = g_malloc0(size + 1);
    memcpy(copy, size ? bytes : "", size);
    g_autofree char *valid = target->takes == TAKES_UTF8 ? g_utf8_make_valid(copy, -1) : NULL;
    target->run(&(Input){valid ?: copy, valid ? strlen(valid) : size, bench, target->name});
}

void assert_outcome(gboolean has_result, const GError *error)
{
    g_assert_cmpint(has_result, !=, error != NULL);
    g_assert_true(!error || *error->message);
    assert_utf8(error ? error->message : NULL);
}

void assert_utf8(const char *text)
{
    if (text && !g_utf8_validate(text, -1, NULL))
        g_error("This is not UTF-8: %s", text);
}

void assert_sound(const json_t *value)
{
    g_autofree char *text = json_to_text(value);
    g_autoptr(json_t) again = text ? json_loads(text, JSON_DECODE_ANY, NULL) : NULL;
    if (value && !again)
        g_error("This value cannot be read back: %s", text);
}

char *input_save(const Input *input, const char *relative)
{
    char *path = bench_path(input->bench, relative);
    g_assert_true(files_write(path, input->text, (gssize)input->size, NULL));
    return path;
}
