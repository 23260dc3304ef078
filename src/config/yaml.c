#include "config/yaml.h"

#include "base/capped.h"
#include "base/error.h"
#include "base/schema.h"
#include "config/line_notes.h"
#include "config/origin.h"
#include "config/slips.h"

#include <yaml.h>

enum {
    MOST_DEPTH = 32
};

typedef struct {
    yaml_parser_t parser;
    yaml_event_t event; /* the current one */
    const char *text;
    Origin origin;
    int first_line;
    GString *pointer;
    GError **error;
} Loader;

static json_t *load_value(Loader *loader, int depth);

static int current_line(const Loader *loader)
{
    return loader->first_line + (int)loader->event.start_mark.line;
}

static gboolean refuse(const Loader *loader, const char *sentence)
{
    return fail_at(loader->error, loader->origin.path, current_line(loader), "%s", sentence);
}

/* A key that lacks its colon is often noticed only on the next line. */
static gboolean refuse_syntax(const Loader *loader)
{
    int noticed = (int)loader->parser.problem_mark.line;
    for (int line = noticed; line >= noticed - 1; line--) {
        const char *advice = slip_in_yaml(loader->text, line + 1);
        if (advice)
            return fail_at(loader->error, loader->origin.path, loader->first_line + line,
                           _("This is not valid YAML. %s"), advice);
    }
    return fail_at(loader->error, loader->origin.path, loader->first_line + noticed,
                   _("This is not valid YAML: %s."), loader->parser.problem);
}

static gboolean advance(Loader *loader)
{
    yaml_event_delete(&loader->event);
    if (!yaml_parser_parse(&loader->parser, &loader->event))
        return refuse_syntax(loader);
    if (loader->event.type == YAML_SCALAR_EVENT &&
        memchr(loader->event.data.scalar.value, '\0', loader->event.data.scalar.length))
        return refuse(loader,
                      _("Text cannot hold the character U+0000. Put a path with \\ in single quotes."));
    return loader->event.type != YAML_ALIAS_EVENT ||
           refuse(loader,
                  _("YAML aliases are not supported. Write the value out, in quotes if it starts with *."));
}

/* Only what JSON would read as a number is one, so that a task named 007 keeps its name. */
static json_t *load_scalar(const yaml_event_t *event)
{
    const char *text = (const char *)event->data.scalar.value;
    if (!event->data.scalar.plain_implicit)
        return json_string_nocheck(text);
    if (!*text || g_str_equal(text, "~"))
        return json_null();
    json_t *literal = json_loads(text, JSON_DECODE_ANY, NULL);
    return literal ? literal : json_string_nocheck(text);
}

static gboolean load_child(Loader *loader, json_t *container, int depth)
{
    gboolean is_member = json_is_object(container);
    if (is_member && loader->event.type != YAML_SCALAR_EVENT)
        return refuse(loader, _("A key must be plain text."));
    g_autofree char *key = is_member ? g_strdup((const char *)loader->event.data.scalar.value)
                                     : g_strdup_printf("%zu", json_array_size(container));
    if (json_object_get(container, key))
        return refuse(loader, _("This key is given twice."));
    gsize length = loader->pointer->len;
    pointer_append(loader->pointer, key);
    note_line(loader->origin.lines, loader->pointer, current_line(loader));
    json_t *value = !is_member || advance(loader) ? load_value(loader, depth + 1) : NULL;
    g_string_truncate(loader->pointer, length);
    return (is_member ? json_object_set_new(container, key, value)
                      : json_array_append_new(container, value)) == 0;
}

static json_t *load_value(Loader *loader, int depth)
{
    if (loader->event.type == YAML_SCALAR_EVENT)
        return load_scalar(&loader->event);
    g_autoptr(json_t) container =
        loader->event.type == YAML_MAPPING_START_EVENT ? json_object() : json_array();
    gboolean sound = depth < MOST_DEPTH || refuse(loader, _("This is nested too deeply."));
    while (sound && advance(loader)) {
        if (loader->event.type == YAML_MAPPING_END_EVENT || loader->event.type == YAML_SEQUENCE_END_EVENT)
            return g_steal_pointer(&container);
        sound = load_child(loader, container, depth);
    }
    return NULL;
}

/* Steps over the event that opens the stream or closes a document. */
static gboolean advance_to_document(Loader *loader)
{
    gboolean stepped = advance(loader);
    return stepped && advance(loader);
}

static json_t *load_stream(Loader *loader)
{
    if (!advance_to_document(loader))
        return NULL;
    if (loader->event.type == YAML_STREAM_END_EVENT)
        return json_object();
    g_autoptr(json_t) value = advance(loader) ? load_value(loader, 0) : NULL;
    gboolean whole = value && advance_to_document(loader) &&
                     (loader->event.type == YAML_STREAM_END_EVENT ||
                      refuse(loader, _("A second YAML document starts here. Keep only one.")));
    return whole ? g_steal_pointer(&value) : NULL;
}

json_t *yaml_load(const char *text, const json_t *schema, const char *path, int first_line, GError **error)
{
    g_autoptr(json_t) lines = json_object();
    return yaml_load_from(text, schema, &(Origin){path, lines}, first_line, error);
}

json_t *yaml_load_from(const char *text, const json_t *schema, const Origin *origin, int first_line,
                       GError **error)
{
    if (!capped_length((gint64)strlen(text), origin->path, LARGEST_YAML_MIB, error))
        return NULL;
    json_object_set_new(origin->lines, "", json_integer(first_line));
    g_autoptr(GString) pointer = g_string_new(NULL);
    Loader loader = {
        .text = text, .origin = *origin, .first_line = first_line, .pointer = pointer, .error = error};
    yaml_parser_initialize(&loader.parser);
    yaml_parser_set_input_string(&loader.parser, (const unsigned char *)text, strlen(text));
    g_autoptr(json_t) value = load_stream(&loader);
    yaml_event_delete(&loader.event);
    yaml_parser_delete(&loader.parser);
    return value ? origin_check(&loader.origin, schema, value, error) : NULL;
}
