/* JSON values as YAML that yaml_load reads back the same. */
#include "config/yaml.h"

#include <yaml.h>

static int add_scalar(yaml_document_t *document, const char *text, yaml_scalar_style_t style)
{
    return yaml_document_add_scalar(document, NULL, (const yaml_char_t *)text, (int)strlen(text), style);
}

static int add_text(yaml_document_t *document, const char *text)
{
    g_autoptr(json_t) literal = json_loads(text, JSON_DECODE_ANY, NULL);
    if (strchr(text, '\n'))
        return add_scalar(document, text, YAML_LITERAL_SCALAR_STYLE);
    return add_scalar(document, text,
                      literal || !*text || *text == '~' ? YAML_DOUBLE_QUOTED_SCALAR_STYLE
                                                        : YAML_ANY_SCALAR_STYLE);
}

static gboolean is_flat(const json_t *list)
{
    json_each (item, list)
        if (json_is_object(item) || json_is_array(item))
            return FALSE;
    return TRUE;
}

static int add_value(yaml_document_t *document, const json_t *value)
{
    if (!json_is_object(value) && !json_is_array(value)) {
        g_autofree char *text = value_text(value);
        return json_is_string(value) ? add_text(document, text)
                                     : add_scalar(document, text, YAML_PLAIN_SCALAR_STYLE);
    }
    int node = json_is_object(value) ? yaml_document_add_mapping(document, NULL, YAML_BLOCK_MAPPING_STYLE)
                                     : yaml_document_add_sequence(document, NULL,
                                                                  is_flat(value) ? YAML_FLOW_SEQUENCE_STYLE
                                                                                 : YAML_BLOCK_SEQUENCE_STYLE);
    json_each (item, value)
        yaml_document_append_sequence_item(document, node, add_value(document, item));
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)value, key, member) {
        int name = add_text(document, key);
        yaml_document_append_mapping_pair(document, node, name, add_value(document, member));
    }
    return node;
}

static int append_bytes(void *out, unsigned char *bytes, size_t size)
{
    return g_string_append_len(out, (const char *)bytes, (gssize)size) != NULL;
}

char *yaml_dump(const json_t *value)
{
    GString *out = g_string_new(NULL);
    yaml_document_t document;
    yaml_document_initialize(&document, NULL, NULL, NULL, TRUE, TRUE);
    add_value(&document, value);
    yaml_emitter_t emitter;
    yaml_emitter_initialize(&emitter);
    yaml_emitter_set_output(&emitter, append_bytes, out);
    yaml_emitter_set_unicode(&emitter, TRUE);
    yaml_emitter_set_width(&emitter, -1);
    yaml_emitter_dump(&emitter, &document);
    yaml_emitter_delete(&emitter);
    return g_string_free(out, FALSE);
}
