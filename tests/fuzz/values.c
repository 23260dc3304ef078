/* Small languages and formats. */
#include "fuzz.h"

#include "base/cron.h"
#include "config/yaml.h"
#include "documents/cell.h"
#include "journal/journal.h"
#include "model/gguf.h"
#include "model/grammar.h"

#include <math.h>

/* It agrees with jansson on strict JSON. */
void fuzz_json5(const Input *input)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) value = json5_parse(input->text, NULL, &error);
    g_autoptr(json_t) strict = json_loads(input->text, JSON_DECODE_ANY, NULL);
    assert_outcome(value != NULL, error);
    assert_sound(value);
    g_assert_true(!strict || value_nests_beyond(strict, MOST_NESTING) || json_equal(strict, value));
}

/* [schema, value]. A value that fits still does once it is normalised. */
void fuzz_schema(const Input *input)
{
    g_autoptr(json_t) pair = json5_parse(input->text, NULL, NULL);
    const json_t *schema = json_array_get(pair, 0), *value = json_array_get(pair, 1);
    if (!value)
        return;
    g_autoptr(GError) error = NULL;
    g_autofree char *where = NULL;
    gboolean fits = schema_validate(schema, value, &where, &error);
    assert_outcome(fits, error);
    g_autoptr(json_t) normal = schema_normalise(schema, value);
    assert_sound(normal);
    g_assert_true(!fits || schema_validate(schema, normal, NULL, NULL));
    g_autoptr(json_t) simple = schema_simplify(schema);
    assert_sound(simple);
    g_autofree char *grammar = grammar_from_schema(simple);
    assert_utf8(grammar);
}

/* The next time is a later whole minute that the schedule allows. */
void fuzz_cron(const Input *input)
{
    static const gint64 after = 1835395170; /* just before a leap day, so that few searches are long */
    Cron cron;
    g_autoptr(GError) error = NULL;
    gboolean parsed = cron_parse(&cron, input->text, &error);
    assert_outcome(parsed, error);
    if (!parsed)
        return;
    g_autoptr(GTimeZone) zone = g_time_zone_new_utc();
    gint64 next = cron_next(&cron, zone, after);
    g_assert_true(next > after && next % 60 == 0);
    g_assert_true(cron.allowed[0] >> next / 60 % 60 & cron.allowed[1] >> next / 3600 % 24 & 1);
}

/* What is dumped reads back the same. */
void fuzz_yaml(const Input *input)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) value = yaml_load(input->text, json_true(), "a.yaml", 1, &error);
    assert_outcome(value != NULL, error);
    if (!value)
        return;
    g_autofree char *dumped = yaml_dump(value);
    g_autoptr(json_t) again = yaml_load(dumped, json_true(), "a.yaml", 1, NULL);
    g_autofree char *before = json_to_text(value), *after = json_to_text(again);
    g_assert_cmpstr(before, ==, after);
}

static Parsed parse_cell(const char *text, gboolean native, Clue convention)
{
    Parsed parsed;
    cell_parse((Cell){text, strlen(text), native}, convention, &parsed);
    return parsed;
}

static void assert_date_reads_back(const Date *date)
{
    char text[DATE_TEXT_SIZE], again[DATE_TEXT_SIZE];
    date_format(date, TRUE, text);
    Parsed parsed = parse_cell(text, FALSE, CLUE_NONE);
    g_assert_cmpint(parsed.kind, ==, KIND_DATE);
    date_format(&parsed.date, TRUE, again);
    g_assert_cmpstr(text, ==, again);
}

/* A number is finite, a date reads back from its ISO spelling, and only a flagged cell has two readings. */
void fuzz_cell(const Input *input)
{
    Parsed one = parse_cell(input->text, FALSE, CLUE_POINT),
           other = parse_cell(input->text, FALSE, CLUE_COMMA);
    if (one.kind == KIND_NUMBER)
        g_assert_true(isfinite(one.number.value));
    if (one.kind == KIND_NUMBER && other.kind == KIND_NUMBER && one.number.clue == CLUE_NONE)
        g_assert_cmpfloat(one.number.value, ==, other.number.value);
    if (one.kind == KIND_DATE && one.date.real) {
        assert_date_reads_back(&one.date);
        date_to_utc(&one.date);
    }
}

void fuzz_gguf(const Input *input)
{
    g_autofree char *path = input_save(input, "model.gguf");
    g_autoptr(GError) error = NULL;
    GgufFacts facts;
    gboolean is_model = gguf_inspect(path, &facts, &error);
    assert_outcome(is_model, error);
    g_assert_true(!is_model || (facts.file_size == input->size && g_str_has_prefix(input->text, GGUF_MAGIC)));
}

/* A journal that can be read can be added to, whatever its last line is, and loses no event. */
void fuzz_journal(const Input *input)
{
    g_autofree char *path = input_save(input, "journal.jsonl");
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) before = journal_read(path, &error);
    assert_outcome(before != NULL, error);
    g_autoptr(Journal) journal = journal_open(path, NULL);
    if (!json_array_size(before))
        return;
    g_autoptr(json_t) event = json_pack("{ss}", "type", "noted");
    g_autoptr(json_t) unreadable = json_pack("{ss ss#}", "type", "noted", "text", "", 1);
    g_assert_nonnull(journal);
    g_assert_null(journal_append(journal, unreadable, NULL));
    json_array_append_new(before, journal_append(journal, event, NULL));
    g_autoptr(json_t) after = journal_read(path, NULL);
    g_assert_true(json_equal(before, after));
}

/* No path that a model names is written outside the outbox, or read outside the mounts. */
void fuzz_path(const Input *input)
{
    for (Access access = ACCESS_READ; access <= ACCESS_WRITE; access++) {
        g_autoptr(GError) error = NULL;
        g_autofree char *path = mounts_resolve(input->bench->mounts, input->text, access, &error);
        assert_outcome(path != NULL, error);
        g_autofree char *plain = path ? g_canonicalize_filename(path, NULL) : NULL;
        gboolean is_inside = FALSE;
        for (guint i = 0; plain && i < input->bench->mounts->len; i++) {
            const Mount *mount = input->bench->mounts->pdata[i];
            is_inside |= files_within(plain, mount->folder) && (mount->writable || access == ACCESS_READ);
        }
        g_assert_true(!path || is_inside);
    }
}
