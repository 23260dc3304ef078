#include "tools/forms/draft.h"

#include "tools/desk.h"
#include "tools/errands.h"
#include "tools/forms/dataset.h"
#include "tools/forms/requirements.h"
#include "tools/questions/calculate.h"
#include "tools/questions/notebook.h"
#include "tools/reading/choice.h"

enum {
    MOST_CLEANED = 12
};

typedef struct {
    const char *form, *id, *role;
} Stage;

static const Stage STAGES[WORK_KINDS] = {
    [WORK_ANY] = {NULL, "answer", NULL},
    [WORK_CLEAN] = {"clean", "clean", "executor"},
    [WORK_AGGREGATE] = {"aggregate", "report", "executor"},
    [WORK_DESCRIBE] = {"describe", "summary", "writer"},
};

typedef struct {
    const FormJob *job;
    const json_t *requirements;
    json_t *steps;
    json_t *tables; /* the inputs that hold tables, each replaced by its cleaned file once there is one */
} Draft;

json_t *draft_add_step(json_t *steps, const char *id, const char *role, const char *form)
{
    json_t *step = json_pack("{ss ss ss s[] s[] s[] ss*}", "id", id, "role", role, "brief", "", "after",
                             "inputs", "outputs", "form", form);
    json_array_append_new(steps, step);
    return step;
}

void draft_assign(json_t *step, const json_t *requirement)
{
    const char *brief = json_text(step, "brief");
    g_autofree char *longer = g_strconcat(brief, *brief ? "\n" : "", json_text(requirement, "text"), NULL);
    json_set_text(step, "brief", longer);
    json_t *limits = json_object_get(requirement, "limits");
    if (json_object_size(limits) && !json_text_is(step, "form", "clean"))
        json_object_set(step, "limits", limits);
}

void draft_add_output(json_t *step, const char *name)
{
    g_autofree char *path =
        g_str_has_prefix(name, "outbox/") ? g_strdup(name) : g_strconcat("outbox/", name, NULL);
    if (!json_has_text(json_object_get(step, "outputs"), path))
        json_append_text(json_object_get(step, "outputs"), path);
}

gboolean draft_can_fill(const Role *role)
{
    return role && role_has_tool(role, "read") && role_has_tool(role, "write");
}

static const char *role_for(const Config *config, const char *wanted)
{
    const char *preferred[] = {wanted, config->default_role};
    for (guint i = 0; i < G_N_ELEMENTS(preferred); i++)
        if (draft_can_fill(config_role(config, preferred[i], NULL)))
            return preferred[i];
    for (guint i = 0; i < config->roles->len; i++)
        if (draft_can_fill(config->roles->pdata[i]))
            return ((Role *)config->roles->pdata[i])->name;
    return NULL;
}

static gboolean is_for(const json_t *requirement, Work work)
{
    return json_int(requirement, "work") == work || json_int(requirement, "also") == work;
}

static gboolean is_wanted(const json_t *requirements, Work work)
{
    gboolean wanted = FALSE;
    json_each (requirement, requirements)
        wanted = json_int(requirement, "declined") != work && (wanted || is_for(requirement, work));
    return wanted;
}

static char *usual_output(Work work, const char *input, const char *format)
{
    g_autofree char *asked = g_strconcat(STAGES[work].id, ".", format ? format : "md", NULL);
    if (work != WORK_CLEAN)
        return work == WORK_AGGREGATE || desk_is_prose(asked) ? g_steal_pointer(&asked)
                                                              : g_strconcat(STAGES[work].id, ".md", NULL);
    g_autofree char *name = g_path_get_basename(input);
    char *dot = strrchr(name, '.');
    *dot = '\0';
    return g_strconcat(name, "_cleaned.",
                       format                               ? format
                       : g_ascii_strcasecmp(dot + 1, "xls") ? dot + 1
                                                            : "xlsx",
                       NULL);
}

/* A file that only a general requirement names goes to the last step. */
static json_t *add_stage(const Draft *draft, Work work, const char *id, const char *input, gboolean last)
{
    json_t *step = draft_add_step(draft->steps, id, role_for(draft->job->desk->config, STAGES[work].role),
                                  STAGES[work].form);
    const char *format = NULL;
    gboolean is_drawn = FALSE;
    json_each (requirement, draft->requirements) {
        /* A requirement of a step that is not to be made holds for all, so that none is lost. */
        gboolean own = is_for(requirement, work);
        Work home = (Work)json_int(requirement, "work");
        if (!own && home != WORK_ANY && is_wanted(draft->requirements, home))
            continue;
        draft_assign(step, requirement);
        is_drawn |= work == WORK_AGGREGATE && json_flag(requirement, "drawn");
        format = own && json_text(requirement, "format") ? json_text(requirement, "format") : format;
        json_each (file, own || last ? json_object_get(requirement, "files") : NULL)
            draft_add_output(step, json_string_value(file));
    }
    g_autofree char *usual = usual_output(work, input, format);
    if (!json_array_size(json_object_get(step, "outputs")))
        draft_add_output(step, usual);
    g_autofree char *outputs = json_join(json_object_get(step, "outputs"), "\n");
    if (is_drawn && !strstr(outputs, ".svg"))
        draft_add_output(step, "chart.svg");
    return step;
}

/* Each stacked file is cleaned on its own, side by side. */
static void add_cleaning(const Draft *draft, const json_t *files, gboolean last)
{
    json_each (table, draft->tables) {
        const char *path = json_string_value(table);
        if (!json_has_text(files, path))
            continue;
        g_autofree char *id = json_array_size(files) > 1
                                  ? g_strdup_printf("clean-%zu", json_array_size(draft->steps) + 1)
                                  : g_strdup("clean");
        json_t *step = add_stage(draft, WORK_CLEAN, id, path, last);
        json_array_append(json_object_get(step, "inputs"), table);
        json_array_set(draft->tables, table_index, json_array_get(json_object_get(step, "outputs"), 0));
    }
}

/* A limit on length is the summary's, even where the request's clauses put it with the report. */
static void move_limits(const Draft *draft, json_t *summary)
{
    json_each (step, draft->steps) {
        if (step == summary)
            continue;
        if (!json_object_get(summary, "limits"))
            json_object_set(summary, "limits", json_object_get(step, "limits"));
        if (json_equal(json_object_get(summary, "limits"), json_object_get(step, "limits")))
            json_object_del(step, "limits");
    }
}

static void add_chain(const Draft *draft, const json_t *files, Work last)
{
    if (is_wanted(draft->requirements, WORK_CLEAN))
        add_cleaning(draft, files, last == WORK_CLEAN);
    for (Work work = WORK_AGGREGATE; work <= last; work++) {
        if (!is_wanted(draft->requirements, work))
            continue;
        json_t *step = add_stage(draft, work, STAGES[work].id, NULL, work == last);
        json_array_extend(json_object_get(step, "inputs"), draft->tables);
        if (work == WORK_DESCRIBE)
            move_limits(draft, step);
        json_each (earlier, draft->steps)
            if (earlier != step)
                json_array_append(json_object_get(step, "after"), json_object_get(earlier, "id"));
    }
}

static gboolean has_other_than_documents(const json_t *paths)
{
    json_each (path, paths)
        if (!reading_is_document(json_string_value(path)))
            return TRUE;
    return FALSE;
}

/* Data and code need the role that can run things. */
static const char *open_role(const Draft *draft, const json_t *step)
{
    const Role *reaching = errands_role_for(draft->job->desk, draft->job->instruction);
    if (reaching)
        return reaching->name;
    const json_t *outputs = json_object_get(step, "outputs");
    const char *wanted = has_other_than_documents(draft->job->inputs) || has_other_than_documents(outputs)
                             ? "executor"
                         : json_array_size(draft->job->inputs) && !json_array_size(outputs) ? "researcher"
                                                                                            : "writer";
    const char *able = role_for(draft->job->desk->config, wanted);
    return able ? able : draft->job->desk->config->default_role;
}

static gboolean can_calculate(const Draft *draft)
{
    return json_array_size(draft->tables) == 1 && json_array_size(draft->job->inputs) == 1 &&
           notebook_is_available(config_role(draft->job->desk->config, "executor", NULL));
}

static void add_open_step(const Draft *draft, const Dataset *dataset)
{
    json_t *step =
        draft_add_step(draft->steps, STAGES[WORK_ANY].id, draft->job->desk->config->default_role, NULL);
    json_each (requirement, draft->requirements) {
        draft_assign(step, requirement);
        json_each (file, json_object_get(requirement, "files"))
            draft_add_output(step, json_string_value(file));
    }
    g_autofree char *whole = g_strjoin("\n", draft->job->instruction, draft->job->feedback, NULL);
    json_set_text(step, "brief", g_strstrip(whole));
    json_array_extend(json_object_get(step, "inputs"), (json_t *)draft->job->inputs);
    json_set_text(step, "role", open_role(draft, step));
    reading_choose(step, draft->job);
    if (can_calculate(draft) && calculate_is_about(dataset) &&
        calculate_can_write(json_object_get(step, "outputs")))
        json_object_update_new(step, json_pack("{ss ss}", "form", "calculate", "role", "executor"));
}

/* With other material beside the tables, a bare "summarise this" is not about them. */
static Work last_work(const Draft *draft)
{
    Work last = WORK_KINDS - 1;
    while (last && !is_wanted(draft->requirements, last))
        last--;
    gboolean computes =
        is_wanted(draft->requirements, WORK_CLEAN) || is_wanted(draft->requirements, WORK_AGGREGATE);
    gsize others = json_array_size(draft->job->inputs) - json_array_size(draft->tables) -
                   json_has_text(draft->job->inputs, "inbox/request.md");
    return json_array_size(draft->tables) && (computes || !others) &&
                   role_for(draft->job->desk->config, "executor")
               ? last
               : WORK_ANY;
}

json_t *draft_by_code(const FormJob *job, const json_t *requirements, GError **error)
{
    g_autoptr(json_t) steps = json_array();
    g_autoptr(json_t) tables = json_array();
    Draft draft = {job, requirements, steps, tables};
    json_each (input, job->inputs)
        if (tables_can_read(json_string_value(input)))
            json_array_append(tables, input);
    gboolean is_calculation = can_calculate(&draft) && calculate_is_asked(job->instruction);
    Work last = is_calculation ? WORK_ANY : last_work(&draft);
    g_autoptr(Dataset) dataset =
        last || can_calculate(&draft) ? dataset_open(job, last ? error : NULL) : NULL;
    if (last && !dataset)
        return NULL;
    g_autoptr(json_t) sorted = last && dataset->table ? requirements_read_against(dataset) : NULL;
    if (sorted) {
        draft.requirements = sorted;
        last = last_work(&draft);
    }
    if (!last || !dataset->table ||
        (is_wanted(sorted, WORK_CLEAN) && json_array_size(dataset->files) > MOST_CLEANED))
        add_open_step(&draft, dataset);
    else
        add_chain(&draft, dataset->files, last);
    return g_steal_pointer(&steps);
}
