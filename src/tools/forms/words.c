#include "tools/forms/words.h"

#include "base/phrases.h"

enum {
    HAN_BYTES = 3,
    FIRST_HAN = 0x4E00,
    LAST_HAN = 0x9FA5,
};

static const char *const CUE_NAMES[] = {
    "unknown", "stop",    "plain",    "reason",   "link",     "tells",     "want",     "end",     "comma",
    "and",     "make",    "data",     "clean",    "tidy",     "duplicate", "fill",     "report",  "summary",
    "chart",   "suggest", "trend",    "format",   "language", "length",    "decimals", "instead", "example",
    "group",   "period",  "periodic", "function", "distinct", "rank",      "sort",     "share",   "change",
    "apart",   "which",   "operator", "symbol",   "equals",   "drop",      "only",     "keep",    "not",
    "blank",   "compare", "bound",    "sign",     "when",     "between",   "to",       "starts",  "edge",
    "unit",    "month",   "number",   "narrow",   "hard",     NULL};
G_STATIC_ASSERT(G_N_ELEMENTS(CUE_NAMES) == CUE_NOUN + 1);

static const char *const KIND_NAMES[] = {"money", "quantity", "level", "record", "thing",
                                         "part",  "time",     "state", NULL};

#define LETTER "(?:(?!\\p{Han})[\\p{L}\\p{M}])"
#define FILE_NAME                                                                                            \
    "[A-Za-z0-9_./"                                                                                          \
    "-]{0,200}\\.(?i:csv|tsv|jsonl?|xlsx?|md|txt|html?|docx?|pdf|pptx|py|svg|png)(?![A-Za-z0-9])"
#define ISO_DATE "\\d{4}(?:[-/]\\d\\d?(?:[-/]\\d\\d?)?|\\.\\d\\d?\\.\\d\\d?)(?!\\d)"
#define NUMBER "(?:(?<=[ =<>])-)?\\d+(?:,\\d{3}(?!\\d))*(?:\\.\\d+)?"
#define SIGN "[<>]=|\\n|(?<![A-Za-z])-(?![A-Za-z])|[^\\s_-]"

typedef struct {
    GHashTable *words;    /* key: Word */
    GHashTable *concepts; /* name: Concept */
} Vocabulary;

static void make_singular(char *word)
{
    gsize length = strlen(word);
    if (length > 4 && g_str_has_suffix(word, "ies"))
        g_strlcpy(word + length - 3, "y", 2);
    else if (g_str_has_suffix(word, "'s") || g_str_has_suffix(word, "sses") ||
             g_str_has_suffix(word, "ches") || g_str_has_suffix(word, "xes") ||
             g_str_has_suffix(word, "shes"))
        word[length - 2] = '\0';
    else if (length > 3 && word[length - 1] == 's' && !strchr("siu", word[length - 2]))
        word[length - 1] = '\0';
}

/* Maps a traditional character to where its simplified one stands. */
static gpointer load_simplified(gpointer unused G_GNUC_UNUSED)
{
    GHashTable *simplified = g_hash_table_new(NULL, NULL);
    for (const char *at = phrase_lookup(LANGUAGE_ZH, "words.traditional"); (at = strchr(at, ' '));) {
        at++;
        g_hash_table_insert(simplified, GUINT_TO_POINTER(g_utf8_get_char(at)), (char *)at + HAN_BYTES);
    }
    return simplified;
}

static void simplify(char *text)
{
    static GOnce once = G_ONCE_INIT;
    GHashTable *characters = g_once(&once, load_simplified, NULL);
    for (char *at = text; *at; at = g_utf8_next_char(at)) {
        const char *simplified = g_hash_table_lookup(characters, GUINT_TO_POINTER(g_utf8_get_char(at)));
        if (simplified)
            memcpy(at, simplified, HAN_BYTES);
    }
}

char *words_simplify(const char *text)
{
    char *simplified = g_strdup(text);
    simplify(simplified);
    return simplified;
}

/* Turns a unit that is in lower case and half width into its key, in place. */
static char *as_key(char *unit)
{
    /* These plurals mean something else than their singulars. */
    static const char *const whole[] = {"times", "means",   "marks",  "points", "seconds",
                                        "mins",  "figures", "copies", NULL};
    simplify(unit);
    if (g_str_has_suffix(unit, "s") && !strchr(unit, '.') && !g_strv_contains(whole, unit))
        make_singular(unit);
    return unit;
}

static char *unit_key(const char *start, const char *end)
{
    g_autofree char *narrow = g_utf8_normalize(start, end - start, G_NORMALIZE_NFKC);
    g_autofree char *lower = g_utf8_strdown(narrow, -1);
    GString *key = g_string_new(lower);
    g_string_replace(key, "’", "'", 0);
    return as_key(g_string_free(key, FALSE));
}

static gpointer compile_units(gpointer unused G_GNUC_UNUSED)
{
    return g_regex_new(FILE_NAME "|" ISO_DATE "|" NUMBER "|" LETTER "++(?:['’]" LETTER "++)?|" SIGN, 0, 0,
                       NULL);
}

static void clear_unit(gpointer unit)
{
    g_free(((Unit *)unit)->key);
}

GArray *words_units(const char *text)
{
    static GOnce pattern = G_ONCE_INIT;
    GArray *units = g_array_new(FALSE, FALSE, sizeof(Unit));
    g_array_set_clear_func(units, clear_unit);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(g_once(&pattern, compile_units, NULL), text, 0, &match);
    for (int start, end; g_match_info_matches(match) && g_match_info_fetch_pos(match, 0, &start, &end);
         g_match_info_next(match, NULL)) {
        Unit unit = {text + start, text + end, unit_key(text + start, text + end)};
        g_array_append_val(units, unit);
    }
    return units;
}

static void append_key(GString *keys, const char *key)
{
    g_string_append(g_string_append(keys, keys->len ? " " : ""), key);
}

/* NULL unless the text is only a to z, underscores and common Han characters. Nearly all of the vocabulary
 * is, and the pattern would make it several times slower to load. */
static char *plain_key(const char *text)
{
    g_autoptr(GString) keys = g_string_new(NULL);
    for (const char *at = text; *(at += strspn(at, "_"));) {
        gunichar first = g_utf8_get_char(at);
        gsize length = first >= FIRST_HAN && first <= LAST_HAN ? HAN_BYTES : strspn(at, G_CSET_a_2_z);
        if (!length)
            return NULL;
        g_autofree char *key = as_key(g_strndup(at, length));
        append_key(keys, key);
        at += length;
    }
    return g_string_free(g_steal_pointer(&keys), FALSE);
}

char *words_key(const char *text)
{
    char *plain = plain_key(text);
    if (plain)
        return plain;
    g_autoptr(GArray) units = words_units(text);
    GString *keys = g_string_new(NULL);
    for (guint i = 0; i < units->len; i++)
        append_key(keys, g_array_index(units, Unit, i).key);
    return g_string_free(keys, FALSE);
}

static guint index_of(const char *const *names, const char *heading)
{
    gsize length = strcspn(heading, ".:");
    for (guint i = 0; names[i]; i++)
        if (strlen(names[i]) == length && !strncmp(names[i], heading, length))
            return i;
    g_error("words.txt has the unknown heading %s", heading);
}

/* What the words under "period.month:" or "money.sales:" mean. */
static Word read_heading(Vocabulary *vocabulary, const char *heading, gboolean of_concept)
{
    const char *dot = strchr(heading, '.');
    g_autofree char *after_dot = dot ? g_strndup(dot + 1, strlen(dot) - 2) : g_strdup("");
    const char *sense = g_intern_string(after_dot);
    if (!of_concept)
        return (Word){index_of(CUE_NAMES, heading), sense, NULL};
    Concept *concept = g_hash_table_lookup(vocabulary->concepts, sense);
    if (!concept) {
        concept = g_new(Concept, 1);
        *concept = (Concept){index_of(KIND_NAMES, heading), sense, {g_ptr_array_new(), g_ptr_array_new()}};
        g_hash_table_insert(vocabulary->concepts, (char *)sense, concept);
    }
    return (Word){CUE_NOUN, "", concept};
}

/* A word keeps the first cue and the first concept that it is listed under. */
static void add_word(Vocabulary *vocabulary, const char *text, Word meaning, Language language)
{
    g_autofree char *key = words_key(text);
    Word *word = g_hash_table_lookup(vocabulary->words, key);
    if (!word)
        g_hash_table_insert(vocabulary->words, g_steal_pointer(&key), g_memdup2(&meaning, sizeof meaning));
    else if (!word->concept)
    word->concept = meaning.concept;
    if (meaning.concept)
        g_ptr_array_add(meaning.concept->words[language], g_strdelimit(g_strdup(text), "_", ' '));
}

static void add_section(Vocabulary *vocabulary, Language language, gboolean of_concepts)
{
    const char *section = phrase_lookup(language, of_concepts ? "words.concepts" : "words.cues");
    g_auto(GStrv) items = g_strsplit_set(section, " \n", -1);
    Word meaning = {0};
    for (char **item = items; *item; item++)
        if (g_ascii_isalpha(**item) && g_str_has_suffix(*item, ":"))
            meaning = read_heading(vocabulary, *item, of_concepts);
        else if (**item)
            add_word(vocabulary, *item, meaning, language);
}

static gpointer load(gpointer unused G_GNUC_UNUSED)
{
    static Vocabulary vocabulary;
    vocabulary.words = g_hash_table_new(g_str_hash, g_str_equal);
    vocabulary.concepts = g_hash_table_new(g_str_hash, g_str_equal);
    for (int of_concepts = FALSE; of_concepts <= TRUE; of_concepts++) {
        add_section(&vocabulary, LANGUAGE_EN, of_concepts);
        add_section(&vocabulary, LANGUAGE_ZH, of_concepts);
    }
    return &vocabulary;
}

static const Vocabulary *loaded(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, load, NULL);
}

const Word *words_find(const char *key)
{
    return g_hash_table_lookup(loaded()->words, key);
}

const Concept *words_concept(const char *name)
{
    return g_hash_table_lookup(loaded()->concepts, name);
}

gboolean concept_is(const Concept *concept, const char *name)
{
    return concept && g_str_equal(concept->name, name);
}

gboolean concept_is_kind(const Concept *concept, ConceptKind kind)
{
    return concept && concept->kind == kind;
}

gboolean concept_is_measure(const Concept *concept)
{
    return concept && concept->kind <= CONCEPT_LEVEL;
}
