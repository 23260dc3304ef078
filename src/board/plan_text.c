/* A draft plan for people: as a list to read, and as YAML to edit. */
#include "board/plan.h"

#include "base/phrases.h"

static void append_indented(GString *out, const char *text, const char *indent)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        g_string_append_printf(out, "%s%s\n", indent, *line);
}

static void append_list(GString *out, Language language, const char *name, const json_t *items)
{
    if (!json_array_size(items))
        return;
    g_autofree char *joined = json_join(items, ", ");
    g_autofree char *clipped = text_clip(joined, 100);
    g_autofree char *line = phrase(language, name, "list", clipped, NULL);
    append_indented(out, line, "     ");
}

char *plan_to_text(const json_t *draft, const json_t *estimates, Language language)
{
    GString *out = g_string_new(phrase_lookup(language, "board.plan_title"));
    g_string_append_c(out, '\n');
    json_each (step, draft) {
        g_string_append_printf(out, "  %zu. %s (%s)\n", step_index + 1, json_text(step, "id"),
                               json_text(step, "role"));
        append_indented(out, json_text(step, "brief"), "     > ");
        append_list(out, language, "board.plan_after", json_object_get(step, "after"));
        append_list(out, language, "board.plan_inputs", json_object_get(step, "inputs"));
        append_list(out, language, "board.plan_outputs", json_object_get(step, "outputs"));
        append_indented(out, json_text_or_empty(estimates, json_text(step, "id")), "     ");
    }
    return g_strchomp(g_string_free(out, FALSE));
}

/* JSON is YAML, so only the brief, which people edit most, needs a form of its own. */
static void append_member(GString *out, const char *key, const json_t *value)
{
    if (g_str_equal(key, "brief")) {
        g_string_append(out, "brief: |2-\n");
        append_indented(out, json_string_value(value), "    ");
        return;
    }
    g_autofree char *text = json_dumps(value, JSON_ENCODE_ANY);
    g_string_append_printf(out, "%s: %s\n", key, text);
}

char *plan_to_yaml(const json_t *draft, Language language)
{
    GString *out = g_string_new(NULL);
    append_indented(out, phrase_lookup(language, "board.plan_help"), "# ");
    json_each (step, draft) {
        const char *lead = "\n- ";
        const char *key;
        json_t *value;
        json_object_foreach (step, key, value) {
            append_member(g_string_append(out, lead), key, value);
            lead = "  ";
        }
    }
    return g_string_free(out, FALSE);
}
