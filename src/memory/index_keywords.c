/* BM25 over FTS5's lists of postings, one word at a time. FTS5's own bm25() looks up the length of every
 * passage that has any of the words, and a whole question has some word of nearly all of them. */
#include "memory/index_private.h"

#include "memory/grams.h"
#include "memory/terms.h"
#include "memory/topic.h"

#include <math.h>

enum {
    MOST_WORDS = 300,
    SAMPLE = 128,           /* postings, from which a word's frequency is judged */
    MOST_POSTINGS = 100000, /* past this the commonest words are left out, which tell the least */
};

static const double SATURATION = 1.2, LENGTH_WEIGHT = 0.75;

typedef struct {
    float score;
    guint8 length_code;
    guint8 is_hit; /* it has a word that tells something */
} Tally;

typedef struct {
    gint64 serial;
    float weight;
} Posting;

typedef struct {
    Tally *tallies; /* by serial number */
    gint64 last_serial;
    double damping[LENGTH_CODES];
    const json_t *telling; /* whether each word of the query tells something */
    GArray *postings;      /* Posting: those of the word being read */
    guint wanted;          /* how many of them */
    double ideal;          /* the score of an average passage that has each word once */
} Scoring;

static int take_posting(const Fts5ExtensionApi *api, Fts5Context *context, void *data)
{
    Scoring *scoring = data;
    gint64 id = api->xRowid(context);
    gint64 serial = id >> LENGTH_BITS;
    if (serial < 0 || serial > scoring->last_serial)
        return SQLITE_CORRUPT;
    Fts5PhraseIter places;
    int column, offset;
    double count = 0;
    for (api->xPhraseFirst(context, 0, &places, &column, &offset); column >= 0;
         api->xPhraseNext(context, &places, &column, &offset))
        count++;
    scoring->tallies[serial].length_code = id % LENGTH_CODES;
    Posting posting = {serial,
                       (float)(count * (SATURATION + 1) / (count + scoring->damping[id % LENGTH_CODES]))};
    g_array_append_val(scoring->postings, posting);
    return scoring->postings->len < scoring->wanted ? SQLITE_OK : SQLITE_DONE;
}

static int read_postings(const Fts5ExtensionApi *api, Fts5Context *context, Scoring *scoring, int word,
                         guint wanted)
{
    g_array_set_size(scoring->postings, 0);
    scoring->wanted = wanted;
    return api->xQueryPhrase(context, word, scoring, take_posting);
}

/* How many passages have the word whose sample was just read. */
static double likely_frequency(const Scoring *scoring)
{
    if (scoring->postings->len < SAMPLE)
        return scoring->postings->len;
    return (double)SAMPLE * (double)scoring->last_serial /
           (double)g_array_index(scoring->postings, Posting, SAMPLE - 1).serial;
}

static void add_scores(Scoring *scoring, double passages, gboolean is_telling)
{
    double frequency = scoring->postings->len;
    double rarity = log(1 + (passages - frequency + 0.5) / (frequency + 0.5));
    scoring->ideal += rarity;
    for (guint i = 0; i < scoring->postings->len; i++) {
        const Posting *posting = &g_array_index(scoring->postings, Posting, i);
        scoring->tallies[posting->serial].score += (float)rarity * posting->weight;
        scoring->tallies[posting->serial].is_hit |= is_telling;
    }
}

static int score_words(const Fts5ExtensionApi *api, Fts5Context *context, Scoring *scoring)
{
    sqlite3_int64 passages = 0, words = 0;
    int status = api->xRowCount(context, &passages) ?: api->xColumnTotalSize(context, -1, &words);
    for (int code = 0; !status && code < LENGTH_CODES; code++) {
        double length = exp2((double)code / CODES_PER_DOUBLING) * (double)passages / (double)words;
        scoring->damping[code] = SATURATION * (1 - LENGTH_WEIGHT + LENGTH_WEIGHT * length);
    }
    g_autoptr(GArray) rarest = g_array_new(FALSE, FALSE, sizeof(Ranked));
    for (int word = 0; !status && word < api->xPhraseCount(context); word++) {
        status = read_postings(api, context, scoring, word, SAMPLE);
        ranked_offer(rarest, MOST_WORDS, (Ranked){word, -likely_frequency(scoring)});
    }
    for (gsize i = 0, read = 0; !status && i < rarest->len && read < MOST_POSTINGS; i++) {
        int word = (int)g_array_index(rarest, Ranked, i).key;
        status = read_postings(api, context, scoring, word, G_MAXUINT);
        add_scores(scoring, (double)passages, json_is_true(json_array_get(scoring->telling, (gsize)word)));
        read += scoring->postings->len;
    }
    return status;
}

static void score_all(const Fts5ExtensionApi *api, Fts5Context *context, sqlite3_context *result,
                      G_GNUC_UNUSED int count, sqlite3_value **arguments)
{
    int status = score_words(api, context, sqlite3_value_pointer(arguments[0], "scoring"));
    if (status)
        sqlite3_result_error_code(result, status);
}

int index_define_ranking(sqlite3 *db)
{
    fts5_api *fts5 = NULL;
    g_autoptr(sqlite3_stmt) statement = NULL;
    if (sqlite3_prepare_v2(db, "SELECT fts5(?)", -1, &statement, NULL) == SQLITE_OK) {
        sqlite3_bind_pointer(statement, 1, (void *)&fts5, "fts5_api_ptr", NULL);
        sqlite3_step(statement);
    }
    return fts5 ? fts5->xCreateFunction(fts5, "score_all", NULL, score_all, NULL) : SQLITE_ERROR;
}

void ranked_offer(GArray *best, gsize most, Ranked candidate)
{
    guint place = best->len;
    while (place && g_array_index(best, Ranked, place - 1).score < candidate.score)
        place--;
    if (place >= most)
        return;
    g_array_insert_val(best, place, candidate);
    g_array_set_size(best, MIN(best->len, most));
}

static json_t *distinct_words(const char *query)
{
    g_autofree char *grams = grams_of(query);
    json_t *words = json_array();
    for (char *rest = grams, *word; json_array_size(words) < MOST_WORDS && (word = strsep(&rest, " "));)
        if (*word && !json_has_text(words, word))
            json_append_text(words, word);
    return words;
}

/* "The", or half of a Chinese word, helps to rank a passage but does not make it a hit, unless the query has
 * nothing else. */
static json_t *which_tell(const json_t *words, const char *query)
{
    g_autoptr(json_t) topic = topic_of(query);
    json_t *telling = json_array();
    json_each (item, words) {
        const char *word = json_string_value(item);
        gboolean is_half = grams_is_paired(g_utf8_get_char(word)) && !*g_utf8_next_char(word);
        json_array_append_new(telling,
                              json_boolean(!json_object_size(topic) || json_object_get(topic, word) ||
                                           (!is_half && !terms_is_stop_word(word))));
    }
    return telling;
}

static gboolean run_scoring(Index *index, const json_t *words, Scoring *scoring, GError **error)
{
    sqlite3_stmt *statement =
        index_statement(index, "SELECT score_all(words, ?) FROM words WHERE words MATCH ? LIMIT 1", error);
    if (!statement)
        return FALSE;
    sqlite3_bind_pointer(statement, 1, scoring, "scoring", NULL);
    /* In quotes, OR and NEAR are only words too. */
    g_autofree char *any = json_join(words, "\" OR \"");
    sqlite3_bind_text(statement, 2, g_strconcat("\"", any, "\"", NULL), -1, g_free);
    sqlite3_step(statement);
    return index_finish(index, statement, error);
}

static json_t *best_hits(Index *index, const Scoring *scoring, gsize most, GError **error)
{
    g_autoptr(GArray) best = g_array_new(FALSE, FALSE, sizeof(Ranked));
    for (gint64 serial = 0; serial <= scoring->last_serial; serial++) {
        Tally tally = scoring->tallies[serial];
        if (tally.is_hit)
            ranked_offer(best, most, (Ranked){serial << LENGTH_BITS | tally.length_code, tally.score});
    }
    for (guint i = 0; i < best->len; i++)
        g_array_index(best, Ranked, i).score /= scoring->ideal;
    return index_hits(index, "SELECT " HIT_COLUMNS " FROM " HIT_TABLES " WHERE passages.id = ?", best, error);
}

static json_t *rank_all(Index *index, const char *query, gsize most, GError **error)
{
    g_autoptr(json_t) last = index_rows(index, error, "SELECT max(id) FROM passages", "");
    gint64 last_serial = row_int(json_array_get(last, 0), 0) >> LENGTH_BITS;
    g_autofree Tally *tallies = g_new0(Tally, last_serial + 1);
    g_autoptr(GArray) postings = g_array_new(FALSE, FALSE, sizeof(Posting));
    g_autoptr(json_t) words = distinct_words(query);
    g_autoptr(json_t) telling = which_tell(words, query);
    Scoring scoring = {tallies, last_serial, .telling = telling, .postings = postings};
    return last && run_scoring(index, words, &scoring, error) ? best_hits(index, &scoring, most, error)
                                                              : NULL;
}

json_t *index_keywords(Index *index, const char *query, gsize most, GError **error)
{
    if (!index_run(index, error, "BEGIN", ""))
        return NULL;
    json_t *hits = rank_all(index, query, most, error);
    index_run(index, NULL, "COMMIT", "");
    return hits;
}
