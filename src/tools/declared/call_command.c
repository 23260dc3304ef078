/* A program on this machine, with no shell. It also gets its arguments as JSON on standard input. */
#include "tools/declared/transport.h"

#include "base/process.h"
#include "tools/declared/mapping.h"

#include <sysexits.h>

static gboolean is_option(const char *word)
{
    return *word == '-' && (!word[1] || word[1 + strspn(word + 1, "0123456789.")]);
}

static GStrv words_of(const Calling *calling, GError **error)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    gboolean takes_options = TRUE;
    json_each (item, calling->how) {
        const char *written = json_string_value(item);
        g_autofree char *word =
            text_with_parameters(calling->call->desk->config, written,
                                 item_index ? calling->parameters : NULL, FALSE, NULL, error);
        if (!word)
            return NULL;
        if (takes_options && *written == '{' && is_option(word)) {
            fail(error, CADRE_ERROR_INPUT,
                 _("The value of %s starts with “-”, so the program would take it for an option."), written);
            return NULL;
        }
        takes_options &= !g_str_equal(written, "--");
        g_autofree char *path =
            item_index == 0 && strchr(word, '/') ? config_path(calling->declared->folder, word) : NULL;
        g_strv_builder_add(words, path ?: word);
    }
    return g_strv_builder_end(words);
}

static json_t *reply_of(Calling *calling, const ProcessResult *result, GError **error)
{
    if (process_succeeded(result))
        return reply_from_text(result->output);
    gboolean exited = result->end == PROCESS_EXITED;
    calling->failure = !exited                       ? FAILURE_UNSURE
                       : result->code == EX_TEMPFAIL ? FAILURE_UNSENT
                                                     : FAILURE_REFUSED;
    g_autofree char *what = exited ? g_strdup_printf(_("The command ended with status %d."), result->code)
                            : result->end == PROCESS_TIMED_OUT ? g_strdup(_("The command ran out of time."))
                                                               : g_strdup(_("The command was stopped."));
    fail_with_refusal(calling, what, result->errors, error);
    return NULL;
}

json_t *call_command(Calling *calling, GError **error)
{
    g_auto(GStrv) words = words_of(calling, error);
    if (!words)
        return NULL;
    g_autoptr(json_t) fields = mapping_outward(calling->declared->names, calling->parameters);
    g_autofree char *input = json_to_text(fields);
    Process process = {.argv = (const char *const *)words,
                       .folder = calling->declared->folder,
                       .input = input,
                       .deadline = calling->call->deadline,
                       .cancel = calling->call->desk->cancel,
                       .output_cap = MOST_REPLY_BYTES};
    g_autoptr(ProcessResult) result = process_run(&process, error);
    return result ? reply_of(calling, result, error) : NULL;
}
