#include "model/picture.h"

#include "base/error.h"
#include "base/secrets.h"
#include "model/facts.h"
#include "model/refusal.h"
#include "model/route.h"
#include "model/usage.h"

#include <glib/gstdio.h>

enum {
    LARGEST_MIB = 16
};

typedef struct {
    gsize offset;
    const char *signature, *type, *extension;
} Kind;

static const Kind *kind_of(const char *bytes, gsize size)
{
    static const Kind kinds[] = {
        {0, "\x89PNG", "image/png", "png"},
        {0, "\xFF\xD8\xFF", "image/jpeg", "jpg"},
        {0, "GIF8", "image/gif", "gif"},
        {8, "WEBP", "image/webp", "webp"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (size > 12 && memcmp(bytes + kinds[i].offset, kinds[i].signature, strlen(kinds[i].signature)) == 0)
            return &kinds[i];
    return NULL;
}

gboolean picture_has_name(const char *path)
{
    return g_regex_match_simple("\\.(png|jpe?g|gif|webp)$", path, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

json_t *picture_load(const char *path, GError **error)
{
    GStatBuf status;
    g_autofree char *bytes = NULL;
    gsize size = 0;
    gboolean fits =
        g_stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size <= LARGEST_MIB << 20;
    const Kind *kind = fits && g_file_get_contents(path, &bytes, &size, NULL) ? kind_of(bytes, size) : NULL;
    if (!kind) {
        fail(error, CADRE_ERROR_INPUT, "This is no PNG, JPEG, GIF or WebP picture of at most %d MiB.",
             LARGEST_MIB);
        return NULL;
    }
    g_autofree char *data = g_base64_encode((const guchar *)bytes, size);
    return json_pack("{ss ss}", "type", kind->type, "data", data);
}

const char *picture_painter(const Models *models, gboolean is_private)
{
    Route route = {json_string_value(json_at(models->config->settings, "team/image_model")),
                   .is_private = is_private};
    g_autoptr(GPtrArray) servers = route.model ? route_servers(models, &route, TRUE, NULL) : NULL;
    return servers ? route.model : NULL;
}

void drawing_clear(Drawing *drawing)
{
    g_clear_pointer(&drawing->bytes, g_bytes_unref);
    json_decref(drawing->record);
}

/* Some models must be asked for the bytes, and others always send them and refuse to be asked. */
static json_t *ask_for_picture(const Server *server, const Route *route, const json_t *wish, int seconds,
                               GError **error)
{
    g_autoptr(json_t) body = secrets_mask(wish);
    json_set_text(body, "model", server->settings->model);
    json_set_text(body, "response_format", "b64_json");
    g_autoptr(GError) cause = NULL;
    json_t *answer = server_call(server, route, "images/generations", body, seconds, &cause);
    if (cause && refusal_mentions(cause->message, "response_format") &&
        !json_object_del(body, "response_format"))
        return server_call(server, route, "images/generations", body, seconds, error);
    if (cause)
        g_propagate_error(error, g_steal_pointer(&cause));
    return answer;
}

static json_t *record_of(const Server *server, const json_t *answer)
{
    json_t *usage = usage_read(server, json_object_get(answer, "usage"), 0, 0);
    json_object_set(usage, "cost", json_object_get(server->settings->settings, "image_price"));
    return json_pack("{ss so}", "model", server->settings->name, "usage", usage);
}

/* A link in place of the bytes is not followed, since it could lead anywhere. */
static gboolean take_drawing(const Server *server, const json_t *answer, Drawing *drawing, GError **error)
{
    gsize size = 0;
    g_autofree guchar *bytes =
        g_base64_decode(json_text_or_empty(json_at(answer, "data/0"), "b64_json"), &size);
    const Kind *kind = kind_of((const char *)bytes, size);
    if (!kind)
        return fail(error, CADRE_ERROR_FAILED, _("The model %s sent no picture in b64_json."),
                    server->settings->name);
    *drawing = (Drawing){g_bytes_new_take(g_steal_pointer(&bytes), size), kind->extension,
                         record_of(server, answer)};
    return TRUE;
}

gboolean picture_draw(Models *models, const Route *route, const json_t *wish, int seconds, Drawing *drawing,
                      GError **error)
{
    g_autoptr(GPtrArray) servers = route_servers(models, route, TRUE, error);
    for (guint i = 0; servers && i < servers->len; i++) {
        GError **last = i + 1 == servers->len ? error : NULL;
        ServerFacts facts;
        if (!facts_of(servers->pdata[i], route, &facts, last))
            continue;
        g_autoptr(json_t) answer = ask_for_picture(servers->pdata[i], route, wish, seconds, last);
        if (answer && take_drawing(servers->pdata[i], answer, drawing, last))
            return TRUE;
    }
    return FALSE;
}
