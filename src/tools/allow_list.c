#include "tools/allow_list.h"

#include <fnmatch.h>

enum {
    LONGEST_COMMAND = 4096
};

#define WORD "(?:[\\p{L}\\p{N}_@%+=:,./-]++|'[^']*+'|\"[^\"$`\\\\]*+\")++"
#define WORD_END "(?=[ \\t\\n|&;]|\\z)"
#define TOKEN                                                                                                \
    "\\G[ \\t]*+(?:(&&|\\|\\|?|[;\\n])|(2>&1|[12]?>[ \\t]*/dev/null)" WORD_END "|(" WORD ")" WORD_END ")"

/* These run what their arguments say, which would be a stage that nobody checked. */
#define WRAPPERS                                                                                             \
    "(^|/"                                                                                                   \
    ")((ba|da|z|k|fi|c|tc)?sh|busybox|env|xargs|sudo|doas|su|pkexec|runuser|nice|ionice|nohup|setsid|"       \
    "timeout|time|"                                                                                          \
    "stdbuf|watch|flock|chroot|nsenter|unshare|strace|systemd-run|parallel|script|ssh|find|[gm]?awk|sed|"    \
    "python[0-9.]*|perl|ruby|node|php|lua)$"

/* A wildcard stays within one name, and never stands for an option or climbs to a parent. */
static gboolean word_fits(const char *pattern, const char *word)
{
    return g_str_equal(pattern, word) || (strchr(pattern, '*') && (*word != '-' || *pattern == '-') &&
                                          fnmatch(pattern, word, FNM_PATHNAME | FNM_PERIOD) == 0);
}

static gboolean entry_covers(const char *entry, const GPtrArray *words)
{
    g_auto(GStrv) patterns = NULL;
    int parsed;
    if (!g_shell_parse_argv(entry, &parsed, &patterns, NULL) || !g_str_equal(patterns[0], words->pdata[0]))
        return FALSE;
    gboolean ends_open = g_str_equal(patterns[parsed - 1], "*");
    guint fixed = (guint)parsed - (guint)ends_open;
    gboolean is_wrapper = g_regex_match_simple(WRAPPERS, patterns[0], 0, 0);
    gboolean takes_more = (parsed == 1 || ends_open) && !is_wrapper;
    if (words->len < fixed || (words->len > fixed && !takes_more) || (is_wrapper && fixed == 1))
        return FALSE;
    for (guint i = 1; i < fixed; i++)
        if (!(is_wrapper ? g_str_equal(patterns[i], words->pdata[i])
                         : word_fits(patterns[i], words->pdata[i])))
            return FALSE;
    return TRUE;
}

static gboolean is_covered(const Role *role, const GPtrArray *words)
{
    json_each (layer, role->policy) {
        gboolean covers = FALSE;
        json_each (entry, json_object_get(layer, "commands"))
            covers |= words->len && entry_covers(json_string_value(entry), words);
        if (!covers)
            return FALSE;
    }
    return TRUE;
}

static void add_word(GString *script, GPtrArray *words, const char *written)
{
    char *word = g_shell_unquote(written, NULL);
    g_autofree char *quoted = g_shell_quote(word);
    g_string_append_printf(script, "%s%s ", words->len ? "" : "env -- ", quoted);
    g_ptr_array_add(words, word);
}

char *allow_list_script(const Role *role, const char *command)
{
    g_autofree char *text = g_strstrip(g_strdup(command));
    g_autoptr(GRegex) token = g_regex_new(TOKEN, 0, 0, NULL);
    g_autoptr(GString) script = g_string_new(NULL);
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    for (int at = 0; text[at];) {
        g_autoptr(GMatchInfo) match = NULL;
        if (strlen(text) > LONGEST_COMMAND || !g_regex_match_full(token, text, -1, at, 0, &match, NULL))
            return NULL;
        g_match_info_fetch_pos(match, 0, NULL, &at);
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        guint kind = g_strv_length(parts) - 1;
        if (kind == 1 && !is_covered(role, words))
            return NULL;
        if (kind == 1)
            g_ptr_array_set_size(words, 0);
        if (kind == 3)
            add_word(script, words, parts[kind]);
        else
            g_string_append_printf(script, "%s ", parts[kind]);
    }
    return is_covered(role, words) ? g_strdup(script->str) : NULL;
}
