#include "board/plan.h"

#include "base/error.h"
#include "base/schema.h"
#include "board/parts.h"
#include "board/task.h"
#include "model/models.h"
#include "tools/forms/form.h"

#define STRINGS "{\"type\": \"array\", \"items\": {\"type\": \"string\"}}"
#define COUNT "{\"type\": \"integer\", \"minimum\": 1}"

static const char schema_text[] =
    "{\"type\": \"array\", \"minItems\": 1, \"maxItems\": 50, \"items\": {"
    " \"type\": \"object\", \"required\": [\"id\", \"role\", \"brief\"], \"additionalProperties\": false,"
    " \"properties\": {"
    "  \"id\": {\"type\": \"string\", \"pattern\": \"^[\\\\p{L}\\\\p{N}][\\\\p{L}\\\\p{N}_-]{0,39}$\"},"
    "  \"role\": {\"type\": \"string\"}, \"form\": {\"type\": \"string\"}, \"model\": {\"type\": \"string\"},"
    "  \"for_each\": {\"enum\": [\"" EACH_FILE "\", \"" EACH_CHUNK "\"]},"
    "  \"brief\": {\"type\": \"string\", \"minLength\": 1},"
    "  \"after\": " STRINGS ", \"inputs\": " STRINGS ", \"outputs\": " STRINGS ","
    "  \"limits\": {\"type\": \"object\", \"additionalProperties\": false,"
    "   \"properties\": {\"characters\": " COUNT ", \"words\": " COUNT "}}}}}";

json_t *plan_schema(void)
{
    return json_loads(schema_text, 0, NULL);
}

static json_t *find_step(const json_t *steps, const char *id)
{
    json_each (step, steps)
        if (json_text_is(step, "id", id))
            return step;
    return NULL;
}

/* `seen` is the set of ids already walked, which keeps this linear and ends it in a cycle. */
static gboolean reaches(const json_t *steps, const json_t *from, const json_t *goal, json_t *seen)
{
    json_each (id, json_object_get(from, "after")) {
        if (json_object_get(seen, json_string_value(id)))
            continue;
        json_object_set_new(seen, json_string_value(id), json_true());
        const json_t *before = find_step(steps, json_string_value(id));
        if (before == goal || reaches(steps, before, goal, seen))
            return TRUE;
    }
    return FALSE;
}

static gboolean comes_after(const json_t *steps, const json_t *later, const json_t *earlier)
{
    g_autoptr(json_t) seen = json_object();
    return reaches(steps, later, earlier, seen);
}

static gboolean check_id(const json_t *steps, const json_t *step, GError **error)
{
    static const char *const reserved[] = {KIND_PLAN, KIND_REVIEW, KIND_DELIVER, KIND_TOOL, NULL};
    const char *id = json_text(step, "id");
    if (find_step(steps, id) != step || g_strv_contains(reserved, id))
        return fail(error, CADRE_ERROR_INPUT, _("the id is taken"));
    json_each (before, json_object_get(step, "after"))
        if (!find_step(steps, json_string_value(before)))
            return fail(error, CADRE_ERROR_INPUT, _("it comes after “%s”, which is no step"),
                        json_string_value(before));
    return TRUE;
}

static gboolean can_write(const Role *role)
{
    return role_has_tool(role, "write") || role_has_tool(role, "run_python") || role_has_tool(role, "exec") ||
           role_has_tool(role, "sql");
}

static gboolean check_role(json_t *step, const Config *config, GError **error)
{
    const Role *role = config_role(config, json_text(step, "role"), error);
    if (!role || (json_text(step, "model") && !models_check_name(config, json_text(step, "model"), error)))
        return FALSE;
    json_set_text(step, "role", role->name);
    const char *form = json_text(step, "form");
    const char *each = json_text_is(step, "form", "memo")     ? EACH_CHUNK
                       : json_text_is(step, "form", "gather") ? EACH_FILE
                                                              : NULL;
    if (each && !json_text_is(step, "for_each", each))
        return fail(error, CADRE_ERROR_INPUT, _("the %s form needs “for_each: %s”"), form, each);
    if (form && !each && !form_find(form) && !g_str_equal(form, "lookup"))
        return fail(error, CADRE_ERROR_INPUT, _("there is no form “%s”"), form);
    if (form && !(role_has_tool(role, "read") && role_has_tool(role, "write")))
        return fail(error, CADRE_ERROR_INPUT,
                    _("a form needs a role that may read and write, which %s may not"), role->name);
    if (json_array_size(json_object_get(step, "outputs")) && !can_write(role))
        return fail(error, CADRE_ERROR_INPUT, _("it has outputs, but %s may not write files"), role->name);
    return TRUE;
}

static gboolean check_outputs(const json_t *step, GError **error)
{
    if (json_text(step, "form") && !json_text_is(step, "form", "calculate") &&
        !json_text_is(step, "form", "lookup") && !json_array_size(json_object_get(step, "outputs")))
        return fail(error, CADRE_ERROR_INPUT, _("a form needs an output file"));
    json_each (output, json_object_get(step, "outputs")) {
        const char *path = json_string_value(output);
        g_autofree char *canonical = g_canonicalize_filename(path, "/");
        if (!g_str_has_prefix(path, "outbox/") || !g_str_equal(canonical + 1, path))
            return fail(error, CADRE_ERROR_INPUT, _("the output “%s” must be a plain path under outbox/"),
                        path);
    }
    return TRUE;
}

static gboolean link_input(const json_t *steps, json_t *step, const char *path, const Desk *desk,
                           GError **error)
{
    gboolean is_made = FALSE;
    json_each (maker, steps) {
        if (maker == step || !json_has_text(json_object_get(maker, "outputs"), path) ||
            comes_after(steps, maker, step))
            continue;
        is_made = TRUE;
        if (!comes_after(steps, step, maker))
            json_append_text(json_object_get(step, "after"), json_text(maker, "id"));
    }
    g_autofree char *present = is_made ? NULL : mounts_resolve(desk->mounts, path, ACCESS_READ, error);
    return is_made || present;
}

static gboolean check_step(const json_t *steps, json_t *step, const Desk *desk, GError **error)
{
    if (!check_id(steps, step, error) || !check_role(step, desk->config, error) ||
        !check_outputs(step, error))
        return FALSE;
    json_each (input, json_object_get(step, "inputs"))
        if (!link_input(steps, step, json_string_value(input), desk, error))
            return FALSE;
    return TRUE;
}

static gboolean check_order(const json_t *steps, json_t *step, const Desk *desk, GError **error)
{
    (void)desk;
    if (comes_after(steps, step, step))
        return fail(error, CADRE_ERROR_INPUT, _("it waits for itself, through a cycle of “after”"));
    json_each (other, steps) {
        if (other == step || comes_after(steps, step, other) || comes_after(steps, other, step))
            continue;
        json_each (output, json_object_get(step, "outputs"))
            if (json_has_text(json_object_get(other, "outputs"), json_string_value(output)))
                return fail(error, CADRE_ERROR_INPUT, _("it writes %s at the same time as “%s”"),
                            json_string_value(output), json_text(other, "id"));
    }
    return TRUE;
}

typedef gboolean Check(const json_t *steps, json_t *step, const Desk *desk, GError **error);

static gboolean check_each(const json_t *steps, Check *check, const Desk *desk, GError **error)
{
    json_each (step, steps) {
        if (!check(steps, step, desk, error)) {
            g_prefix_error(error, _("Step “%s”: "), json_text(step, "id"));
            return FALSE;
        }
    }
    return TRUE;
}

static json_t *last_steps(const json_t *steps)
{
    json_t *ids = json_array();
    json_each (step, steps) {
        gboolean is_needed = FALSE;
        json_each (other, steps)
            is_needed |= json_has_text(json_object_get(other, "after"), json_text(step, "id"));
        if (!is_needed)
            json_append_text(ids, json_text(step, "id"));
    }
    return ids;
}

json_t *plan_delivery(const json_t *after, const Config *config)
{
    return json_pack("{ss ss ss sO}", "id", KIND_DELIVER, "kind", KIND_DELIVER, "role", config->default_role,
                     "after", after);
}

static void add_ending(json_t *steps, const Config *config)
{
    g_autoptr(json_t) last = last_steps(steps);
    json_each (step, steps) {
        /* Nobody builds on a last step's result, so it must become a file of its own. */
        if (json_has_text(last, json_text(step, "id")))
            json_object_set_new(
                step, "answer",
                json_sprintf("%s.md", json_array_size(last) > 1 ? json_text(step, "id") : "answer"));
        if (!json_array_size(json_object_get(step, "after")))
            json_append_text(json_object_get(step, "after"), KIND_PLAN);
    }
    json_array_append_new(steps, json_pack("{ss ss ss sO}", "id", KIND_REVIEW, "kind", KIND_REVIEW, "role",
                                           "reviewer", "after", last));
    g_autoptr(json_t) review = json_pack("[s]", KIND_REVIEW);
    json_array_append_new(steps, plan_delivery(review, config));
}

json_t *plan_steps(const json_t *draft, const Desk *desk, GError **error)
{
    g_autoptr(json_t) schema = plan_schema();
    if (!schema_validate(schema, draft, NULL, error))
        return NULL;
    g_autoptr(json_t) steps = json_deep_copy(draft);
    json_each (step, steps)
        json_object_update_missing_new(step, json_pack("{ss s[]}", "kind", KIND_WORK, "after"));
    if (!check_each(steps, check_step, desk, error) || !check_each(steps, check_order, desk, error))
        return NULL;
    add_ending(steps, desk->config);
    return g_steal_pointer(&steps);
}
