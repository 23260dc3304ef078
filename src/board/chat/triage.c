/* Chooses between answering and delegating for a small model, and writes the brief for it. */
#include "board/chat/conversation.h"

#include "base/phrases.h"
#include "documents/tables.h"
#include "tools/delegate.h"
#include "tools/forms/filling.h"
#include "tools/report.h"

#define BY_WORKER "job"

static gboolean names(const char *text, const char *name)
{
    for (const char *at = text; (at = strstr(at, name)); at++)
        if ((at == text || !g_ascii_isalnum(at[-1])) && !g_ascii_isalnum(at[strlen(name)]))
            return TRUE;
    return FALSE;
}

/* The attached files and those that the message names. Of namesakes, the one from the latest run counts. */
static json_t *files_meant(const Job *job)
{
    const char *said = json_text(job->step->spec, "said");
    g_autoptr(json_t) by_name = json_object();
    g_autoptr(GPtrArray) paths = mounts_list(job->mounts);
    for (guint i = 0; i < paths->len; i++) {
        const char *name = strrchr(paths->pdata[i], '/') + 1;
        if (strchr(name, '.') && names(said, name))
            json_set_text(by_name, name, paths->pdata[i]);
    }
    json_each (path, json_object_get(job->step->spec, "attached"))
        json_object_set(by_name, strrchr(json_string_value(path), '/') + 1, path);
    json_t *files = json_array();
    const char *name;
    json_t *path;
    json_object_foreach (by_name, name, path)
        json_array_append(files, path);
    return files;
}

Triage triage_message(const Job *job)
{
    const char *said = json_text(job->step->spec, "said");
    g_autoptr(json_t) files = files_meant(job);
    gboolean names_a_file = phrase_matches("chat.file_pattern", said);
    if (json_array_size(files) || (names_a_file && phrase_matches("board.write_pattern", said)))
        return TRIAGE_FILE_JOB;
    return names_a_file || phrase_matches("chat.job_pattern", said) ? TRIAGE_UNCLEAR : TRIAGE_TALK;
}

/* "Now sort that file" means the files of the last job. */
static json_t *latest_files(const Job *job)
{
    LEDGER_LOCKED(job->ledger);
    const GPtrArray *turns = conversation_of(job->ledger->task)->turns;
    for (guint i = turns->len; i > 0; i--) {
        json_t *attached = json_object_get(((const Step *)turns->pdata[i - 1])->spec, "attached");
        if (json_array_size(attached))
            return json_copy(attached);
    }
    return json_array();
}

static const char *first_that_writes(const Job *job, const json_t *roles)
{
    json_each (name, roles) {
        const Role *role = config_role(job->desk.config, json_string_value(name), NULL);
        if (role && role_has_tool(role, "write"))
            return role->name;
    }
    return json_string_value(json_array_get(roles, 0));
}

/* A small model cannot query a table by itself, so such a job is planned, and its steps fill forms. */
static json_t *brief_for(const Job *job)
{
    const char *said = json_text(job->step->spec, "said");
    g_autoptr(json_t) meant = files_meant(job);
    json_t *sources = json_array_size(meant) || !phrase_matches("chat.back_pattern", said)
                          ? json_incref(meant)
                          : latest_files(job);
    gboolean has_table = FALSE;
    json_each (path, sources)
        has_table |= tables_can_read(json_string_value(path));
    g_autoptr(json_t) roles = delegate_choices(&job->desk);
    return json_pack("{ss ss so sb}", "role", first_that_writes(job, roles), "task", said, "sources", sources,
                     "planned", has_table && !phrase_matches("folder.tidy_pattern", said));
}

static ToolStatus hand_over(ToolCall *call, G_GNUC_UNUSED GError **error)
{
    const Job *job = call->tool->data;
    if (!json_text_is(call->arguments, "kind", BY_WORKER))
        return filling_give_up(call, REPORT_UNFIT, "");
    g_autoptr(json_t) brief = brief_for(job);
    g_autoptr(GError) refusal = NULL;
    g_autofree char *outcome = NULL;
    if (!handoff_delegate(call->port, call->key, brief, &outcome, &refusal))
        return filling_give_up(call, REPORT_FAILED, refusal->message);
    call->report = report_new(REPORT_DONE, phrase_lookup(job->desk.language, "chat.handed_over"));
    return TOOL_DONE;
}

gboolean triage_delegate(Job *job, Triage triage, json_t **report, GError **error)
{
    Language language = job->desk.language;
    g_autofree char *said = text_clip(json_text(job->step->spec, "said"), 200);
    g_autofree char *question = phrase(language, "chat.triage_message", "text", said, NULL);
    json_t *messages = json_pack("[{ss ss} {ss ss}]", "role", "system", "content",
                                 phrase_lookup(language, "chat.triage"), "role", "user", "content", question);
    json_t *schema = filling_object(json_pack("{s{s[ss]}}", "kind", "enum", "talk", BY_WORKER));
    g_autoptr(Sheet) sheet = sheet_new("delegate", schema, messages, hand_over);
    sheet->tool.data = job;
    sheet->max_tokens = 24;
    sheet->answer = triage == TRIAGE_FILE_JOB ? json_pack("{ss}", "kind", BY_WORKER) : NULL;
    return job_fill_form(job, sheet, report, error);
}
