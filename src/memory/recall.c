/* Chooses the few entries of a role's memory that a brief needs. */
#include "memory/memory.h"

#include "base/phrases.h"

enum {
    CANDIDATES = 40,
    MOST_PREFERENCES = 200,
    MOST_FACTS = 5,
    MOST_SUMMARIES = 3,
    MOST_OF_A_PERIOD = 6,
    LEAST_SUMMARY_TOKENS = 120,
};

#define AFTER_ANY_DATE "9"
#define AFTER_ANY_TEXT "\xf4\x8f\xbf\xbf"

/* Dates, which sort as text. */
typedef struct {
    char since[16], before[16];
} Period;

/* The arrays hold hits, as in memory/index.h. */
typedef struct {
    const Memory *memory;
    const Recall *recall;
    json_t *topic;
    Period period;
    json_t *preferences, *matching, *recent;
} Choice;

static void write_date(char text[16], GDate date, guint days_back)
{
    g_date_subtract_days(&date, days_back);
    g_date_strftime(text, 16, "%F", &date);
}

static Period period_of(const char *brief)
{
    GDate today;
    g_date_clear(&today, 1);
    g_date_set_time_t(&today, time(NULL));
    guint weekday = g_date_get_weekday(&today) - G_DATE_MONDAY, day = g_date_get_day(&today) - 1;
    const struct {
        const char *pattern;
        guint last_before, length; /* days */
    } periods[] = {{"memory.two_days_ago", 1, 1},
                   {"memory.yesterday", 0, 1},
                   {"memory.last_week", weekday, 7},
                   {"memory.last_month", day, 31}};
    Period period = {"", AFTER_ANY_DATE};
    for (gsize i = 0; i < G_N_ELEMENTS(periods) && !*period.since; i++) {
        if (phrase_matches(periods[i].pattern, brief)) {
            write_date(period.before, today, periods[i].last_before);
            write_date(period.since, today, periods[i].last_before + periods[i].length);
        }
    }
    return period;
}

static gboolean take(json_t *all, json_t *found)
{
    json_array_extend(all, found);
    json_decref(found);
    return found != NULL;
}

static gboolean has_notes(const char *folder)
{
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));)
        if (!g_str_equal(name, MEMORY_WORK))
            return TRUE;
    return FALSE;
}

/* They have an index of their own, so that thousands of summaries cannot crowd a fact out of the hits. */
static gboolean gather_notes(const Choice *choice, gboolean is_private, GError **error)
{
    const Memory *memory = choice->memory;
    g_autofree char *folder = memory_folder(memory, is_private);
    if (!has_notes(folder))
        return TRUE;
    g_autoptr(Index) index = index_open(
        &(Shelf){memory->config, "memory", folder, CUT_NOTES, memory->cancel, .left_out = MEMORY_WORK},
        error);
    return index && take(choice->matching, index_keywords(index, choice->recall->brief, CANDIDATES, error)) &&
           take(choice->preferences,
                index_listed(index, "preferences.md", AFTER_ANY_TEXT, MOST_PREFERENCES, error));
}

static gboolean find_work(const Choice *choice, Index *index, json_t *matching, json_t *recent,
                          GError **error)
{
    json_array_clear(matching);
    json_array_clear(recent);
    return take(matching, index_keywords(index, choice->recall->brief, CANDIDATES, error)) &&
           (!choice->recall->wants_past ||
            (take(recent, index_listed(index, "%", choice->period.before, CANDIDATES, error)) &&
             take(recent, index_listed(index, "%", AFTER_ANY_DATE, CANDIDATES, error))));
}

static gboolean gather_work(const Choice *choice, gboolean is_private, GError **error)
{
    g_autofree char *folder = NULL;
    Shelf shelf = memory_work_shelf(choice->memory, is_private, &folder);
    if (!choice->recall->wants_work || !g_file_test(folder, G_FILE_TEST_IS_DIR))
        return TRUE;
    g_autoptr(Index) index = index_open(&shelf, error);
    g_autoptr(json_t) matching = json_array();
    g_autoptr(json_t) recent = json_array();
    if (!index || !find_work(choice, index, matching, recent, error))
        return FALSE;
    gboolean is_true = index_is_true_to(index, matching) && index_is_true_to(index, recent);
    if (!is_true && !(index_refresh(index, error) && find_work(choice, index, matching, recent, error)))
        return FALSE;
    json_array_extend(choice->matching, matching);
    json_array_extend(choice->recent, recent);
    return TRUE;
}

static gboolean gather(const Choice *choice, gboolean is_private, GError **error)
{
    return gather_notes(choice, is_private, error) && gather_work(choice, is_private, error);
}

static gboolean is_summary(const json_t *hit)
{
    return g_str_has_prefix(json_text(hit, "path"), "memory/work/");
}

static gboolean is_preference(const json_t *hit)
{
    return json_text_is(hit, "path", "memory/preferences.md");
}

/* An entry's date is no part of what it is about. */
static gboolean bears(const Choice *choice, const json_t *hit, Bearing bearing)
{
    const char *text = json_text(hit, "text");
    if (is_summary(hit))
        text += strcspn(text, "\n");
    else if (g_regex_match_simple("^- [\\d-]{10}:", text, 0, 0))
        text = strchr(text, ':');
    return topic_bears(choice->topic, text, bearing);
}

static void choose(json_t *chosen, const json_t *hit, gsize most)
{
    if (json_array_size(chosen) < most && !json_has_text(chosen, json_text(hit, "text")))
        json_array_append(chosen, json_object_get(hit, "text"));
}

/* The result of the same brief is no help in doing it again, and would be copied. */
static gboolean is_other_work(const Choice *choice, const json_t *hit, const char *asked)
{
    g_autofree char *own = g_strconcat("memory/work/", choice->memory->task, "/", NULL);
    return is_summary(hit) && !g_str_has_prefix(json_text(hit, "path"), own) &&
           !strstr(json_text(hit, "text"), asked);
}

static gboolean is_within(const Period *period, const json_t *hit)
{
    return strcmp(json_text(hit, "text"), period->since) > 0 &&
           strcmp(json_text(hit, "text"), period->before) < 0;
}

/* The first of these that finds any: on the topic and in the period, on the topic, in the period, latest. */
static json_t *choose_work(const Choice *choice)
{
    g_autofree char *asked = memory_brief_line(choice->memory, choice->recall->brief);
    json_t *chosen = json_array();
    for (int round = 0; round < 4 && !json_array_size(chosen); round++) {
        gboolean by_topic = round < 2, by_period = round % 2 == 0;
        json_each (hit, by_topic ? choice->matching : choice->recent)
            if (is_other_work(choice, hit, asked) && (!by_period || is_within(&choice->period, hit)) &&
                (!by_topic || bears(choice, hit, choice->recall->bearing)))
                choose(chosen, hit, by_topic ? MOST_SUMMARIES : MOST_OF_A_PERIOD);
    }
    return chosen;
}

/* Whole entries, best first, for as long as they fit. */
static void set_notes(json_t *recalled, const char *name, const json_t *notes, gsize *tokens, gsize most)
{
    g_autoptr(GString) text = g_string_new(NULL);
    json_each (note, notes) {
        g_autofree char *entry = text_clip(json_string_value(note), most);
        if (text->len && text_tokens(text->str) + text_tokens(entry) > most)
            break;
        g_string_append_printf(text, "%s%s", text->len ? "\n" : "", entry);
    }
    *tokens -= MIN(*tokens, text_tokens(text->str));
    json_set_text(recalled, name, text->len ? text->str : NULL);
}

static void set_work(json_t *recalled, const json_t *summaries, gsize tokens)
{
    g_autoptr(GString) text = g_string_new(NULL);
    json_each (summary, summaries) {
        gsize left = tokens - MIN(tokens, text_tokens(text->str));
        if (text->len && left < LEAST_SUMMARY_TOKENS)
            break;
        gsize share = MAX(left / MIN(json_array_size(summaries) - summary_index, 2), LEAST_SUMMARY_TOKENS);
        g_autofree char *clipped = text_clip(json_string_value(summary), share);
        g_string_append_printf(text, "%s%s", text->len ? "\n\n" : "", clipped);
    }
    json_set_text(recalled, "work", text->len ? text->str : NULL);
}

static json_t *compose(const Choice *choice)
{
    g_autoptr(json_t) preferences = json_array();
    g_autoptr(json_t) facts = json_array();
    json_each (hit, choice->matching)
        if (!is_summary(hit) && bears(choice, hit, BEARS_LOOSELY))
            choose(is_preference(hit) ? preferences : facts, hit, MOST_FACTS);
    json_each (hit, choice->preferences)
        choose(preferences, hit, MOST_PREFERENCES);
    g_autoptr(json_t) summaries = choice->recall->wants_work ? choose_work(choice) : NULL;
    json_t *recalled = json_object();
    gsize tokens = choice->recall->tokens;
    set_notes(recalled, "preferences", preferences, &tokens,
              json_array_size(facts) || json_array_size(summaries) ? tokens / 2 : tokens);
    set_notes(recalled, "facts", facts, &tokens, json_array_size(summaries) ? tokens / 2 : tokens);
    set_work(recalled, summaries, tokens);
    return recalled;
}

json_t *memory_recall(const Memory *memory, const Recall *recall, GError **error)
{
    g_autoptr(json_t) preferences = json_array();
    g_autoptr(json_t) matching = json_array();
    g_autoptr(json_t) recent = json_array();
    Choice choice = {memory, recall, NULL, {"", AFTER_ANY_DATE}, preferences, matching, recent};
    if (recall->wants_past)
        choice.period = period_of(recall->brief);
    for (int is_private = memory->is_private; is_private >= FALSE; is_private--)
        if (!gather(&choice, is_private, NULL) && !gather(&choice, is_private, error))
            return NULL;
    g_autoptr(json_t) topic = json_array_size(matching) ? topic_of(recall->brief) : NULL;
    choice.topic = topic;
    return compose(&choice);
}
