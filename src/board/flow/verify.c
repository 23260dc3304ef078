/* Names, expressions and calls, wherever in a template they stand. */
#include "board/flow/verify.h"

#include "base/error.h"
#include "base/schema.h"
#include "tools/registry.h"

const char *pointer_printf(char buffer[512], const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(buffer, 512, format, arguments);
    va_end(arguments);
    return buffer;
}

const Origin *origin_of(const Verifying *verifying, const char *pointer)
{
    g_auto(GStrv) parts = g_strsplit(pointer, "/", 4);
    const char *entry = parts[2] ? POINTER("/%s/%s", parts[1], parts[2]) : pointer;
    gboolean is_shared =
        json_object_get(verifying->registry->lines, entry) && !json_object_get(verifying->own->lines, entry);
    return is_shared ? verifying->registry : verifying->own;
}

void complain(const Verifying *verifying, const char *pointer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const Origin *origin = origin_of(verifying, pointer);
    g_autofree char *mistake =
        g_strdup_printf("%s:%d: %s", origin->path, origin_line(origin, pointer), message);
    if (!json_has_text(verifying->mistakes, mistake))
        json_append_text(verifying->mistakes, mistake);
}

gboolean verify_name(const Verifying *verifying, const char *pointer, const char *sentence, const char *name,
                     json_t *known)
{
    if (!name || json_object_get(known, name))
        return name != NULL;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    const char *key;
    json_t *value;
    json_object_foreach (known, key, value)
        g_ptr_array_add(names, (gpointer)key);
    g_ptr_array_add(names, NULL);
    const char *nearest = text_nearest(name, (const char *const *)names->pdata);
    g_autofree char *what = g_strdup_printf(sentence, name);
    complain(verifying, pointer, nearest ? _("%s Did you mean “%s”?") : "%s%s", what, nearest ?: "");
    return FALSE;
}

json_t *visible_names(const char *more)
{
    json_t *names = json_pack("{sb sb}", "trigger", TRUE, "instance", TRUE);
    g_auto(GStrv) words = g_strsplit(more, " ", -1);
    for (char **word = words; *word; word++)
        json_object_set(names, *word, json_true());
    return names;
}

/* The fields that the template says a name has; NULL where only a system knows. */
static json_t *fields_of(const Verifying *verifying, const char *name)
{
    const json_t *step = json_object_get(verifying->steps, name);
    if (g_str_equal(name, "trigger"))
        return json_object_get(flow_entry(verifying->definition, "trigger", "schema"), "properties");
    if (json_object_get(step, "tool") || json_object_get(step, "for_each") ||
        json_text_is(step, "on_fail", "continue"))
        return NULL;
    return json_object_get(step, "output") ?: json_object_get(step, "set");
}

void verify_expression(const Verifying *verifying, const char *pointer, const char *expression,
                       json_t *visible)
{
    if (!expression)
        return;
    g_autoptr(json_t) names = visible_names("item args result found");
    json_object_update(names, verifying->steps);
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) paths =
        expression_paths(&(Scope){verifying->reference, NULL, names}, expression, &error);
    if (!paths)
        complain(verifying, pointer, _("“%s” cannot be worked out: %s."), expression, error->message);
    json_each (path, paths) {
        const char *name = json_string_value(json_array_get(path, 0));
        if (!json_object_get(visible, name))
            complain(
                verifying, pointer,
                json_object_get(verifying->steps, name)
                    ? _("This uses “%s”, which may not have run by then. Add it to the step's “requires”.")
                    : _("“%s” has no meaning here."),
                name);
        else if (fields_of(verifying, name))
            verify_name(verifying, pointer, _("There is no field “%s”."),
                        json_string_value(json_array_get(path, 1)), fields_of(verifying, name));
    }
}

void verify_filling(const Verifying *verifying, const char *pointer, const json_t *value, json_t *visible)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) expressions =
        json_is_string(value) ? expressions_in(json_string_value(value), &error) : NULL;
    if (error)
        complain(verifying, pointer, "%s", error->message);
    json_each (expression, expressions)
        verify_expression(verifying, pointer, json_string_value(expression), visible);
    json_each (item, value)
        verify_filling(verifying, POINTER("%s/%zu", pointer, item_index), item, visible);
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)value, key, member)
        verify_filling(verifying, POINTER("%s/%s", pointer, key), member, visible);
}

/* A server's tools are known only once it runs. */
static json_t *tool_schema_named(const Verifying *verifying, const char *pointer, const char *name)
{
    g_autoptr(json_t) known = json_object();
    json_object_update(known, json_object_get(verifying->definition, "tools"));
    for (const char *const *built_in = tool_names(); *built_in; built_in++)
        json_object_update_missing_new(known, json_pack("{sb}", *built_in, TRUE));
    g_autofree char *server = strstr(name, "__") ? g_strndup(name, (gsize)(strstr(name, "__") - name)) : NULL;
    if (flow_entry(verifying->config->settings, "mcp", server) ||
        !verify_name(verifying, pointer, _("There is no tool “%s”."), name, known))
        return NULL;
    json_t *declared = json_object_get(json_object_get(known, name), "schema");
    return declared ? json_incref(declared) : json_loads(tool_find(name)->schema, 0, NULL);
}

/* A value that is pasted into a query or a script could change what that does. One that is the whole of it is
 * meant to. */
static void verify_code(const Verifying *verifying, const char *pointer, const json_t *call)
{
    static const char *const code[][2] = {{"sql", "query"}, {"exec", "command"}, {"run_python", "code"}};
    for (gsize i = 0; i < G_N_ELEMENTS(code); i++) {
        const char *text = json_text(json_object_get(call, "args"), code[i][1]);
        if (!text || !json_text_is(call, "tool", code[i][0]) ||
            flow_entry(verifying->definition, "tools", code[i][0]))
            continue;
        g_autoptr(json_t) expressions = expressions_in(text, NULL);
        gboolean is_sql = json_text_is(call, "tool", "sql");
        json_each (item, expressions) {
            const char *expression = json_string_value(item);
            if (strlen(expression) + strlen("${}") < strlen(text) &&
                !(is_sql && g_regex_match_simple("(?is)^\\s*quote\\(.*\\)\\s*$", expression, 0, 0)))
                complain(verifying, POINTER("%s/args/%s", pointer, code[i][1]),
                         is_sql ? _("The value of %s would be read as SQL. Put it in quote(...), with no "
                                    "quotation marks around that.")
                                : _("The value of %s would be read as code. Save it with `write` in an "
                                    "earlier step, and read the file."),
                         expression);
        }
    }
}

void verify_call(const Verifying *verifying, const char *pointer, const json_t *call, json_t *visible,
                 gboolean is_whole)
{
    if (!json_text(call, "tool"))
        return;
    json_t *arguments = json_object_get(call, "args");
    verify_filling(verifying, POINTER("%s/args", pointer), arguments, visible);
    verify_code(verifying, pointer, call);
    g_autoptr(json_t) schema =
        tool_schema_named(verifying, POINTER("%s/tool", pointer), json_text(call, "tool"));
    json_t *properties = json_object_get(schema, "properties");
    const char *name;
    json_t *value;
    json_object_foreach (properties ? arguments : NULL, name, value)
        verify_name(verifying, POINTER("%s/args/%s", pointer, name), _("The tool takes no argument “%s”."),
                    name, properties);
    json_each (required, is_whole ? json_object_get(schema, "required") : NULL)
        if (!json_object_get(arguments, json_string_value(required)))
            complain(verifying, pointer, _("The argument “%s” must be given here."),
                     json_string_value(required));
}

void verify_agent_name(const Verifying *verifying, const char *pointer, const char *name)
{
    if (!name || config_role(verifying->config, name, NULL))
        return;
    g_autoptr(json_t) known = json_object();
    json_object_update(known, json_object_get(verifying->definition, "agents"));
    for (guint i = 0; i < verifying->config->roles->len; i++)
        json_object_set(known, ((const Role *)verifying->config->roles->pdata[i])->name, json_true());
    verify_name(verifying, pointer, _("There is no agent or role “%s”."), name, known);
}
