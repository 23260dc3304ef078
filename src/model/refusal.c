#include "model/refusal.h"

#include "base/error.h"
#include "base/http.h"
#include "base/secrets.h"
#include "base/text.h"

enum {
    QUOTED_TOKENS = 150
};

#define OVERFLOW_WORDS                                                                                       \
    "exceed_context_size|context_length_exceeded|maximum context length|"                                    \
    "context (window|length).*exceed|exceeds?.*context|prompt is too long|too large to process|"             \
    "exceeded model token limit|context length of only|longer than the (maximum model|context)"
#define NO_MONEY_WORDS                                                                                       \
    "insufficient_quota|exceeded_current_quota|insufficient.balance|credit balance|\\(1008\\)"

gboolean refusal_mentions(const char *refusal, const char *pattern)
{
    return g_regex_match_simple(pattern, refusal, G_REGEX_CASELESS, 0);
}

gboolean refusal_is_in(const json_t *answer)
{
    const json_t *problem = json_object_get(answer, "error");
    return (problem && !json_is_null(problem)) ||
           json_int(json_object_get(answer, "base_resp"), "status_code");
}

gboolean refusal_is_about_request(long status, const char *refusal)
{
    gboolean names_part =
        refusal_mentions(refusal, "response_format|json_schema|--jinja|grammar|image input");
    return (status == 400 || status == 413 || status == 422 || (status != 429 && names_part)) &&
           !refusal_mentions(refusal, NO_MONEY_WORDS);
}

gboolean refusal_is_passing(long status, const char *refusal)
{
    return (http_status_is_success(status) || status == 408 || status == 429 || status >= 500) &&
           !refusal_mentions(refusal, NO_MONEY_WORDS);
}

gboolean refusal_is_overflow(const char *refusal)
{
    return refusal_mentions(refusal, OVERFLOW_WORDS);
}

static char *quote(const char *refusal)
{
    g_autoptr(json_t) parsed = json_loads(refusal, 0, NULL);
    const char *message = json_text(json_object_get(parsed, "error"), "message");
    message = message ? message : json_text(parsed, "error");
    g_autoptr(json_t) text = json_string(message ? message : refusal);
    g_autoptr(json_t) masked = secrets_mask(text);
    return g_strstrip(g_strdelimit(text_clip(json_string_value(masked), QUOTED_TOKENS), "\r\n\033", ' '));
}

gboolean refusal_fail(GError **error, const char *model, long status, const char *refusal)
{
    g_autofree char *quoted = quote(refusal);
    if (status / 100 == 3 || status == 401 || status == 403 || status == 404)
        return fail(
            error, CADRE_ERROR_INPUT,
            _("The model %s answered with status %ld (%s). Check its base_url, model and api_key_env in "
              "config.toml."),
            model, status, quoted);
    return fail(error,
                status != 429 && refusal_is_overflow(refusal) ? CADRE_ERROR_OVERFLOW : CADRE_ERROR_FAILED,
                _("The model %s answered with status %ld (%s)."), model, status, quoted);
}
