#include "tools/grounding.h"

#include "base/phrases.h"
#include "base/text.h"
#include "tools/numerals.h"

#include <math.h>

enum {
    FEWEST_WORDS = 5,
    FEWEST_HAN = 8,
    SMALL_COUNT = 10,
    LONGEST_ELLIPSIS = 600, /* bytes left out; over more, any words can be found in any order */
};

typedef struct {
    gsize start, end;
    Numeral figure;
    GStrv pieces; /* a quotation's, between its ellipses; NULL for a figure */
    gboolean is_found;
    gboolean is_in_unit; /* the source being searched counts in this figure's scale */
} Claim;

struct Claims {
    const char *text;
    GArray *left; /* Claim, in the text's order */
};

/* Unless it is optimised, each match checks all the rest of the text for UTF-8. */
#define MANY_MATCHES (G_REGEX_MULTILINE | G_REGEX_OPTIMIZE)

#define CODE_PATTERN                                                                                         \
    "(?s:```\\w.*?```)|`[^`\\n]+`"                                                                           \
    "|(?is:<(?:style|script)\\b.*?</(?:style|script)>)"                                                      \
    "|</?[A-Za-z][A-Za-z0-9]*(?:\\s+[\\w:-]+=[^<>]*)?>|&#\\w+;"

/* Code, links, file names, numbering and line numbers. Chinese has no spaces to end a name, so only its ASCII
 * part counts. */
static const char inert_pattern[] =
    CODE_PATTERN "|\\]\\([^)\\n]*\\)|https?://[!-~]+"
                 "|(?<![A-Za-z0-9_./-])[A-Za-z0-9_./-]+\\.[a-z]{2,4}(?![A-Za-z0-9])(:\\d+(-\\d+)?)?"
                 "|^[#>* \\t-]*\\d+(\\.\\d+)*[.)、]\\s|^#+ \\d\\d?(\\.\\d\\d?)*(?![\\d.,]*[\\d%％万亿])"
                 "|\\blines? \\d+([-–]\\d+)?|第 ?\\d+ ?行";
static const char quotation_pattern[] =
    "(?|“([^”]{8,1000})”|「([^」]{8,1000})」|『([^』]{8,1000})』|‘([^‘\\n]{1,1000}?)’(?![a-z])"
    "|\"([^\"\\n]{1,1000})\"|^[ \\t]*> *([^“「『‘\"\\n]{8,}?)(?: ?(?:—|--).*)?$)";

char *grounding_essence(const char *text)
{
    GString *essence = g_string_new(NULL);
    for (const char *at = text; *at; at = g_utf8_next_char(at))
        if (g_unichar_isalnum(g_utf8_get_char(at)))
            g_string_append_unichar(essence, g_unichar_tolower(g_utf8_get_char(at)));
    return g_string_free(essence, FALSE);
}

static void clear_claim(gpointer claim)
{
    g_strfreev(((Claim *)claim)->pieces);
}

static void add_quotation(Claims *claims, const GMatchInfo *match)
{
    g_autofree char *words = g_match_info_fetch(match, 1);
    if (text_words(words) < (text_language(words) == LANGUAGE_ZH ? FEWEST_HAN : FEWEST_WORDS))
        return;
    int start;
    int end;
    g_match_info_fetch_pos(match, 0, &start, &end);
    Claim claim = {(gsize)start, (gsize)end, .pieces = g_regex_split_simple("…+|\\.{3,}", words, 0, 0)};
    for (char **piece = claim.pieces; *piece; piece++) {
        g_autofree char *spelled = *piece;
        *piece = grounding_essence(spelled);
    }
    g_array_append_val(claims->left, claim);
}

static void add_quotations(Claims *claims, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(quotation_pattern, MANY_MATCHES, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL))
        add_quotation(claims, match);
}

/* The text with each match blanked out, so that offsets still hold. */
static char *blanked(const char *text, const char *pattern)
{
    char *copy = g_strdup(text);
    g_autoptr(GRegex) regex = g_regex_new(pattern, MANY_MATCHES, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int start;
    int end;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL))
        if (g_match_info_fetch_pos(match, 0, &start, &end))
            memset(copy + start, ' ', (gsize)(end - start));
    return copy;
}

static void add_figures(Claims *claims, const char *text)
{
    g_autofree char *prose = blanked(text, inert_pattern);
    Numeral figure;
    for (const char *at = prose; numeral_next(prose, &at, TRUE, &figure);) {
        gboolean is_count = figure.step == 1 && figure.value <= SMALL_COUNT && !figure.is_percent;
        if (!is_count && !figure.is_in_name)
            g_array_append_vals(
                claims->left, &(Claim){(gsize)(figure.start - prose), (gsize)(at - prose), .figure = figure},
                1);
    }
}

static int by_end(gconstpointer a, gconstpointer b)
{
    return (((const Claim *)a)->end > ((const Claim *)b)->end) -
           (((const Claim *)a)->end < ((const Claim *)b)->end);
}

Claims *claims_find(const char *text)
{
    Claims *claims = g_memdup2(&(Claims){text, g_array_new(FALSE, FALSE, sizeof(Claim))}, sizeof(Claims));
    g_array_set_clear_func(claims->left, clear_claim);
    g_autofree char *without_code = blanked(text, CODE_PATTERN);
    add_quotations(claims, without_code);
    add_figures(claims, text);
    g_array_sort(claims->left, by_end);
    return claims;
}

void claims_free(Claims *claims)
{
    g_array_unref(claims->left);
    g_free(claims);
}

static gboolean stands_for(const Numeral *figure, double value, Match match)
{
    double slack = (match == MATCH_ROUNDED ? figure->step / 2 : 0) + figure->value * 1e-12;
    return fabs(figure->value - value) <= slack ||
           (figure->is_percent && fabs(figure->value - value * 100) <= slack);
}

/* "1,234" is one number in prose and two in a CSV file, so the source is read both ways. */
static void find_figures(Claims *claims, const char *source, Match match, gboolean joins_groups)
{
    Numeral numeral;
    for (const char *at = source; numeral_next(source, &at, joins_groups, &numeral);) {
        for (guint i = 0; i < claims->left->len; i++) {
            Claim *claim = &g_array_index(claims->left, Claim, i);
            claim->is_found |= !claim->pieces && stands_for(&claim->figure, numeral.value, match);
            claim->is_found |= claim->is_in_unit && !numeral.scale &&
                               stands_for(&claim->figure, numeral.value * claim->figure.factor, match);
        }
    }
}

static gboolean follow_closely(const char *at, char **pieces)
{
    for (; *pieces; pieces++) {
        at = g_strstr_len(at, (gssize)(LONGEST_ELLIPSIS + strlen(*pieces)), *pieces);
        if (!at)
            return FALSE;
        at += strlen(*pieces);
    }
    return TRUE;
}

static gboolean has_in_order(const char *essence, char **pieces)
{
    while (pieces[1] && !**pieces)
        pieces++;
    for (const char *at = essence; (at = strstr(at, *pieces)); at++)
        if (follow_closely(at, pieces))
            return TRUE;
    return FALSE;
}

static void find_in(Claims *claims, const char *source, Match match)
{
    g_autofree char *essence = NULL;
    for (guint i = 0; i < claims->left->len; i++) {
        Claim *claim = &g_array_index(claims->left, Claim, i);
        if (claim->pieces && !essence)
            essence = grounding_essence(source);
        claim->is_found = claim->pieces && has_in_order(essence, claim->pieces);
        claim->is_in_unit = claim->figure.scale && numeral_scale_is_unit(source, claim->figure.scale);
    }
    find_figures(claims, source, match, TRUE);
    find_figures(claims, source, match, FALSE);
}

void claims_keep_typed(Claims *claims, const char *typed)
{
    find_in(claims, typed, MATCH_EXACT);
    for (guint i = claims->left->len; i > 0; i--)
        if (!g_array_index(claims->left, Claim, i - 1).is_found)
            g_array_remove_index(claims->left, i - 1);
}

/* The text with its marked claims blanked out, or NULL if it has no mark. */
static char *without_marked(const char *text)
{
    char *copy = NULL;
    for (Language language = LANGUAGE_EN; language <= LANGUAGE_ZH; language++) {
        const char *mark = phrase_lookup(language, "board.unverified_mark");
        if (!strstr(text, mark))
            continue;
        copy = copy ? copy : g_strdup(text);
        g_autoptr(Claims) claims = claims_find(text);
        for (guint i = 0; i < claims->left->len; i++) {
            const Claim *claim = &g_array_index(claims->left, Claim, i);
            if (strncmp(text + claim->end, mark, strlen(mark)) == 0)
                memset(copy + claim->start, ' ', claim->end - claim->start);
        }
    }
    return copy;
}

void claims_bear_out(Claims *claims, const char *source, Match match, const char *typed)
{
    if (claims_are_settled(claims))
        return;
    find_in(claims, typed ? typed : "", MATCH_EXACT);
    g_autofree gboolean *is_echo = g_new(gboolean, claims->left->len);
    for (guint i = 0; i < claims->left->len; i++)
        is_echo[i] = g_array_index(claims->left, Claim, i).is_found;
    g_autofree char *verified = without_marked(source);
    find_in(claims, verified ? verified : source, match);
    for (guint i = claims->left->len; i > 0; i--)
        if (g_array_index(claims->left, Claim, i - 1).is_found && !is_echo[i - 1])
            g_array_remove_index(claims->left, i - 1);
}

gboolean claims_are_settled(const Claims *claims)
{
    return claims->left->len == 0;
}

json_t *claims_left(const Claims *claims)
{
    json_t *texts = json_array();
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < claims->left->len; i++) {
        const Claim *claim = &g_array_index(claims->left, Claim, i);
        g_autofree char *text = g_strstrip(g_strndup(claims->text + claim->start, claim->end - claim->start));
        if (g_hash_table_add(seen, g_strdup(text)))
            json_append_text(texts, text);
    }
    return texts;
}

char *claims_marked(const Claims *claims, const char *mark)
{
    GString *marked = g_string_new(NULL);
    gsize copied = 0;
    for (guint i = 0; i < claims->left->len; i++) {
        gsize end = g_array_index(claims->left, Claim, i).end;
        g_string_append_len(marked, claims->text + copied, (gssize)(end - copied));
        if (!g_str_has_prefix(claims->text + end, mark))
            g_string_append(marked, mark);
        copied = end;
    }
    return g_string_free(g_string_append(marked, claims->text + copied), FALSE);
}

char *grounding_first_gap(const char *text, const char *source)
{
    g_autofree char *asserted = without_marked(text);
    g_autoptr(Claims) claims = claims_find(asserted ? asserted : text);
    claims_bear_out(claims, source, MATCH_ROUNDED, NULL);
    g_autoptr(json_t) left = claims_left(claims);
    return g_strdup(json_string_value(json_array_get(left, 0)));
}
