#include "journal/personal.h"

const char *const personal_kinds[] = {"email", "id", "card", "phone", NULL};

#define GAP "[ -]?"
/* In JSON that is held as text, the letter of an escape is no part of what follows it. */
#define ESCAPE "(?<=\\\\[nrt]|\\\\u[0-9A-Fa-f]{4})"
#define EMAIL                                                                                                \
    "(?:" ESCAPE "|(?<![\\w.%+-])(?!(?<=\\\\)(?:[nrt]|u[0-9A-Fa-f]{4})[\\w]))"                               \
    "[\\w.%+-]{1,64}@(?:[A-Za-z0-9-]{1,63}\\.){1,8}[A-Za-z]{2,24}"
#define CHINESE_ID "[1-9][0-9]{5} ?(?:19|20)[0-9]{2}(?:0[1-9]|1[0-2])[0-3][0-9] ?[0-9]{3}[0-9Xx]"
#define SOCIAL_SECURITY "[0-9]{3}-[0-9]{2}-[0-9]{4}"
/* Only what an issuer's number starts with, because one in ten of all numbers has a right check digit. */
#define ISSUER "(?=4|5[1-5]|2[2-7]|3[0-8]|6[0245])"
#define CARD                                                                                                 \
    ISSUER "(?:[0-9]{14,19}|[0-9]{4}(?:[ -][0-9]{4}){3}(?:[ -][0-9]{3}(?![0-9]))?|[0-9]{4}[ -][0-9]{6}[ "    \
           "-][0-9]{5})"
#define CHINESE_MOBILE "(?:(?:\\+|00)?86" GAP ")?[1１][3-9３-９][0-9０-９](?:" GAP "[0-9０-９]{4}){2}"
#define LANDLINE "(?:0[0-9]{2,3}[ -]|[(（]0[0-9]{2,3}[)）] ?)[0-9]{3,4}" GAP "[0-9]{4}"
#define INTERNATIONAL "\\+[1-9](?:[ ()-]{0,2}[0-9]){8,14}"
#define AMERICAN "(?:\\([2-9][0-9]{2}\\) ?|[2-9][0-9]{2}[ .-])[0-9]{3}[.-][0-9]{4}"

static gpointer compile(G_GNUC_UNUSED gpointer unused)
{
    /* Chinese puts no space around an address, so its letters are only ASCII ones. */
    g_autoptr(GString) pattern =
        g_string_new("(?<email>" EMAIL ")|(?:" ESCAPE "|(?<![0-9A-Za-z]|[0-9]\\.))(?:(?<id>" CHINESE_ID
                     "|" SOCIAL_SECURITY ")|(?<card>" CARD ")|(?<phone>" CHINESE_MOBILE "|" LANDLINE
                     "|" INTERNATIONAL "|" AMERICAN "))(?![0-9A-Za-z])");
    g_string_replace(pattern, "\\w", "A-Za-z0-9_", 0);
    /* Unless it is optimised, each match checks all the rest of the text for UTF-8. */
    return g_regex_new(pattern->str, G_REGEX_OPTIMIZE, 0, NULL);
}

static gboolean passes_luhn(const char *number)
{
    int sum = 0;
    gboolean doubles = FALSE;
    for (gsize i = strlen(number); i > 0; i--) {
        if (!g_ascii_isdigit(number[i - 1]))
            continue;
        int digit = (number[i - 1] - '0') << doubles;
        sum += digit / 10 + digit % 10;
        doubles = !doubles;
    }
    return sum % 10 == 0;
}

typedef struct {
    StandIn stand_in;
    gpointer data;
} Replacing;

static gboolean replace_one(const GMatchInfo *match, GString *out, gpointer data)
{
    const Replacing *replacing = data;
    for (const char *const *kind = personal_kinds; *kind; kind++) {
        g_autofree char *found = g_match_info_fetch_named(match, *kind);
        if (!found || !*found)
            continue;
        gboolean is_personal = !g_str_equal(*kind, "card") || passes_luhn(found);
        g_autofree char *other = is_personal ? replacing->stand_in(*kind, found, replacing->data) : NULL;
        g_string_append(out, other ? other : found);
    }
    return FALSE;
}

static gboolean may_hold_any(const char *text)
{
    int digits = 0;
    for (const char *at = text; *at && digits < 9; at = g_utf8_next_char(at))
        digits += g_unichar_isdigit(g_utf8_get_char(at));
    return digits == 9 || strchr(text, '@');
}

char *personal_replace(const char *text, StandIn stand_in, gpointer data)
{
    static GOnce compiled = G_ONCE_INIT;
    if (!may_hold_any(text))
        return g_strdup(text);
    return g_regex_replace_eval(g_once(&compiled, compile, NULL), text, -1, 0, 0, replace_one,
                                &(Replacing){stand_in, data}, NULL);
}
