#include "tools/script.h"

#include "tools/builtin.h"

/* Where the kernel only refuses a request, the program's own last words show which limit it met. */
static const struct {
    const char *words;
    Limit limit;
} signs[] = {
    {"MemoryError", LIMIT_MEMORY},
    {"annot allocate", LIMIT_MEMORY},
    {"memory exhausted", LIMIT_MEMORY},
    {"File too large", LIMIT_FILES},
    {"File size limit", LIMIT_FILES},
    {"Resource temporarily unavailable", LIMIT_PROCESSES},
    {"can't start new thread", LIMIT_PROCESSES},
    {"Read-only file system", LIMIT_FOLDERS},
};

static Limit limit_shown(const char *output)
{
    for (gsize i = 0; i < G_N_ELEMENTS(signs); i++)
        if (strstr(output, signs[i].words))
            return signs[i].limit;
    return LIMIT_NONE;
}

static void explain(Limit limit, const SandboxConfig *config, const ProcessResult *result, GError **error)
{
    const struct {
        const char *sentence;
        int number;
    } reasons[] = {
        [LIMIT_NONE] = {result->end == PROCESS_SIGNALLED ? "Killed by signal %d." : "Exit status %d.",
                        result->code},
        [LIMIT_TIME] = {"Stopped at the time limit (sandbox.timeout is %d s).", config->timeout},
        [LIMIT_MEMORY] = {"Stopped at the memory limit (sandbox.memory_mb is %d).", config->memory_mb},
        [LIMIT_FILES] = {"Stopped at the limit on files written (sandbox.output_mb is %d).",
                         config->output_mb},
        [LIMIT_FILE_COUNT] = {"Stopped at the limit of %d new files.", SANDBOX_MOST_FILES},
        [LIMIT_PRINTED] = {"Stopped at the limit of %d MB of printed output. Print less.",
                           MIN(config->output_mb, SANDBOX_MOST_PRINTED_MB)},
        [LIMIT_PROCESSES] = {"Stopped at the limit of %d processes and threads.", SANDBOX_MOST_PROCESSES},
        [LIMIT_FOLDERS] = {"Exit status %d. Files can be written only under outbox/.", result->code},
    };
    fail(error, limit == LIMIT_TIME ? CADRE_ERROR_TIMEOUT : CADRE_ERROR_FAILED, reasons[limit].sentence,
         reasons[limit].number);
}

/* The end gets the larger share, since results and tracebacks come last. */
static void show(ToolCall *call, const char *output)
{
    gsize room = page_room(call->desk);
    if (!output[text_prefix_within(output, room)]) {
        g_string_append(call->text, output);
        return;
    }
    g_autofree char *reversed = g_utf8_strreverse(output, -1);
    const char *head_end = output + text_prefix_within(output, room / 3);
    const char *tail = output + strlen(output) - text_prefix_within(reversed, room - room / 3);
    g_autofree char *gap = phrase(call->desk->language, "tools.script.gap", "characters",
                                  NUMBER_TEXT(g_utf8_pointer_to_offset(head_end, tail)), NULL);
    g_string_append_printf(call->text, "%.*s\n%s\n%s", (int)(head_end - output), output, gap, tail);
}

ToolStatus script_tell(ToolCall *call, const ProcessResult *result, Limit limit, GError **error)
{
    g_autofree char *output = g_utf8_make_valid(result->output->str, (gssize)result->output->len);
    show(call, output);
    if (limit || !process_succeeded(result)) {
        explain(limit ? limit : limit_shown(call->text->str), &call->desk->config->sandbox, result, error);
        return TOOL_FAILED;
    }
    if (text_is_blank(output))
        phrase_append(call->text, call->desk->language, "tools.script.silent", NULL);
    return TOOL_DONE;
}

ToolStatus script_run(ToolCall *call, const Script *script, GError **error)
{
    Limit limit;
    g_autoptr(ProcessResult) result = sandbox_run(call->desk, script, call->deadline, &limit, error);
    return result ? script_tell(call, result, limit, error) : TOOL_FAILED;
}
