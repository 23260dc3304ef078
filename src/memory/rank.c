#include "memory/rank.h"

#include "base/error.h"
#include "base/phrases.h"
#include "documents/database.h"
#include "memory/keywords.h"
#include "memory/passages.h"
#include "memory/terms.h"

enum {
    TOPIC_WORDS = 30
};

/* Words are broken by ICU first, because FTS5's tokenizers cannot break Chinese. */
static const char schema_sql[] =
    "CREATE VIRTUAL TABLE words USING fts5(text, tokenize = 'porter unicode61', content = '');"
    "CREATE TABLE merits (factor REAL); BEGIN";

/* BM25 is negative, and lower is better. The request's own words weigh far more than the file's topic. */
static const char rank_sql[] =
    "WITH hits AS MATERIALIZED ("
    " SELECT rowid AS id, 4 * bm25(words) AS score FROM words WHERE words MATCH ?1 UNION ALL"
    " SELECT rowid, bm25(words) FROM words WHERE words MATCH ?2 UNION ALL"
    " SELECT rowid, -0.01 FROM merits)"
    "SELECT id FROM hits JOIN merits ON merits.rowid = id GROUP BY id ORDER BY sum(score) * factor, id";

/* BM25 favours the shortest match, and a fragment or a line full of transcriber's notes tells a reader
 * little. */
static double merit(const json_t *passage, const json_t *words, const GRegex *views)
{
    const char *text = json_text(passage, "text");
    g_autoptr(json_t) distinct = json_object();
    json_each (word, words)
        json_object_set_new(distinct, json_string_value(word), json_true());
    double substance = (double)MIN(json_object_size(distinct), 8) / 8;
    double density = MIN(1, 3.0 * (double)json_array_size(words) / (double)MAX(text_words(text), 1));
    gboolean is_question = passage_is_question(text);
    return substance * substance * density * (g_regex_match(views, text, 0, NULL) ? 1.6 : 1) *
           (strchr(text, '{') ? 0.6 : 1) * (is_question ? 0.5 : 1);
}

static gboolean run_once(sqlite3_stmt *statement)
{
    return sqlite3_step(statement) == SQLITE_DONE && sqlite3_reset(statement) == SQLITE_OK;
}

static sqlite3_stmt *prepare(sqlite3 *database, const char *sql)
{
    sqlite3_stmt *statement = NULL;
    sqlite3_prepare_v2(database, sql, -1, &statement, NULL);
    return statement;
}

static gboolean fill(sqlite3 *database, const json_t *passages)
{
    if (sqlite3_exec(database, schema_sql, NULL, NULL, NULL) != SQLITE_OK)
        return FALSE;
    g_autoptr(GRegex) views = phrase_pattern("reading.view_pattern");
    g_autoptr(sqlite3_stmt) add_words = prepare(database, "INSERT INTO words VALUES (?1)");
    g_autoptr(sqlite3_stmt) add_merit = prepare(database, "INSERT INTO merits VALUES (?1)");
    json_each (passage, passages) {
        g_autoptr(json_t) words = terms_of(json_text(passage, "text"));
        sqlite3_bind_text(add_words, 1, json_join(words, " "), -1, g_free);
        sqlite3_bind_double(add_merit, 1, merit(passage, words, views));
        if (!run_once(add_words) || !run_once(add_merit))
            return FALSE;
    }
    return TRUE;
}

/* Words hold no quotation mark, so in quotes each is only ever a word to FTS5. */
static char *any_of(const json_t *words)
{
    g_autofree char *joined = json_join(words, "\" OR \"");
    return g_strconcat("\"", joined, "\"", NULL);
}

/* Words that say what to deliver, such as "memo", name no topic, and neither do those of `besides`. */
static json_t *topical(const json_t *words, const char *besides)
{
    g_autofree char *text = g_strjoin(" ", phrase_lookup(LANGUAGE_EN, "reading.format_words"),
                                      phrase_lookup(LANGUAGE_ZH, "reading.format_words"), besides, NULL);
    g_autoptr(json_t) ignored = terms_stems(text);
    json_t *kept = json_array();
    json_each (word, words) {
        g_autoptr(json_t) stem = terms_stems(json_string_value(word));
        const char *key = json_object_iter_key(json_object_iter(stem));
        if (!key || !json_object_get(ignored, key))
            json_array_append(kept, word);
    }
    return kept;
}

json_t *rank_topic_of(const char *request)
{
    g_autoptr(json_t) words = terms_of(request);
    return topical(words, NULL);
}

static char *request_query(const char *request)
{
    g_autoptr(json_t) words = rank_topic_of(request);
    return any_of(words);
}

/* Speakers' own names and posts come up in introductions, which are not what a file is about. */
static char *topic_query(const json_t *passages)
{
    g_autoptr(json_t) counts = json_object();
    keywords_count(counts, passages);
    g_autoptr(json_t) top = keywords_top(counts, TOPIC_WORDS);
    g_autoptr(json_t) words = json_array();
    json_each (entry, top)
        json_array_append(words, json_object_get(entry, "word"));
    g_autoptr(json_t) speakers = json_array();
    json_each (passage, passages)
        if (json_array_size(speakers) < TOPIC_WORDS &&
            !json_has_text(speakers, json_text_or_empty(passage, "speaker")))
            json_append_text(speakers, json_text_or_empty(passage, "speaker"));
    g_autofree char *names = json_join(speakers, " ");
    g_autoptr(json_t) kept = topical(words, names);
    return any_of(kept);
}

static json_t *take_best(sqlite3_stmt *ranked, const json_t *passages, const char *only, gsize tokens)
{
    g_autoptr(GRegex) wanted = only ? phrase_pattern(only) : NULL;
    g_autoptr(json_t) best = json_array();
    int status;
    for (gsize used = 0; (status = sqlite3_step(ranked)) == SQLITE_ROW;) {
        json_t *passage = json_array_get(passages, (gsize)sqlite3_column_int64(ranked, 0) - 1);
        if (wanted && !g_regex_match(wanted, json_text(passage, "text"), 0, NULL))
            continue;
        used += text_tokens(json_text(passage, "text"));
        if (used > tokens && json_array_size(best))
            break;
        json_array_append(best, passage);
    }
    return status == SQLITE_ROW || status == SQLITE_DONE ? g_steal_pointer(&best) : NULL;
}

json_t *rank_best(const json_t *passages, const char *request, const char *only, gsize tokens, GError **error)
{
    g_autoptr(sqlite3) database = NULL;
    gboolean is_filled = sqlite3_open(":memory:", &database) == SQLITE_OK && fill(database, passages);
    g_autoptr(sqlite3_stmt) ranked = is_filled ? prepare(database, rank_sql) : NULL;
    json_t *best = NULL;
    if (ranked) {
        sqlite3_bind_text(ranked, 1, request_query(request), -1, g_free);
        sqlite3_bind_text(ranked, 2, topic_query(passages), -1, g_free);
        best = take_best(ranked, passages, only, tokens);
    }
    if (!best)
        fail(error, CADRE_ERROR_FAILED, _("The passages could not be ranked: %s"), sqlite3_errmsg(database));
    return best;
}
