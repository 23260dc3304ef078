#include "board/org/circling.h"

#include "base/phrases.h"

enum {
    MOST_SHOWN = 8, /* messages of a cycle */
    SHOWN_TOKENS = 40,
};

/* The messages that led to `last`, in order, since its recipient last sent one of them. */
static json_t *cycle_to(const Project *project, const json_t *last)
{
    json_t *cycle = json_array();
    for (const json_t *message = last; message && json_array_size(cycle) < MOST_SHOWN;
         message = project_message(project, json_int(message, "cause"))) {
        json_array_insert(cycle, 0, (json_t *)message);
        if (json_text_is(message, "from", json_text(last, "to")))
            break;
    }
    return cycle;
}

static void append_cycle(GString *text, const Project *project, const json_t *last)
{
    g_autoptr(json_t) cycle = cycle_to(project, last);
    g_string_append_printf(text, "\n%s", project_name(project, json_text(json_array_get(cycle, 0), "from")));
    json_each (message, cycle)
        g_string_append_printf(text, " → %s", project_name(project, json_text(message, "to")));
    json_each (message, cycle) {
        g_autofree char *start = text_clip(json_text(message, "content"), SHOWN_TOKENS);
        g_string_append_printf(text, "\n  #%d %s: %s", (int)json_int(message, "id"),
                               project_name(project, json_text(message, "from")),
                               g_strdelimit(start, "\n", ' '));
    }
}

char *circling_find(const Task *task, const json_t *message)
{
    static const char *const measures[] = {"repeats", "rejections", "hops"};
    const Project *project = project_of(task);
    for (gsize i = 0; i < G_N_ELEMENTS(measures) && json_int(message, "id") > project->excused; i++) {
        if (json_int(message, measures[i]) <= project_limit(project, measures[i]))
            continue;
        g_autofree char *name = g_strconcat("project.circling_", measures[i], NULL);
        GString *text = g_string_new(NULL);
        phrase_append(text, project_language(task), name, "count",
                      NUMBER_TEXT(json_int(message, measures[i])), "from",
                      project_name(project, json_text(message, "from")), "to",
                      project_name(project, json_text(message, "to")), NULL);
        append_cycle(text, project, message);
        return g_string_free(text, FALSE);
    }
    return NULL;
}
