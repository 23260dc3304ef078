#include "documents/survey.h"

#include <math.h>

#define LARGEST_EXACT 9007199254740992.0

enum {
    LONGEST_PREFIX = 4,
    SHORTEST_CODE = 4,
    MANY_CODES = 10, /* so many, and one for so many numbers, are no slips */
};

static guint span(Cell cell, guint from, GAsciiType type)
{
    guint end = from;
    while (end < cell.size && (g_ascii_table[(guchar)cell.text[end]] & type))
        end++;
    return end - from;
}

guint id_prefix_length(Cell cell)
{
    guint letters = span(cell, 0, G_ASCII_ALPHA);
    if (!letters || letters > LONGEST_PREFIX || letters == cell.size)
        return 0;
    guint start = letters + (cell.text[letters] == '-' || cell.text[letters] == '_');
    return start < cell.size && start + span(cell, start, G_ASCII_DIGIT) == cell.size ? letters : 0;
}

static void add_evidence(Evidence *evidence, Clue clue, Cell cell, gint64 line)
{
    if (clue == CLUE_AMBIGUOUS && !evidence->clues[clue]) {
        evidence->line = line;
        g_snprintf(evidence->text, sizeof evidence->text, "%.*s", (int)cell.size, cell.text);
    }
    evidence->clues[clue] = TRUE;
    evidence->cells++;
}

static void add_unit(Survey *survey, const char *unit)
{
    for (int i = 0; i < MOST_UNITS; i++)
        if (!survey->units[i] || g_str_equal(survey->units[i], unit)) {
            survey->units[i] = unit;
            return;
        }
}

static void add_number(Survey *survey, const Number *number)
{
    double size = fabs(number->value);
    survey->fractions |= size >= LARGEST_EXACT || size != (double)(gint64)size;
    survey->measured |= number->measured;
    if (number->unit)
        add_unit(survey, number->unit);
    else
        survey->bare_above_one |= size > 1;
    if (!number->digits)
        return;
    Date date;
    survey->digit_dates += date_from_digits(number, &date);
    survey->fewest_digits =
        survey->digits_only++ ? MIN(survey->fewest_digits, number->digits) : number->digits;
    survey->most_digits = MAX(survey->most_digits, number->digits);
    survey->ids |= number->id;
}

static void add_date(Survey *survey, const Date *date)
{
    survey->times |= date->seconds || date->microseconds;
    if (!date->zoned)
        return;
    survey->offsets_differ |= survey->zoned && survey->offset != date->offset;
    survey->offset = date->offset;
    survey->zoned = TRUE;
}

static void add_word(Survey *survey, Cell cell)
{
    guint digits = span(cell, 0, G_ASCII_DIGIT);
    survey->words++;
    survey->codes += g_ascii_isdigit(cell.text[cell.size - 1]);
    survey->suffixed |= digits >= SHORTEST_CODE && digits + span(cell, digits, G_ASCII_ALPHA) == cell.size;
    survey->prefixed = survey->prefixed || id_prefix_length(cell);
}

void survey_add(Survey *survey, const Parsed *parsed, gint64 line)
{
    if (parsed->kind == KIND_NUMBER) {
        add_evidence(&survey->numbers, parsed->number.clue, parsed->cell, line);
        add_number(survey, &parsed->number);
    } else if (parsed->kind == KIND_DATE) {
        add_evidence(&survey->dates, parsed->date.real ? parsed->date.clue : CLUE_NONE, parsed->cell, line);
        add_date(survey, &parsed->date);
    } else if (parsed->kind == KIND_TEXT) {
        add_word(survey, parsed->cell);
    }
}

static gboolean holds_ids(const Survey *survey)
{
    gboolean many_codes = survey->codes >= MANY_CODES && survey->codes * MANY_CODES >= survey->numbers.cells;
    gboolean one_length = survey->fewest_digits == survey->most_digits;
    return survey->digits_only == survey->numbers.cells &&
           (survey->ids || survey->prefixed || many_codes || (survey->suffixed && one_length));
}

/* Dollars beside euros, or 15% beside 15, must not be added. */
static gboolean mixes_units(const Survey *survey)
{
    return survey->units[1] || (g_strcmp0(survey->units[0], "%") == 0 && survey->bare_above_one);
}

/* Where every cell has its unit, as "5kg" and "10kg" do, they may be the names of sizes. */
static gboolean holds_sizes(const Survey *survey)
{
    return survey->measured && !survey->bare_above_one;
}

/* 2026.10 is not 2026.1, nor is version 1.10 version 1.1. */
static gboolean holds_dotted_labels(const Survey *survey, const char *name)
{
    return survey->fractions &&
           g_regex_match_simple("^(month|version|月份|年月|版本号?)$", name, G_REGEX_CASELESS, 0);
}

static ColumnType decide_type(const Survey *survey, const char *name)
{
    gint64 all = survey->numbers.cells + survey->dates.cells + survey->words;
    gboolean dated = survey->dates.cells ||
                     (survey->digit_dates &&
                      g_regex_match_simple("(\\b|_)date|date(\\b|_)|日期", name, G_REGEX_CASELESS, 0));
    if (dated && 2 * (survey->dates.cells + survey->digit_dates) >= all)
        return COLUMN_DATE;
    if (!all || 2 * survey->numbers.cells < all || holds_ids(survey) || mixes_units(survey) ||
        holds_sizes(survey) || holds_dotted_labels(survey, name))
        return COLUMN_TEXT;
    return survey->fractions ? COLUMN_NUMBER : COLUMN_INTEGER;
}

static const Evidence *evidence_for(const Survey *survey, ColumnType type)
{
    return type == COLUMN_DATE ? &survey->dates : &survey->numbers;
}

/* CLUE_AMBIGUOUS where both conventions are shown. */
static Clue shown_by(const Evidence *evidence)
{
    return (evidence->clues[CLUE_POINT] ? CLUE_POINT : 0) | (evidence->clues[CLUE_COMMA] ? CLUE_COMMA : 0);
}

static Clue set_by_user(const Source *source, ColumnType type)
{
    const char *setting = source_setting(source, type == COLUMN_DATE ? "date_order" : "decimal");
    if (!setting)
        return CLUE_NONE;
    if (type == COLUMN_DATE)
        return g_str_equal(setting, "mdy") ? CLUE_MONTH_FIRST : CLUE_DAY_FIRST;
    return g_str_equal(setting, ",") ? CLUE_COMMA : CLUE_POINT;
}

/* Beside 850, the comma of 1,200 parts thousands. Chinese has no decimal comma. */
static gboolean implies_point(const Survey *survey, const char *name)
{
    return (survey->most_digits >= 3 && strchr(survey->numbers.text, ',')) ||
           text_language(name) == LANGUAGE_ZH;
}

/* The column's own cells come first, then the user's word, and then what the rest of the table shows. */
static Clue decide_convention(const Source *source, const Evidence *evidence, ColumnType type, Clue around)
{
    Clue own = shown_by(evidence);
    if (own == CLUE_POINT || own == CLUE_COMMA)
        return own;
    return set_by_user(source, type) ?: own || around == CLUE_AMBIGUOUS ? CLUE_NONE : around;
}

void survey_decide(const Source *source, const Survey *surveys, const GPtrArray *names, gboolean point,
                   Rule *rules)
{
    Clue decimal = CLUE_NONE, order = CLUE_NONE;
    for (guint i = 0; i < names->len; i++) {
        rules[i] = (Rule){.type = decide_type(&surveys[i], names->pdata[i])};
        if (rules[i].type != COLUMN_TEXT)
            *(rules[i].type == COLUMN_DATE ? &order : &decimal) |=
                shown_by(evidence_for(&surveys[i], rules[i].type));
    }
    for (guint i = 0; i < names->len; i++) {
        Rule *rule = &rules[i];
        const Evidence *evidence = evidence_for(&surveys[i], rule->type);
        Clue implied = point || implies_point(&surveys[i], names->pdata[i]) ? CLUE_POINT : CLUE_NONE;
        if (rule->type != COLUMN_TEXT && evidence->clues[CLUE_AMBIGUOUS])
            rule->convention = decide_convention(source, evidence, rule->type,
                                                 rule->type == COLUMN_DATE ? order : decimal ?: implied);
        rule->to_utc = rule->type == COLUMN_DATE && surveys[i].offsets_differ;
        rule->times = rule->type == COLUMN_DATE && (surveys[i].times || rule->to_utc);
    }
}

gboolean survey_is_settled(const Source *source, const Survey *survey, const Rule *rule, GError **error)
{
    const Evidence *evidence = evidence_for(survey, rule->type);
    if (rule->type == COLUMN_TEXT || rule->convention || !evidence->clues[CLUE_AMBIGUOUS])
        return TRUE;
    return fail(
        error, CADRE_ERROR_INPUT,
        rule->type == COLUMN_DATE
            ? _("%s, row %ld: \"%s\" could start with the day or the month. Set `date_order` to \"dmy\" or "
                "\"mdy\" under [reading] in config.toml, or under `reading:` in request.md's front matter.")
            : _("%s, row %ld: the mark in \"%s\" could part thousands or decimals. Set `decimal` to \".\" or "
                "\",\" under [reading] in config.toml, or under `reading:` in request.md's front matter."),
        source->name, (long)evidence->line, evidence->text);
}

gboolean rules_agree(const Rule *a, const Rule *b)
{
    /* With no convention, a cell is read by the first one. */
    return a->type == b->type && (a->convention == CLUE_COMMA) == (b->convention == CLUE_COMMA) &&
           a->times == b->times && a->to_utc == b->to_utc;
}
