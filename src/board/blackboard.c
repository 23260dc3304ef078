#include "board/blackboard.h"

#include "base/json5.h"

static char *folded(const char *text, const char *ignored)
{
    g_autofree char *narrow = g_utf8_normalize(text, -1, G_NORMALIZE_NFKC);
    g_autofree char *lowered = g_utf8_casefold(narrow, -1);
    g_auto(GStrv) parts = g_strsplit_set(lowered, ignored, -1);
    return g_strjoinv("", parts);
}

static char *key_of(const char *name)
{
    return folded(name, " \t\n_-");
}

static char *plain_form(const json_t *value)
{
    g_autofree char *text = value_text(value);
    g_autofree char *bare = folded(text, " \t\n");
    GString *form = g_string_new(bare);
    g_string_replace(form, "×", "x", 0);
    return g_string_free(form, FALSE);
}

gboolean values_agree(const json_t *a, const json_t *b)
{
    g_autofree char *first = plain_form(a);
    g_autofree char *second = plain_form(b);
    g_autoptr(json_t) x = json5_parse(first, NULL, NULL);
    g_autoptr(json_t) y = json5_parse(second, NULL, NULL);
    /* As texts, 1.10 and 1.1 may be two versions. */
    gboolean has_number = json_is_number(a) || json_is_number(b);
    if (has_number && json_is_number(x) && json_is_number(y) && (json_is_real(x) || json_is_real(y)))
        return json_number_value(x) == json_number_value(y);
    return g_str_equal(first, second);
}

const json_t *blackboard_find(const json_t *facts, const char *name)
{
    g_autofree char *key = key_of(name);
    return json_object_get(facts, key);
}

static json_t *claim(json_t *facts, const char *name, const char *author, json_t *value)
{
    g_autofree char *key = key_of(name);
    if (!json_object_get(facts, key))
        json_object_set_new(facts, key, json_pack("{ss s{}}", "name", name, "claims"));
    json_t *fact = json_object_get(facts, key);
    json_object_set(fact, "value", value);
    json_object_set(json_object_get(fact, "claims"), author, value);
    return fact;
}

static void on_event(Task *task, json_t *event)
{
    json_t *facts = blackboard_of(task);
    const char *author = json_text_or_empty(event, json_text(event, "role") ? "role" : "step");
    const char *name;
    json_t *value;
    json_object_foreach (json_object_get(event, "facts"), name, value)
        claim(facts, name, author, value);
    json_t *ruling;
    json_object_foreach (json_object_get(event, "rulings"), name, ruling) {
        json_object_clear(json_object_get(blackboard_find(facts, name), "claims"));
        json_t *fact = claim(facts, name, author, json_object_get(ruling, "value"));
        json_set_text(fact, "ruled_by", author);
        json_set_text(fact, "reason", json_text_or_empty(ruling, "reason"));
    }
}

static gpointer facts_new(void)
{
    return json_object();
}

static void facts_free(gpointer facts)
{
    json_decref(facts);
}

static const Fold folds[] = {{"*", .on_task = on_event}, {0}};

const Way blackboard_way = {.folds = folds, .new_state = facts_new, .free_state = facts_free};

json_t *blackboard_of(const Task *task)
{
    return task_state(task, &blackboard_way);
}

json_t *blackboard_values(const json_t *facts)
{
    json_t *values = json_object();
    const char *key;
    json_t *fact;
    json_object_foreach ((json_t *)facts, key, fact)
        json_object_set_new(values, json_text(fact, "name"), json_deep_copy(json_object_get(fact, "value")));
    return values;
}

gboolean fact_is_disputed(const json_t *fact)
{
    const char *author;
    json_t *value;
    json_object_foreach (json_object_get(fact, "claims"), author, value)
        if (!values_agree(value, json_object_get(fact, "value")))
            return TRUE;
    return FALSE;
}
