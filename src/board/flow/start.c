/* From a trigger to an instance. */
#include "board/flow/instance.h"

#include "base/error.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/schema.h"
#include "board/board_private.h"
#include "board/flow/columns.h"
#include "tools/declared/mapping.h"

#include <errno.h>

enum {
    NAME_DIGITS = 8
};

/* A trigger that has been checked. Owns all but the first two members. */
typedef struct {
    const Flow *flow;
    const Trigger *trigger;
    json_t *input;
    json_t *places;   /* a mounted path in the inbox, to the file that goes there */
    json_t *material; /* the same, to its hash */
    json_t *columns;  /* see masked_columns */
    char *key;        /* hashed */
} Start;

static void start_clear(Start *start)
{
    json_decref(start->input);
    json_decref(start->places);
    json_decref(start->material);
    json_decref(start->columns);
    g_free(start->key);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Start, start_clear)

static const json_t *trigger_says(const Flow *flow, const char *key)
{
    return flow_entry(flow->definition, "trigger", key);
}

/* A file keeps its name if the template expects that one, and otherwise takes the next of its type. */
static char *place_for(const Start *start, const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    const json_t *expected = trigger_says(start->flow, "files");
    g_autofree char *own = g_strconcat("inbox/", name, NULL);
    if (!expected || json_has_text(expected, name))
        return json_object_get(start->places, own) ? NULL : g_steal_pointer(&own);
    json_each (other, expected) {
        g_autofree char *place = g_strconcat("inbox/", json_string_value(other), NULL);
        if (!json_object_get(start->places, place) &&
            g_ascii_strcasecmp(strrchr(place, '.') ?: "", strrchr(name, '.') ?: "") == 0)
            return g_steal_pointer(&place);
    }
    return NULL;
}

static gboolean take_files(Start *start, GError **error)
{
    const json_t *expected = trigger_says(start->flow, "files");
    g_autofree char *wanted = json_join(expected, ", ");
    json_each (file, start->trigger->files) {
        const char *path = json_string_value(file);
        g_autofree char *place = place_for(start, path);
        g_autofree char *hash = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? hash_file(path, NULL) : NULL;
        if (!hash)
            return fail(error, CADRE_ERROR_INPUT, _("%s is not a file that can be read."), path);
        if (!place && !expected)
            return fail(error, CADRE_ERROR_INPUT,
                        _("%s has the name of another file in the inbox. Rename one."), path);
        if (!place)
            return fail(error, CADRE_ERROR_INPUT, _("This workflow takes files like these: %s."), wanted);
        json_set_text(start->places, place, path);
        json_set_text(start->material, place, hash);
        json_object_update_missing_new(start->input, json_pack("{ss}", "file", place));
    }
    return json_object_size(start->places) >= json_array_size(expected) ||
           fail(error, CADRE_ERROR_INPUT, _("This workflow takes files like these: %s."), wanted);
}

static gboolean take_input(Start *start, GError **error)
{
    if (!json_is_object(start->trigger->input))
        return fail(error, CADRE_ERROR_INPUT, _("A workflow's input must be a JSON object."));
    const json_t *schema = trigger_says(start->flow, "schema") ?: json_true();
    g_autoptr(json_t) names = mapping_names(json_object_get(start->flow->definition, "mapping"),
                                            trigger_says(start->flow, "object"));
    g_autoptr(json_t) standard = mapping_inward(names, start->trigger->input);
    start->input = schema_normalise(schema, standard);
    g_autoptr(GError) problem = NULL;
    return schema_validate(schema, start->input, NULL, &problem) ||
           fail(error, CADRE_ERROR_INPUT, _("The input does not fit the workflow: %s"), problem->message);
}

static char *find_key(const Start *start, GError **error)
{
    const char *expression = json_string_value(trigger_says(start->flow, "key"));
    g_autoptr(json_t) names = json_pack("{sO}", "trigger", start->input);
    g_autoptr(json_t) key =
        start->trigger->key ? json_string(start->trigger->key)
        : expression ? expression_value(&(Scope){start->flow->reference, NULL, names}, expression, error)
                     : json_pack("[OO]", start->input, start->material);
    if (json_is_null(key))
        fail(error, CADRE_ERROR_INPUT, _("The input has no value for the key %s."), expression);
    if (!key || json_is_null(key))
        return NULL;
    g_autofree char *text = value_text(key);
    return hash_text(text);
}

static json_t *first_steps(const Flow *flow)
{
    json_t *specs = json_array();
    json_each (step, json_object_get(flow->definition, "steps"))
        json_array_append_new(specs,
                              json_pack("{ss ss ss* ss* sO}", "id", json_text(step, "step"), "kind",
                                        KIND_FLOW, "role", json_text(step, "agent"), "brief",
                                        json_text(step, "tool"), "after", json_object_get(step, "requires")));
    return specs;
}

static json_t *opened_event(const Start *start, json_t *input)
{
    const json_t *definition = start->flow->definition;
    const json_t *given = json_object_get(definition, "version");
    g_autofree char *version = given ? value_text(given) : NULL;
    g_autofree char *title = g_strjoin(" ", json_text(definition, "workflow"), version, NULL);
    return json_pack("{ss ss ss ss ss* ss ss ss ss sb sO sO s{sO} so}", "type", "opened", "way", WAY_FLOW,
                     "request", title, "workflow", json_text(definition, "workflow"), "version", version,
                     "template", start->flow->hash, "key", start->key, "by", start->trigger->by, "language",
                     json_text(definition, "language"), "private", json_flag(definition, "private"), "mask",
                     json_object_get(definition, "mask"), "material", start->material, "facts", "trigger",
                     input, "steps", first_steps(start->flow));
}

static gboolean open_instance(Ledger *ledger, const Start *start, GError **error)
{
    const char *place;
    json_t *path;
    json_object_foreach (start->places, place, path) {
        g_autofree char *target = task_path(ledger->task, place);
        if (!files_save_copy(json_string_value(path), target, error))
            return FALSE;
    }
    Instance *instance = task_state(ledger->task, &flow_way);
    if (!instance->vault)
        instance->vault = vault_open(ledger->board->config->workspace, ledger->task->name,
                                     json_object_get(start->flow->definition, "mask"), error);
    g_autoptr(json_t) met = instance->vault ? vault_mask(instance->vault, start->columns, error) : NULL;
    g_autoptr(json_t) masked = met ? vault_mask(instance->vault, start->input, error) : NULL;
    return masked && ledger_record(ledger, opened_event(start, masked), error);
}

/* Where another key has taken the short name, a longer one is tried. */
static char *find_or_open(Board *board, const Start *start, int digits, gboolean *is_new, GError **error)
{
    g_autofree char *name =
        g_strdup_printf("%s-%.*s", json_text(start->flow->definition, "workflow"), digits, start->key);
    g_autoptr(Ledger) ledger = board_make_task(board, name, error);
    if (!ledger)
        return NULL;
    LEDGER_LOCKED(ledger);
    *is_new = !ledger->task->opened;
    if (!*is_new && !json_text_is(ledger->task->opened, "key", start->key))
        return NULL;
    if ((*is_new && !open_instance(ledger, start, error)) || !ledger_sync(ledger, error))
        return NULL;
    scheduler_wake(ledger);
    return g_steal_pointer(&name);
}

char *instance_start(Board *board, const Flow *flow, const Trigger *trigger, gboolean *is_new, GError **error)
{
    g_auto(Start) start = {flow, trigger, .places = json_object(), .material = json_object()};
    if (!take_input(&start, error) || !take_files(&start, error) || !(start.key = find_key(&start, error)) ||
        !(start.columns = masked_columns(board->config, flow, trigger->files, error)))
        return NULL;
    g_autoptr(GError) failure = NULL;
    char *name = NULL;
    for (int digits = NAME_DIGITS; !name && !failure && digits <= (int)strlen(start.key); digits *= 2)
        name = find_or_open(board, &start, digits, is_new, &failure);
    if (!name)
        fail(error, CADRE_ERROR_FAILED, "%s", failure ? failure->message : g_strerror(EEXIST));
    return name;
}
