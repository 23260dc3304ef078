#include "tools/clearance.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/phrases.h"
#include "tools/sandbox.h"

/* What the journal knows of the call. It owns `events`, and the rest point into them. */
typedef struct {
    json_t *events;
    guint starts;
    gboolean was_asked;  /* so the answer counts, even if the level has been lowered since */
    const json_t *start; /* the last "call" event */
    const json_t *last;  /* the last of those, "call_waits" or "call_unsure" */
} Past;

static void past_clear(Past *past)
{
    json_decref(past->events);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Past, past_clear)

static Past past_of(const Admitted *admitted)
{
    Past past = {.events = admitted->gate->port->events(admitted->gate->port)};
    g_autofree char *prefix = g_strconcat(admitted->key, "/", NULL);
    json_each (event, past.events) {
        past.was_asked |= json_text_is(event, "type", "asked") && json_text(event, "tool") &&
                          g_str_has_prefix(json_text_or_empty(event, "key"), prefix);
        if (!json_text_is(event, "key", admitted->key) ||
            !g_str_has_prefix(json_text_or_empty(event, "type"), "call"))
            continue;
        past.last = event;
        if (json_text_is(event, "type", "call")) {
            past.start = event;
            past.starts++;
        }
    }
    return past;
}

/* Takes over `why`. */
static gboolean refuse(Admitted *admitted, char *why, Clearance *clearance)
{
    admitted->refusal = why;
    *clearance = CLEARANCE_REFUSED;
    return TRUE;
}

static gboolean is_unconfined(const Tool *tool)
{
    return tool->effect == EFFECT_RUNS_CODE && !sandbox_available(NULL);
}

static Level level_of(const Tool *tool, const Config *config)
{
    if (tool->effect == EFFECT_OUTSIDE)
        return level_configured(config, tool->name, tool->level);
    /* Inside the task, the one thing that a level can add is a person. */
    gboolean asks = is_unconfined(tool) || level_configured(config, tool->name, LEVEL_READ) == LEVEL_APPROVAL;
    return asks ? LEVEL_APPROVAL : LEVEL_READ;
}

static gboolean is_free(const Admitted *admitted)
{
    const Tool *tool = admitted->tool;
    return !tool->rehearse && !tool->is_remote && level_of(tool, admitted->gate->desk->config) == LEVEL_READ;
}

static char *arguments_text(const Admitted *admitted)
{
    if (admitted->tool->effect != EFFECT_RUNS_CODE)
        return json_dumps(admitted->arguments, JSON_INDENT(2));
    g_autoptr(json_t) parts = json_array();
    const char *name;
    json_t *value;
    json_object_foreach (admitted->arguments, name, value) {
        g_autofree char *written = json_is_string(value) ? NULL : json_to_text(value);
        json_append_text(parts, written ?: json_string_value(value));
    }
    return json_join(parts, "\n\n");
}

/* Settles the level. Returns what an approver would be shown. */
static char *rehearse(Admitted *admitted, GError **error)
{
    const Tool *tool = admitted->tool;
    admitted->level = level_of(tool, admitted->gate->desk->config);
    g_auto(ToolCall) call = admitted_call(admitted);
    if (tool->rehearse && !tool->rehearse(&call, error))
        return NULL;
    admitted->level = tool->is_remote && call.desk->is_private ? LEVEL_APPROVAL : call.level;
    return call.text->len ? g_utf8_make_valid(call.text->str, (gssize)call.text->len)
                          : arguments_text(admitted);
}

static const char *heading_for(const Admitted *admitted, const Past *past)
{
    if (is_unconfined(admitted->tool))
        return past->starts ? "turn.ask_rerun" : "turn.ask_run";
    if (past->starts)
        return "gate.ask_again";
    return admitted->tool->is_remote && admitted->gate->desk->is_private ? "gate.ask_private" : "gate.ask";
}

/* Its key changes with each start and with what is shown, which is what makes an approval good only once. */
static json_t *question_for(const Admitted *admitted, const Past *past, const char *shown)
{
    g_autofree char *hash = hash_text(shown);
    g_autofree char *key = g_strdup_printf("%s/%u/%.16s", admitted->key, past->starts, hash);
    if (!admitted->tool->rehearse)
        *strrchr(key, '/') = '\0';
    g_autofree char *heading = phrase(admitted->gate->desk->language, heading_for(admitted, past), "tool",
                                      admitted->tool->name, NULL);
    const char *failure = json_text(past->last, "text");
    return json_pack("{ss ss ss++++ ss sO}", "key", key, "kind",
                     is_unconfined(admitted->tool) ? QUESTION_CODE : QUESTION_ACTION, "text",
                     failure ? failure : "", failure ? "\n" : "", heading, "\n\n", shown, "tool",
                     admitted->tool->name, "arguments", admitted->arguments);
}

static gboolean take_edit(Admitted *admitted, const json_t *edited, GError **error)
{
    g_autoptr(json_t) before = json_incref(admitted->arguments);
    Level level = admitted->level;
    g_autofree char *shown = admitted_take(admitted, edited, error) ? rehearse(admitted, error) : NULL;
    admitted->level = MIN(level, admitted->level);
    admitted->is_edited |= shown && !json_equal(before, admitted->arguments);
    if (!shown)
        admitted_take(admitted, before, NULL);
    return shown != NULL;
}

/* An edit that cannot be used runs nothing and loses nothing: the question is put again, with the reason. */
static json_t *question_again(const Admitted *admitted, const json_t *first, const json_t *decision,
                              const GError *mistake)
{
    json_t *question = json_copy((json_t *)first);
    g_autofree char *text = phrase(admitted->gate->desk->language, "gate.bad_edit", "why", mistake->message,
                                   "question", json_text(first, "text"), NULL);
    json_object_set_new(question, "key",
                        json_sprintf("%s/%s", json_text(first, "key"), json_text(decision, "id")));
    json_set_text(question, "text", text);
    return question;
}

static gboolean ask_person(Admitted *admitted, const Past *past, const char *shown, Clearance *clearance,
                           GError **error)
{
    Port *port = admitted->gate->port;
    g_autoptr(json_t) first = question_for(admitted, past, shown);
    for (json_t *next = json_incref(first);;) {
        g_autoptr(json_t) question = next;
        g_autoptr(json_t) decision = NULL;
        *clearance = CLEARANCE_PENDING;
        if (!port->put(port, question, &decision, error))
            return FALSE;
        if (!decision)
            return TRUE;
        if (!json_text_is(decision, "verdict", VERDICT_APPROVED))
            return refuse(admitted,
                          phrase(admitted->gate->desk->language, past->starts ? "gate.left" : "gate.rejected",
                                 "note", json_text(decision, "note"), NULL),
                          clearance);
        const json_t *edited = json_object_get(decision, "arguments");
        g_autoptr(GError) mistake = NULL;
        if (!edited || take_edit(admitted, edited, &mistake)) {
            admitted->approval = g_strdup(json_text(decision, "id"));
            *clearance = CLEARANCE_GIVEN;
            return TRUE;
        }
        next = question_again(admitted, first, decision, mistake);
    }
}

static gboolean vet(Admitted *admitted, const char *shown, Clearance *clearance, GError **error)
{
    Port *port = admitted->gate->port;
    g_autoptr(json_t) call =
        json_pack("{ss ss sO ss sb}", "key", admitted->key, "tool", admitted->tool->name, "arguments",
                  admitted->arguments, "text", shown, "needs_approval", admitted->level == LEVEL_APPROVAL);
    g_autoptr(json_t) decision = NULL;
    if (!port->vet(port, call, &decision, error))
        return FALSE;
    *clearance = decision ? CLEARANCE_GIVEN : CLEARANCE_PENDING;
    return !decision || json_text_is(decision, "verdict", VERDICT_APPROVED) ||
           refuse(admitted,
                  phrase(admitted->gate->desk->language, "gate.vetoed", "note", json_text(decision, "note"),
                         NULL),
                  clearance);
}

/* A call that has started goes on as it was cleared then, whatever the config says now. */
static void carry_on(Admitted *admitted, const Past *past)
{
    admitted->is_resumed = json_text_is(past->last, "type", "call_waits");
    if (!json_text(past->start, "level")) {
        admitted->level = level_of(admitted->tool, admitted->gate->desk->config);
        return;
    }
    admitted->level = level_from_name(json_text(past->start, "level"));
    admitted->is_edited = json_flag(past->start, "edited") &&
                          admitted_take(admitted, json_object_get(past->start, "arguments"), NULL);
    if (admitted->is_resumed || admitted_may_repeat(admitted))
        admitted->approval = g_strdup(json_text(past->start, "approval"));
}

static char *failed_rehearsal(const Admitted *admitted, const Past *past, const GError *failure)
{
    const char *why = failure ? failure->message : "";
    return past->starts ? phrase(admitted->gate->desk->language, "gate.lost", "why", why, NULL)
                        : g_strdup(why);
}

gboolean clearance_get(Admitted *admitted, Clearance *clearance, GError **error)
{
    const Tool *tool = admitted->tool;
    *clearance = CLEARANCE_GIVEN;
    g_auto(Past) past = past_of(admitted);
    if (past.starts)
        carry_on(admitted, &past);
    if (past.starts ? admitted->is_resumed || admitted_may_repeat(admitted)
                    : !past.was_asked && is_free(admitted))
        return TRUE;
    g_autoptr(GError) failure = NULL;
    g_autofree char *shown = rehearse(admitted, &failure);
    if (!shown)
        return not_cancelled(admitted->gate->desk->cancel, error) &&
               refuse(admitted, failed_rehearsal(admitted, &past, failure), clearance);
    gboolean is_outward = tool->effect == EFFECT_OUTSIDE && admitted->level != LEVEL_READ;
    if (is_outward && !past.starts && admitted->gate->port->vet && !vet(admitted, shown, clearance, error))
        return FALSE;
    if (*clearance != CLEARANCE_GIVEN ||
        (admitted->level != LEVEL_APPROVAL && !past.starts && !past.was_asked))
        return TRUE;
    return ask_person(admitted, &past, shown, clearance, error);
}
