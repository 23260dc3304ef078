#include "tools/questions/calculate.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/phrases.h"
#include "tools/deliverable.h"
#include "tools/desk.h"
#include "tools/forms/filling.h"
#include "tools/questions/blanks.h"
#include "tools/questions/notebook.h"
#include "tools/questions/slips.h"
#include "tools/questions/statistics.h"
#include "tools/report.h"

enum {
    SMALL_CODE_TOKENS = 260,
    CODE_TOKENS = 1500,
    MOST_LISTED_VALUES = 4,
    COLUMN_TOKENS = 400,
    RESULT_TOKENS = 1200,
};

/* Owns all its members. */
typedef struct {
    Dataset *dataset;
    json_t *blanks;
    char *code; /* as code reads the request; NULL where it cannot */
    gboolean is_sure;
} Question;

static void question_clear(Question *question)
{
    g_clear_pointer(&question->dataset, dataset_free);
    json_decref(question->blanks);
    g_free(question->code);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Question, question_clear)

static gboolean question_read(Question *question, const FormJob *job, GError **error)
{
    *question = (Question){dataset_open(job, error), .blanks = blanks_find(job->instruction)};
    if (!question->dataset || !question->dataset->table)
        return question->dataset != NULL;
    g_auto(Inquiry) inquiry = inquiry_new(question->dataset);
    g_autoptr(json_t) blanks =
        json_array_size(question->blanks) ? json_incref(question->blanks) : statistics_blanks(&inquiry);
    question->code =
        job->small && !job->feedback ? statistics_code(&inquiry, blanks, &question->is_sure) : NULL;
    if (!json_array_size(question->blanks) && question->code)
        json_array_extend(question->blanks, blanks);
    if (!json_array_size(question->blanks))
        json_array_append_new(question->blanks, blank_new("answer", "", "", job->instruction));
    return TRUE;
}

gboolean calculate_is_asked(const char *request)
{
    g_autoptr(json_t) blanks = blanks_find(request);
    return json_array_size(blanks) || statistics_are_asked(request);
}

gboolean calculate_is_about(const Dataset *dataset)
{
    if (!dataset || !dataset->table)
        return FALSE;
    const char *request = dataset->job->instruction;
    return calculate_is_asked(request) || inquiry_names_a_column(dataset, request);
}

gboolean calculate_can_write(const json_t *outputs)
{
    json_each (output, outputs)
        if (!desk_is_prose(json_string_value(output)))
            return FALSE;
    return json_array_size(outputs) <= 1;
}

static gboolean check_fits(const json_t *blank, const json_t *value, GError **error)
{
    g_autofree char *options = json_join(json_object_get(blank, "options"), ", ");
    if (*options && !blank_option(blank, json_is_string(value) ? json_string_value(value) : ""))
        return fail(error, CADRE_ERROR_FAILED, "%s must be one of: %s.", json_text(blank, "name"), options);
    if (json_flag(blank, "single") && !json_is_string(value) && json_array_size(value) != 1)
        return fail(error, CADRE_ERROR_FAILED, "%s must be one number.", json_text(blank, "name"));
    if (json_flag(blank, "numbers") && json_is_object(value))
        return fail(error, CADRE_ERROR_FAILED, "%s must not be a table.", json_text(blank, "name"));
    return TRUE;
}

static json_t *values_by(const Question *question, const char *code, gint64 deadline, GError **error)
{
    g_autoptr(json_t) values = notebook_run(question->dataset, code, question->blanks, deadline, error);
    json_each (value, values)
        if (!check_fits(json_array_get(question->blanks, value_index), value, error))
            return NULL;
    return g_steal_pointer(&values);
}

static gboolean has_empty_list(const json_t *values)
{
    json_each (value, values)
        if (json_is_array(value) && !json_array_size(value))
            return TRUE;
    return FALSE;
}

static ToolStatus deliver(ToolCall *call, const Question *question, const json_t *values, GError **error)
{
    const FormJob *job = filling_job(call);
    g_autofree char *answer = blanks_fill(question->blanks, values);
    json_each (output, job->outputs)
        if (!deliverable_write(job->desk, json_string_value(output), answer, error))
            return TOOL_FAILED;
    g_autofree char *files = json_join(question->dataset->files, ", ");
    g_autofree char *evidence = phrase(job->desk->language, "calculate.evidence", "files", files, "code",
                                       json_text(call->arguments, "code"), NULL);
    g_autofree char *result = g_strchomp(text_clip(answer, RESULT_TOKENS));
    filling_done(call, result, evidence, NULL, NULL);
    g_autoptr(json_t) guessed = question->code && !question->is_sure
                                    ? values_by(question, question->code, call->deadline, NULL)
                                    : NULL;
    g_autofree char *guess = guessed ? blanks_fill(question->blanks, guessed) : NULL;
    g_autofree char *figures = hash_text(answer);
    if (job->small && !question->is_sure && g_strcmp0(guess, answer) != 0)
        json_set_text(call->report, "figures", figures);
    if (has_empty_list(values))
        json_object_set_new(call->report, "found_nothing", json_true());
    return TOOL_DONE;
}

static ToolStatus run(ToolCall *call, GError **error)
{
    const FormJob *job = filling_job(call);
    g_auto(Question) question = {0};
    if (!question_read(&question, job, error))
        return TOOL_FAILED;
    const char *code = json_text(call->arguments, "code");
    g_autoptr(GError) fault = NULL;
    gboolean is_sound = question.is_sure || slips_check(question.dataset, code, &fault);
    g_autoptr(json_t) values = is_sound ? values_by(&question, code, call->deadline, &fault) : NULL;
    if (values)
        return deliver(call, &question, values, error);
    /* A small model that is shown its mistake makes it again, so it starts afresh. */
    if (job->small && g_error_matches(fault, CADRE_ERROR, CADRE_ERROR_FAILED)) {
        g_autofree char *why = phrase(job->desk->language, "calculate.faulty", "error", fault->message, NULL);
        return filling_give_up(call, question.is_sure ? REPORT_FAILED : REPORT_AFRESH, why);
    }
    g_propagate_error(error, g_steal_pointer(&fault));
    return TOOL_FAILED;
}

static ToolStatus step_aside(ToolCall *call, G_GNUC_UNUSED GError **error)
{
    return filling_give_up(call, REPORT_UNFIT, phrase_lookup(call->desk->language, "calculate.unfit"));
}

static void describe_column(GString *out, const Field *field)
{
    g_autofree char *name = python_text(field->name);
    g_string_append_printf(out, "%s%s", out->len ? ", " : "", name);
    if (field->column->type == COLUMN_DATE) {
        g_string_append(out, " (datetime)");
    } else if (field->column->type == COLUMN_TEXT && field->column->distinct > MOST_LISTED_VALUES) {
        g_string_append(out, " (text)");
    } else if (field->column->type == COLUMN_TEXT) {
        const char *separator = " (";
        const char *value;
        json_t *count;
        json_object_foreach (field->values, value, count) {
            g_autofree char *literal = python_text(value);
            g_string_append_printf(out, "%s%s", separator, literal);
            separator = "|";
        }
        g_string_append(out, *separator == '|' ? ")" : "");
    }
}

/* The prompt is English in every language, because the reply is code. */
static char *problem_text(const Question *question)
{
    const FormJob *job = question->dataset->job;
    g_autoptr(GString) all = g_string_new(NULL);
    fields_each (field, question->dataset)
        if (field->column)
            describe_column(all, field);
    g_autofree char *columns = job->small ? text_clip(all->str, COLUMN_TOKENS)
                                          : filling_profiles(job, question->dataset->files, CODE_TOKENS);
    g_autoptr(json_t) names = json_array();
    json_each (blank, question->blanks)
        json_append_text(names, json_text(blank, "name"));
    g_autofree char *wanted = json_join(names, ", ");
    g_autofree char *request = g_strjoin("\n", job->instruction, job->feedback, NULL);
    return phrase(LANGUAGE_EN, "calculate.problem", "columns", columns, "request", request, "names", wanted,
                  NULL);
}

/* As a turn of its own. Told of it in the guide, a small model writes imports and comments all the same. */
static void add_example(json_t *messages)
{
    static const char *const turns[][2] = {{"user", "calculate.example"},
                                           {"assistant", "calculate.example_reply"}};
    for (gsize i = 0; i < G_N_ELEMENTS(turns); i++)
        json_array_insert_new(
            messages, 1 + i,
            json_pack("{ss ss}", "role", turns[i][0], "content", phrase_lookup(LANGUAGE_EN, turns[i][1])));
}

Sheet *calculate_prepare(const FormJob *job, GError **error)
{
    g_auto(Question) question = {0};
    if (!question_read(&question, job, error))
        return NULL;
    if (!question.dataset->table || !notebook_is_available(job->desk->role) ||
        !calculate_can_write(job->outputs))
        return filling_by_code(job, "calculate", step_aside);
    g_autofree char *problem = problem_text(&question);
    Sheet *sheet =
        filling_ask(job, "calculate", filling_object(json_pack("{s{ss}}", "code", "type", "string")),
                    phrase_lookup(LANGUAGE_EN, "calculate.guide"), problem, run);
    add_example(sheet->messages);
    sheet->tool.effect = EFFECT_RUNS_CODE;
    sheet->max_tokens = job->small ? SMALL_CODE_TOKENS : CODE_TOKENS;
    if (question.is_sure)
        sheet->answer = json_pack("{ss}", "code", question.code);
    else
        sheet->dictation = json_pack("{ss ss ss s[ss]}", "tool", "calculate", "into", "code", "opening",
                                     "```python\n", "stops", "```", "\nprint(");
    return sheet;
}
