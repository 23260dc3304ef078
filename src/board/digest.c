#include "board/digest.h"

#include "base/error.h"
#include "base/files.h"
#include "base/phrases.h"
#include "board/chat/conversation.h"
#include "board/post.h"
#include "board/receipt.h"
#include "board/task_view.h"
#include "board/workspace.h"

static char *local_date(GDateTime *time)
{
    g_autoptr(GDateTime) local = g_date_time_to_local(time);
    return g_date_time_format(local, "%F");
}

char *digest_today(void)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    return local_date(now);
}

gboolean digest_check_date(const char *date, GError **error)
{
    return g_regex_match_simple("^[0-9]{4}-[0-9]{2}-[0-9]{2}$", date, G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY,
                                0) ||
           fail(error, CADRE_ERROR_INPUT, _("Give the date as YYYY-MM-DD."));
}

json_t *digest_days(const char *workspace)
{
    json_t *days = json_object();
    g_auto(GStrv) names = workspace_tasks(workspace);
    for (char **name = names; *name; name++) {
        g_autoptr(json_t) meta = receipt_read(workspace, *name);
        g_autoptr(GDateTime) finished =
            g_date_time_new_from_iso8601(json_text_or_empty(meta, "finished"), NULL);
        if (!finished || !json_flag(meta, "background") || !json_text_is(meta, "status", STATUS_DONE))
            continue;
        g_autofree char *date = local_date(finished);
        json_object_update_missing_new(days, json_pack("{s[]}", date));
        json_array_append(json_object_get(days, date), meta);
    }
    return days;
}

static Language language_of(const json_t *metas)
{
    return text_language(json_text_or_empty(json_array_get(metas, 0), "request"));
}

char *digest_page(const char *date, const json_t *metas)
{
    GString *page = g_string_new(NULL);
    phrase_append(page, language_of(metas), "chat.digest_title", "date", date, NULL);
    g_string_append(page, "\n\n");
    json_each (meta, metas) {
        const char *request = json_text_or_empty(meta, "request");
        g_string_append_printf(page, "- tasks/%s/report.md: %.*s", json_text(meta, "id"),
                               (int)strcspn(request, "\n"), request);
        if (json_flag(meta, "recovered"))
            g_string_append_printf(page, " %s", phrase_lookup(language_of(metas), "chat.recovered"));
        g_string_append_c(page, '\n');
    }
    return g_string_free(page, FALSE);
}

/* The note names no job, since some may be private. It goes first, because repeating it does no harm. */
static void publish_day(Board *board, const char *date, const json_t *metas)
{
    g_autofree char *name = g_strdup_printf("logs/digests/%s.md", date);
    g_autofree char *path = g_build_filename(board->config->workspace, name, NULL);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return;
    g_autofree char *thread = conversation_latest(board->config, NULL, FALSE);
    g_autofree char *text = phrase(language_of(metas), "chat.digest_note", "date", date, "count",
                                   NUMBER_TEXT(json_array_size(metas)), "path", name, NULL);
    g_autoptr(json_t) note = json_pack("{ss ss}", "type", "noted", "text", text);
    if (thread)
        post_receive(board, thread, name, note, NULL, NULL);
    g_autofree char *page = digest_page(date, metas);
    files_save(path, page, -1, NULL);
}

void digest_publish(Board *board)
{
    g_autofree char *today = digest_today();
    /* It reads every task's receipt, and a past day gains no more runs. */
    g_autofree char *mark = g_build_filename(board->config->workspace, ".cadre", "digested", NULL);
    g_autofree char *last = NULL;
    if (g_file_get_contents(mark, &last, NULL, NULL) && g_str_equal(last, today))
        return;
    g_autoptr(json_t) days = digest_days(board->config->workspace);
    const char *date;
    json_t *metas;
    json_object_foreach (days, date, metas)
        if (strcmp(date, today) < 0)
            publish_day(board, date, metas);
    files_write(mark, today, -1, NULL);
}
