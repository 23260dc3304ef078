#include "tools/declared/transport.h"

#include "base/http.h"
#include "tools/declared/expression.h"
#include "tools/declared/mapping.h"
#include "tools/levels.h"

enum {
    DEFAULT_TIMEOUT = 30,
    SHOWN_TOKENS = 150,
};

static const struct {
    const char *key;
    json_t *(*call)(Calling *calling, GError **error);
} transports[] = {{"http", call_http}, {"sql", call_sql}, {"command", call_command}};

/* The name in the {name} at `at`, or NULL. */
static char *parameter_at(const char *at)
{
    gsize length = *at == '{' ? sql_name_length(at + 1) : 0;
    return length && at[1 + length] == '}' ? g_strndup(at + 1, length) : NULL;
}

static char *variable_at(const char *at)
{
    if (!g_str_has_prefix(at, "${env."))
        return NULL;
    const char *name = at + strlen("${env.");
    return name[sql_name_length(name)] == '}' ? g_strndup(name, sql_name_length(name)) : NULL;
}

static char *parameter_text(const json_t *parameters, const char *name, gboolean escapes, GError **error)
{
    const json_t *value = json_object_get(parameters, name);
    g_autofree char *text = value && !json_is_null(value) ? value_text(value) : NULL;
    /* No escape keeps these from naming another address. */
    if (!text || (escapes && g_strv_contains((const char *[]){"", ".", "..", NULL}, text))) {
        fail(error, CADRE_ERROR_INPUT, _("The argument “%s” has no value that can be used here."), name);
        return NULL;
    }
    return escapes ? g_uri_escape_string(text, NULL, FALSE) : g_steal_pointer(&text);
}

char *required_key(const Config *config, const char *name, GError **error)
{
    char *value = config_key(config, name);
    if (!value)
        fail(error, CADRE_ERROR_INPUT, _("%s is not set. Put it in private/keys or the environment."), name);
    return value;
}

char *text_with_parameters(const Config *config, const char *text, const json_t *parameters, gboolean escapes,
                           json_t *unused, GError **error)
{
    g_autoptr(GString) filled = g_string_new(NULL);
    for (const char *at = text; *at; at++) {
        g_autofree char *variable = variable_at(at);
        g_autofree char *name = parameters ? parameter_at(at) : NULL;
        g_autofree char *value = variable ? required_key(config, variable, error)
                                 : name   ? parameter_text(parameters, name, escapes, error)
                                          : g_strndup(at, 1);
        if (!value)
            return NULL;
        g_string_append(filled, value);
        json_object_del(unused, name);
        at = variable || name ? strchr(at, '}') : at;
    }
    return g_strdup(filled->str);
}

json_t *declared_parameters(const json_t *declaration)
{
    json_t *names = json_array();
    g_free(sql_numbered(json_text_or_empty(json_object_get(declaration, "sql"), "query"), '?', NULL, names));
    const json_t *how = json_object_get(declaration, "http") ?: json_object_get(declaration, "command");
    g_autofree char *text = how ? json_to_text(how) : NULL;
    for (const char *at = text; at && *at; at++) {
        g_autofree char *name = parameter_at(at);
        json_append_text(names, name);
    }
    return names;
}

json_t *reply_from_text(const GString *text)
{
    const char *start = text->str + (g_str_has_prefix(text->str, "\ufeff") ? strlen("\ufeff") : 0);
    json_t *value = json_loads(start, 0, NULL);
    if (value)
        return json_is_object(value) ? value : json_pack("{so}", "rows", value);
    g_autofree char *stripped = g_strchomp(g_strdup(start));
    json_t *reply = json_object();
    json_set_text(reply, "text", stripped);
    return reply;
}

gboolean fail_with_reply(GError **error, const char *what, const GString *said)
{
    g_autofree char *valid = g_strstrip(g_utf8_make_valid(said->str, -1));
    g_autofree char *start = text_clip(valid, SHOWN_TOKENS);
    /* The cut may leave a part of a number or an address, which masking would not know. */
    if (strlen(start) != strlen(valid) && strpbrk(start, " ,")) {
        const char *gap = MAX(strrchr(start, ' '), strrchr(start, ','));
        start[gap - start] = '\0';
    }
    return fail(error, CADRE_ERROR_FAILED, "%s %s", what, start);
}

static void blank_fields(json_t *value, const json_t *fields)
{
    json_each (item, value)
        blank_fields(item, fields);
    const char *key;
    json_t *member;
    json_object_foreach (value, key, member)
        if (json_has_text(fields, key))
            json_set_text(value, key, "***");
        else
            blank_fields(member, fields);
}

gboolean fail_with_refusal(const Calling *calling, const char *what, const GString *said, GError **error)
{
    g_autoptr(json_t) theirs = json_loads(said->str, 0, NULL);
    if (!theirs)
        return fail_with_reply(error, what, said);
    g_autoptr(json_t) ours = mapping_inward(calling->declared->names, theirs);
    blank_fields(ours, calling->declared->masked);
    g_autofree char *text = json_to_text(ours);
    g_autoptr(GString) plain = g_string_new(text);
    return fail_with_reply(error, what, plain);
}

int seconds_left(const ToolCall *call)
{
    return (int)MAX((call->deadline - g_get_monotonic_time() + G_USEC_PER_SEC - 1) / G_USEC_PER_SEC, 1);
}

static ToolStatus run(ToolCall *call, GError **error)
{
    const Declared *declared = (const Declared *)call->tool;
    g_autoptr(json_t) parameters = json_copy((json_t *)call->arguments);
    json_set_text(parameters, "idempotency_key", call->key);
    json_set_text(parameters, "callback_url", declared->callback_url);
    gsize kind = 0;
    while (kind + 1 < G_N_ELEMENTS(transports) &&
           !json_object_get(declared->declaration, transports[kind].key))
        kind++;
    Calling calling = {call, declared, json_object_get(declared->declaration, transports[kind].key),
                       parameters, FAILURE_REFUSED};
    g_autoptr(json_t) reply = transports[kind].call(&calling, error);
    if (value_nests_beyond(reply, MOST_NESTING)) {
        fail(error, CADRE_ERROR_FAILED, _("This JSON is nested more than %d levels deep."), MOST_NESTING);
        calling.failure = FAILURE_UNSURE;
        g_clear_pointer(&reply, json_decref);
    }
    if (!g_cancellable_is_cancelled(call->desk->cancel))
        breaker_note(declared, reply || g_str_equal(calling.failure, FAILURE_REFUSED));
    call->is_unsure = !reply && g_str_equal(calling.failure, FAILURE_UNSURE);
    call->data =
        reply ? mapping_inward(declared->names, reply) : json_pack("{ss}", "failure", calling.failure);
    return reply ? TOOL_DONE : TOOL_FAILED;
}

/* An address that a key holds may be anywhere. */
static gboolean is_remote(const json_t *declaration)
{
    const char *address = json_text(json_object_get(declaration, "http"), "url")
                              ?: json_text_or_empty(json_object_get(declaration, "sql"), "database");
    g_autofree char *url = strstr(address, "://") ? g_strconcat("http", strstr(address, "://"), NULL) : NULL;
    return url ? !http_is_local(url) : g_str_has_prefix(address, "${env.");
}

Declared declared_new(const char *name, const json_t *declaration, const json_t *mapping, const char *folder)
{
    Tool tool = {
        .name = name,
        .schema = json_to_text(json_object_get(declaration, "schema")),
        .effect = EFFECT_OUTSIDE,
        .run = run,
        .description = json_text_or_empty(declaration, "description"),
        .timeout = (int)json_int(declaration, "timeout") ?: DEFAULT_TIMEOUT,
        .level = level_from_name(json_text(declaration, "level")),
        .is_idempotent = json_flag(declaration, "idempotent"),
        .is_remote = is_remote(declaration),
    };
    return (Declared){tool, declaration, folder,
                      .names = mapping_names(mapping, json_object_get(declaration, "object"))};
}

const Declared *declared_of(const Tool *tool)
{
    return tool->run == run ? (const Declared *)tool : NULL;
}

void declared_clear(Declared *declared)
{
    g_free((char *)declared->tool.schema);
    json_decref(declared->names);
}
