#include "board/flow/audit.h"

#include "documents/tables.h"

const char *const audit_columns[] = {"time",   "task",   "workflow", "version", "started_by",
                                     "step",   "role",   "action",   "name",    "arguments",
                                     "status", "result", "approver", "ms",      "idempotency_key",
                                     NULL};

/* One journal being read. All members are borrowed. */
typedef struct {
    const char *task;
    const json_t *opened;
    json_t *decisions; /* a question's id, to its "decided" event */
    json_t *questions; /* the same, to its "asked" event */
    json_t *calls;     /* a step, to the row of its call that has no result yet */
} Reader;

static json_t *row_for(const Reader *reader, const json_t *event, const char *action, const char *name)
{
    return json_pack("{ss? ss ss? ss? ss? ss* ss* ss ss*}", "time", json_text(event, "time"), "task",
                     reader->task, "workflow", json_text(reader->opened, "workflow"), "version",
                     json_text(reader->opened, "version"), "started_by", json_text(reader->opened, "by"),
                     "step", json_text(event, "step"), "role", json_text(event, "role"), "action", action,
                     "name", name);
}

static json_t *with(json_t *row, json_t *more)
{
    json_object_update_new(row, more);
    return row;
}

static json_t *on_opened(Reader *reader, json_t *event)
{
    reader->opened = event;
    return with(row_for(reader, event, "start", NULL),
                json_pack("{sO*}", "arguments", json_object_get(json_object_get(event, "facts"), "trigger")));
}

static json_t *on_call(Reader *reader, json_t *event)
{
    const json_t *approval = json_object_get(reader->decisions, json_text(event, "approval"));
    json_t *row =
        with(row_for(reader, event, "call", json_text(event, "tool")),
             json_pack(
                 "{sO* ss ss* ss*}", "arguments",
                 json_object_get(event, "arguments")
                     ?: json_object_get(json_object_get(reader->calls, json_text(event, "step")), "prepared"),
                 "status", "interrupted", "approver", json_text(approval, "by"), "idempotency_key",
                 json_text(event, "idempotency_key")));
    json_object_set(reader->calls, json_text(event, "step"), row);
    return row;
}

/* The gate records the arguments only of a call that leaves the task. */
static json_t *on_prepared(Reader *reader, json_t *event)
{
    json_object_set_new(reader->calls, json_text(event, "step"),
                        json_pack("{sO}", "prepared", json_object_get(event, "arguments")));
    return NULL;
}

/* A call that the gate refused has a result alone. */
static json_t *on_result(Reader *reader, json_t *event)
{
    json_t *started = json_object_get(reader->calls, json_text(event, "step"));
    json_t *own =
        json_text(started, "action") ? NULL : row_for(reader, event, "call", json_text(event, "tool"));
    json_object_set(own, "arguments", json_object_get(started, "prepared"));
    gboolean is_done = json_text_is(event, "status", "done");
    json_t *data =
        json_object_get(event, "data") ?: json_object_get(json_object_get(event, "report"), "data");
    with(own ?: started,
         json_pack("{ss? sO* sO*}", "status",
                   json_text_is(event, "type", "result") ? json_text(event, "status") : "unknown", "result",
                   is_done && data ? data : json_object_get(event, "text"), "ms",
                   json_object_get(event, "ms")));
    json_object_del(reader->calls, json_text(event, "step"));
    return own;
}

static json_t *on_reply(Reader *reader, json_t *event)
{
    if (!json_object_get(event, "usage"))
        return NULL;
    return with(row_for(reader, event, "model", json_text(event, "model")),
                json_pack("{sO* ss* sO*}", "arguments", json_object_get(event, "calls"), "result",
                          json_text(event, "content"), "ms", json_object_get(event, "ms")));
}

static json_t *on_asked(Reader *reader, json_t *event)
{
    json_object_set(reader->questions, json_text(event, "id"), event);
    return NULL;
}

static json_t *on_decided(Reader *reader, json_t *event)
{
    const json_t *question = json_object_get(reader->questions, json_text(event, "id"));
    json_object_set(reader->decisions, json_text(event, "id"), event);
    json_t *shown = json_object_get(question, json_object_get(question, "arguments") ? "arguments" : "text");
    json_t *edited = json_object_get(event, "arguments");
    return with(row_for(reader, event, "decision", json_text(event, "id")),
                json_pack("{ss* sO* ss* ss* ss*}", "role", json_text(question, "role"), "arguments",
                          edited ? edited : shown, "status", json_text(event, "verdict"), "result",
                          json_text(event, "note"), "approver", json_text(event, "by")));
}

static json_t *on_called_back(Reader *reader, json_t *event)
{
    return with(
        row_for(reader, event, "callback", NULL),
        json_pack("{ss* sO*}", "step", json_text(event, "for"), "result", json_object_get(event, "data")));
}

static json_t *on_closed(Reader *reader, json_t *event)
{
    return with(
        row_for(reader, event, "end", NULL),
        json_pack("{ss* ss*}", "status", json_text(event, "status"), "result", json_text(event, "reason")));
}

void audit_add(json_t *rows, const char *task, const json_t *events, const char *role)
{
    static const struct {
        const char *type;
        json_t *(*read)(Reader *reader, json_t *event);
    } readers[] = {{"opened", on_opened}, {"call", on_call},          {"prepared", on_prepared},
                   {"result", on_result}, {"call_unsure", on_result}, {"reply", on_reply},
                   {"asked", on_asked},   {"decided", on_decided},    {"called_back", on_called_back},
                   {"closed", on_closed}};
    g_autoptr(json_t) decisions = json_object();
    g_autoptr(json_t) questions = json_object();
    g_autoptr(json_t) calls = json_object();
    Reader reader = {task, NULL, decisions, questions, calls};
    json_each (event, events) {
        for (gsize i = 0; i < G_N_ELEMENTS(readers); i++) {
            g_autoptr(json_t) row =
                json_text_is(event, "type", readers[i].type) ? readers[i].read(&reader, event) : NULL;
            if (row && (!role || g_ascii_strcasecmp(json_text_or_empty(row, "role"), role) == 0))
                json_array_append(rows, row);
        }
    }
}

gboolean audit_save(const Config *config, const json_t *rows, const char *path, GError **error)
{
    g_autoptr(GString) sql = g_string_new("SELECT");
    for (const char *const *column = audit_columns; *column; column++)
        g_string_append_printf(sql, "%s json_extract(value, '$.%s') AS \"%s\"",
                               column == audit_columns ? "" : ",", *column, *column);
    g_string_append(sql, " FROM json_each(?1)");
    g_autofree char *text = json_to_text(rows);
    g_autoptr(json_t) parameters = json_pack("[s]", text);
    g_autoptr(Tables) tables = tables_new(&(Reading){config->reading, NULL});
    return tables_save(tables, &(Query){.sql = sql->str, .parameters = parameters}, path, error) >= 0;
}
