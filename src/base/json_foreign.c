#include "base/json_foreign.h"

json_t *json_parse_foreign(const char *text)
{
    json_t *value = json_loads(text, 0, NULL);
    if (value)
        return value;
    /* U+0000, half of a surrogate pair, bytes that are not UTF-8, and whole numbers past 64 bits. */
    g_autoptr(GRegex) refused =
        g_regex_new("\\\\(?:\\\\|ud[89ab]..\\\\ud[c-f]..)(*SKIP)(*FAIL)|\\\\u(?:0000|d[89a-f]..)",
                    G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *mended = g_regex_replace_literal(refused, valid, -1, 0, "\\ufffd", 0, NULL);
    return mended ? json_loads(mended, 0, NULL) ?: json_loads(mended, JSON_DECODE_INT_AS_REAL, NULL) : NULL;
}
