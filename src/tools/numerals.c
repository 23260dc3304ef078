#include "tools/numerals.h"

static const struct {
    const char *word;
    double factor;
} scales[] = {
    {"万亿", 1e12},   {"千万", 1e7},    {"百万", 1e6}, {"万", 1e4}, {"亿", 1e8}, {"thousand", 1e3},
    {"million", 1e6}, {"billion", 1e9}, {"bn", 1e9},   {"k", 1e3},  {"K", 1e3},  {"M", 1e6},
};

static int digit_at(const char *at)
{
    return (guchar)*at < 0x80 ? g_ascii_digit_value(*at) : g_unichar_digit_value(g_utf8_get_char(at));
}

static gboolean is_group(const char *at)
{
    return *at == ',' && strspn(at + 1, "0123456789") == 3;
}

static const char *read_digits(const char *at, gboolean joins_groups, Numeral *numeral)
{
    double divisor = 0;
    for (;; at = g_utf8_next_char(at)) {
        if (digit_at(at) >= 0) {
            numeral->value = numeral->value * 10 + digit_at(at);
            divisor *= 10;
        } else if (divisor == 0 && *at == '.' && digit_at(at + 1) >= 0) {
            divisor = 1;
        } else if (divisor != 0 || !joins_groups || !is_group(at)) {
            break;
        }
    }
    numeral->step = 1 / MAX(divisor, 1);
    numeral->value /= MAX(divisor, 1);
    return at;
}

static const char *read_suffix(const char *end, Numeral *numeral)
{
    const char *at = end + (*end == ' ');
    numeral->is_percent = *at == '%' || g_str_has_prefix(at, "％");
    if (numeral->is_percent)
        return g_utf8_next_char(at);
    numeral->is_percent = g_str_has_prefix(at, "percent") && !g_ascii_isalpha(at[strlen("percent")]);
    if (numeral->is_percent)
        return at + strlen("percent");
    for (gsize i = 0; i < G_N_ELEMENTS(scales); i++) {
        if (*at == *scales[i].word && g_str_has_prefix(at, scales[i].word) &&
            !g_ascii_isalpha(at[strlen(scales[i].word)])) {
            numeral->scale = scales[i].word;
            numeral->factor = scales[i].factor;
            numeral->value *= scales[i].factor;
            numeral->step *= scales[i].factor;
            return at + strlen(scales[i].word);
        }
    }
    return end;
}

static gboolean follows_currency(const char *text, const char *start)
{
    static const char *const codes[] = {"USD", "RMB", "CNY", "EUR", "GBP", "JPY", "HKD"};
    for (gsize i = 0; i < G_N_ELEMENTS(codes) && start - text >= 3; i++)
        if (memcmp(start - 3, codes[i], 3) == 0)
            return TRUE;
    return FALSE;
}

gboolean numeral_next(const char *text, const char **at, gboolean joins_groups, Numeral *numeral)
{
    const char *start = *at;
    while (*start && digit_at(start) < 0)
        start = g_utf8_next_char(start);
    if (!*start)
        return FALSE;
    const char *before = start - (start > text && (start[-1] == '-' || start[-1] == '_'));
    *numeral = (Numeral){start, .is_in_name = before > text && g_ascii_isalpha(before[-1]) &&
                                              !follows_currency(text, start)};
    *at = read_suffix(read_digits(start, joins_groups, numeral), numeral);
    return TRUE;
}

gboolean numeral_scale_is_unit(const char *text, const char *scale)
{
    static const char *const openings[] = {"(", "（", "($", "($ ", "_", "单位：", "单位:", "单位: ", "in "};
    /* A letter such as M starts too many other words. */
    for (gsize i = 0; i < G_N_ELEMENTS(openings) && strlen(scale) > 2; i++) {
        g_autofree char *unit = g_strconcat(openings[i], scale, NULL);
        if (strstr(text, unit))
            return TRUE;
    }
    return FALSE;
}
