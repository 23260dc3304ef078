#include "base/phrases.h"

#include <gio/gio.h>

#define RESOURCE_ROOT "/cadre/prompts/"

static void add_phrases(GHashTable *phrases, const char *language, const char *file)
{
    g_autofree char *path = g_strconcat(RESOURCE_ROOT, language, "/", file, NULL);
    g_autoptr(GBytes) bytes = g_resources_lookup_data(path, 0, NULL);
    g_autofree char *text = g_strconcat("\n", g_bytes_get_data(bytes, NULL), NULL);
    g_auto(GStrv) sections = g_strsplit(text, "\n[[", -1);
    for (char **section = sections + 1; *section; section++) {
        char *name_end = strstr(*section, "]]");
        *name_end = '\0';
        char *body = name_end + strlen("]]");
        body += strspn(body, "\n");
        gsize length = strlen(body);
        while (length && body[length - 1] == '\n')
            length--;
        char *key = g_strdup_printf("%.*s.%s", (int)strcspn(file, "."), file, *section);
        g_hash_table_insert(phrases, key, g_strndup(body, length));
    }
}

static gpointer load_language(gpointer language)
{
    GHashTable *phrases = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autofree char *folder = g_strconcat(RESOURCE_ROOT, language, NULL);
    g_auto(GStrv) files = g_resources_enumerate_children(folder, 0, NULL);
    for (char **file = files; *file; file++)
        add_phrases(phrases, language, *file);
    return phrases;
}

const char *phrase_lookup(Language language, const char *name)
{
    static GOnce loaded[] = {[LANGUAGE_EN] = G_ONCE_INIT, [LANGUAGE_ZH] = G_ONCE_INIT};
    GHashTable *phrases = g_once(&loaded[language], load_language, (gpointer)language_code(language));
    const char *text = g_hash_table_lookup(phrases, name);
    return text || language == LANGUAGE_EN ? text : phrase_lookup(LANGUAGE_EN, name);
}

/* The value for the `{key}` that starts at `brace`, or NULL when it is only a brace. */
static const char *value_at(const char *brace, va_list pairs)
{
    for (const char *key; (key = va_arg(pairs, const char *));) {
        const char *value = va_arg(pairs, const char *);
        if (g_str_has_prefix(brace + 1, key) && brace[1 + strlen(key)] == '}')
            return value ? value : "";
    }
    return NULL;
}

static const char *required(Language language, const char *name)
{
    const char *text = phrase_lookup(language, name);
    if (!text)
        g_error("no phrase is named %s", name);
    return text;
}

static void append_filled(GString *out, const char *text, va_list pairs)
{
    for (const char *at = text; *at; at++) {
        va_list unread;
        va_copy(unread, pairs);
        const char *value = *at == '{' ? value_at(at, unread) : NULL;
        va_end(unread);
        if (value) {
            g_string_append(out, value);
            at = strchr(at, '}');
        } else {
            g_string_append_c(out, *at);
        }
    }
}

void phrase_append(GString *out, Language language, const char *name, ...)
{
    va_list pairs;
    va_start(pairs, name);
    append_filled(out, required(language, name), pairs);
    va_end(pairs);
}

char *phrase(Language language, const char *name, ...)
{
    GString *out = g_string_new(NULL);
    va_list pairs;
    va_start(pairs, name);
    append_filled(out, required(language, name), pairs);
    va_end(pairs);
    return g_string_free(out, FALSE);
}

char *phrase_fill(const char *text, ...)
{
    GString *out = g_string_new(NULL);
    va_list pairs;
    va_start(pairs, text);
    append_filled(out, text, pairs);
    va_end(pairs);
    return g_string_free(out, FALSE);
}

GRegex *phrase_pattern(const char *name)
{
    static GMutex lock;
    static GHashTable *compiled;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (!compiled)
        compiled = g_hash_table_new(g_str_hash, g_str_equal);
    if (!g_hash_table_contains(compiled, name)) {
        g_autofree char *pattern =
            g_strdup_printf("(?|%s|%s)", required(LANGUAGE_EN, name), required(LANGUAGE_ZH, name));
        g_hash_table_insert(compiled, g_strdup(name),
                            g_regex_new(g_strdelimit(pattern, "\n", '|'), G_REGEX_CASELESS, 0, NULL));
    }
    return g_regex_ref(g_hash_table_lookup(compiled, name));
}

GStrv phrase_search(const char *name, const char *text)
{
    g_autoptr(GRegex) pattern = phrase_pattern(name);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(pattern, text, 0, &match) ? g_match_info_fetch_all(match) : NULL;
}

gboolean phrase_matches(const char *name, const char *text)
{
    g_autoptr(GRegex) pattern = phrase_pattern(name);
    return g_regex_match(pattern, text, 0, NULL);
}

const char *number_text(char buffer[24], gint64 number)
{
    g_snprintf(buffer, 24, "%" G_GINT64_FORMAT, number);
    return buffer;
}
