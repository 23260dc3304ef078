#include "config/toml.h"

#include "config/line_notes.h"

extern "C" {
#include "base/schema.h"
}

#include <cmath>
#include <sstream>
#include <toml++/toml.h>

namespace
{

constexpr int most_depth = 32;

json_t *convert_scalar(const toml::node &node)
{
    if (const auto *text = node.as_string())
        return json_stringn_nocheck(text->get().data(), text->get().size());
    if (const auto *whole = node.as_integer())
        return json_integer(whole->get());
    if (const auto *flag = node.as_boolean())
        return json_boolean(flag->get());
    if (const auto *real = node.as_floating_point(); real && std::isfinite(real->get()))
        return json_real(real->get());
    std::ostringstream written;
    written << toml::toml_formatter(node);
    return json_string(written.str().c_str());
}

/* Whatever lies deeper than any schema goes is cut off as null, and fails there. */
json_t *convert(const toml::node &node, GString *pointer, json_t *lines, int depth)
{
    note_line(lines, pointer, node.source().begin.line);
    if (depth > most_depth)
        return json_null();
    auto convert_child = [&](const std::string &key, const toml::node &child) {
        gsize length = pointer->len;
        pointer_append(pointer, key.c_str());
        json_t *value = convert(child, pointer, lines, depth + 1);
        g_string_truncate(pointer, length);
        return value;
    };
    if (const auto *array = node.as_array()) {
        json_t *items = json_array();
        for (const auto &item : *array)
            json_array_append_new(items, convert_child(std::to_string(json_array_size(items)), item));
        return items;
    }
    if (const auto *table = node.as_table()) {
        json_t *members = json_object();
        for (const auto &[key, member] : *table)
            json_object_set_new(members, key.data(), convert_child(key.data(), member));
        return members;
    }
    return convert_scalar(node);
}

/* A value of any kind, as the one item of an array. */
toml::array boxed(json_t *value)
{
    toml::array box;
    if (json_is_object(value)) {
        toml::table table;
        const char *key;
        json_t *member;
        json_object_foreach (value, key, member)
            table.insert(key, std::move(boxed(member).front()));
        box.push_back(std::move(table));
    } else if (json_is_array(value)) {
        toml::array items;
        for (size_t i = 0; i < json_array_size(value); i++)
            items.push_back(std::move(boxed(json_array_get(value, i)).front()));
        box.push_back(std::move(items));
    } else if (json_is_string(value)) {
        box.push_back(std::string(json_string_value(value)));
    } else if (json_is_integer(value)) {
        box.push_back(static_cast<int64_t>(json_integer_value(value)));
    } else if (json_is_real(value)) {
        box.push_back(json_real_value(value));
    } else {
        box.push_back(static_cast<bool>(json_is_true(value)));
    }
    return box;
}

} // namespace

char *toml_format(const json_t *document)
{
    using toml::format_flags;
    std::ostringstream written;
    written << toml::toml_formatter(
        boxed(const_cast<json_t *>(document)).front(),
        format_flags::allow_multi_line_strings | format_flags::allow_unicode_strings |
            format_flags::indent_array_elements | format_flags::relaxed_float_precision);
    return g_strdup(written.str().c_str());
}

json_t *toml_parse(const char *text, json_t *lines, int *line, char **problem)
{
    try {
        g_autoptr(GString) pointer = g_string_new(nullptr);
        return convert(toml::parse(std::string_view(text)), pointer, lines, 0);
    } catch (const toml::parse_error &error) {
        *line = static_cast<int>(error.source().begin.line);
        *problem = g_utf8_make_valid(error.what(), -1);
        return nullptr;
    }
}
