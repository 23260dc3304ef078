/* A schema's patterns are JavaScript's, which PCRE reads the same but for a few escapes. */
#include "base/schema_check.h"

#include <unicode/uchar.h>

/* \p{Letter} and \p{Script=Han} are \p{L} and \p{Han} there. */
static void append_property(GString *out, const char *escape)
{
    const char *start = strchr(escape, '=') ? strchr(escape, '=') + 1 : escape + strlen("\\p{");
    g_autofree char *name = g_strndup(start, strlen(start) - 1);
    int32_t category = u_getPropertyValueEnum(UCHAR_GENERAL_CATEGORY_MASK, name);
    const char *abbreviated =
        u_getPropertyValueName(UCHAR_GENERAL_CATEGORY_MASK, category, U_SHORT_PROPERTY_NAME);
    g_string_append_printf(out, "%.3s%s}", escape, abbreviated ?: name);
}

/* \d and \w match only ASCII, so a full-width digit is not a digit. */
static gboolean translate(const GMatchInfo *match, GString *out, gpointer data)
{
    gboolean *is_in_class = data;
    g_autofree char *piece = g_match_info_fetch(match, 0);
    if (piece[0] != '\\')
        *is_in_class = piece[0] == '[';
    if (g_str_equal(piece, "\\d") || g_str_equal(piece, "\\w"))
        g_string_append_printf(out, *is_in_class ? "%s" : "[%s]", piece[1] == 'd' ? "0-9" : "0-9A-Z_a-z");
    else if (strlen(piece) > 2 && piece[1] == 'u')
        g_string_append_printf(out, piece[2] == '{' ? "\\x%s" : "\\x{%s}", piece + 2);
    else if (strlen(piece) > 2)
        append_property(out, piece);
    else
        g_string_append(out, piece);
    return FALSE;
}

static gpointer compile_pieces(G_GNUC_UNUSED gpointer unused)
{
    return g_regex_new("\\\\(?:u[[:xdigit:]]{4}|[upP]\\{[\\w=]+\\}|[!-~])|[][]", 0, 0, NULL);
}

gboolean pattern_matches(Check *check, const char *pattern, const char *text)
{
    static GOnce pieces = G_ONCE_INIT;
    g_autofree char *translated = pattern
                                      ? g_regex_replace_eval(g_once(&pieces, compile_pieces, NULL), pattern,
                                                             -1, 0, 0, translate, &(gboolean){FALSE}, NULL)
                                      : NULL;
    g_autoptr(GRegex) regex = translated ? g_regex_new(translated, G_REGEX_DOLLAR_ENDONLY, 0, NULL) : NULL;
    g_autofree char *what = regex ? NULL : g_strjoin(" ", "pattern", pattern, NULL);
    return regex ? g_regex_match(regex, text, 0, NULL) : check_unsupported(check, what);
}
