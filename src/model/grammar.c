#include "model/grammar.h"

/* llama.cpp refuses to repeat a rule much more often than this. */
enum {
    MOST_REPEATS = 1000
};

static const char common_rules[] =
    "comma ::= \",\" \" \"?\n"
    "colon ::= \":\" \" \"?\n"
    "char ::= [^\"\\\\\\x00-\\x1F] | \"\\\\\" ([\"\\\\/bfnrt] | \"u\" [0-9a-fA-F]{4})\n"
    "string ::= \"\\\"\" char* \"\\\"\"\n"
    "natural ::= \"0\" | [1-9] [0-9]{0,15}\n"
    "integer ::= \"-\"? natural\n"
    "number ::= integer (\".\" [0-9]{1,16})? ([eE] [-+]? [0-9]{1,3})?\n"
    "boolean ::= \"true\" | \"false\"\n"
    "null ::= \"null\"\n"
    "array ::= \"[\" (value (comma value)*)? \"]\"\n"
    "object ::= \"{\" (string colon value (comma string colon value)*)? \"}\"\n"
    "value ::= object | array | string | number | boolean | null\n";

typedef struct {
    GString *rules;
    guint rule_count;
    gboolean unsupported;
} Grammar;

static void append_schema(Grammar *grammar, GString *out, const json_t *schema);

/* Returns the number of a new rule, named "r" and that number. */
static guint add_rule(Grammar *grammar, const GString *body)
{
    g_string_append_printf(grammar->rules, "r%u ::= %s\n", ++grammar->rule_count, body->str);
    return grammar->rule_count;
}

static void append_literal(GString *out, const json_t *value)
{
    g_autofree char *text = json_to_text(value);
    g_string_append_c(out, '"');
    for (const char *at = text; *at; at++)
        g_string_append_printf(out, "%s%c", *at == '"' || *at == '\\' ? "\\" : "", *at);
    g_string_append_c(out, '"');
}

static gint64 upper_bound(const json_t *schema, const char *key)
{
    const json_t *bound = json_object_get(schema, key);
    return json_is_integer(bound) && json_integer_value(bound) <= MOST_REPEATS ? json_integer_value(bound)
                                                                               : -1;
}

/* A negative `most` means no limit. */
static void append_repeats(GString *out, gint64 least, gint64 most)
{
    g_string_append_printf(out, "{%d,", (int)CLAMP(least, 0, MOST_REPEATS));
    if (most >= 0)
        g_string_append_printf(out, "%d", (int)most);
    g_string_append_c(out, '}');
}

static void append_string(G_GNUC_UNUSED Grammar *grammar, GString *out, const json_t *schema)
{
    g_string_append(out, "\"\\\"\" char");
    append_repeats(out, json_int(schema, "minLength"), upper_bound(schema, "maxLength"));
    g_string_append(out, " \"\\\"\"");
}

static void append_integer(G_GNUC_UNUSED Grammar *grammar, GString *out, const json_t *schema)
{
    const json_t *minimum = json_object_get(schema, "minimum");
    gint64 least = json_integer_value(minimum);
    gint64 most = upper_bound(schema, "maximum");
    if (!json_is_integer(minimum) || least < 0)
        g_string_append(out, "integer");
    else if (most < least)
        g_string_append(out, least ? "[1-9] [0-9]{0,15}" : "natural");
    else
        for (gint64 number = least; number <= most; number++)
            g_string_append_printf(out, "%s\"%d\"", number > least ? " | " : "", (int)number);
}

static void append_array(Grammar *grammar, GString *out, const json_t *schema)
{
    gint64 least = json_int(schema, "minItems");
    gint64 most = upper_bound(schema, "maxItems");
    if (most == 0) {
        g_string_append(out, "\"[]\"");
        return;
    }
    g_autoptr(GString) item = g_string_new(NULL);
    append_schema(grammar, item, json_object_get(schema, "items"));
    guint rule = add_rule(grammar, item);
    g_string_append_printf(out, "\"[\" (r%u (comma r%u)", rule, rule);
    append_repeats(out, least - 1, most - 1);
    g_string_append_printf(out, ")%s \"]\"", least > 0 ? "" : "?");
}

static guint add_member(Grammar *grammar, const char *name, const json_t *schema)
{
    g_autoptr(json_t) key = json_string(name);
    g_autoptr(GString) member = g_string_new(NULL);
    append_literal(member, key);
    g_string_append(member, " colon ");
    append_schema(grammar, member, schema);
    return add_rule(grammar, member);
}

/* Builds up the rule for "at least one of the members so far", so that commas fall only between members. */
static void append_object(Grammar *grammar, GString *out, const json_t *schema)
{
    json_t *properties = json_object_get(schema, "properties");
    guint so_far = 0;
    gboolean may_be_empty = TRUE;
    const char *name;
    json_t *property;
    json_object_foreach (properties, name, property) {
        guint member = add_member(grammar, name, property);
        gboolean is_required = json_has_text(json_object_get(schema, "required"), name);
        g_autoptr(GString) body = g_string_new(NULL);
        if (so_far)
            g_string_printf(body, "r%u (comma r%u)%s", so_far, member, is_required ? "" : "?");
        if (may_be_empty)
            g_string_append_printf(body, "%sr%u", so_far ? " | " : "", member);
        so_far = add_rule(grammar, body);
        may_be_empty &= !is_required;
    }
    if (so_far)
        g_string_append_printf(out, "\"{\" r%u%s \"}\"", so_far, may_be_empty ? "?" : "");
    else
        g_string_append(out, properties ? "\"{}\"" : "object");
}

static void append_type(Grammar *grammar, GString *out, const json_t *schema, const char *type)
{
    static const struct {
        const char *name;
        void (*append)(Grammar *grammar, GString *out, const json_t *schema); /* NULL: the common rule */
    } types[] = {
        {"object", append_object},
        {"array", append_array},
        {"string", append_string},
        {"integer", append_integer},
        {"number", NULL},
        {"boolean", NULL},
        {"null", NULL},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(types); i++) {
        if (g_strcmp0(type, types[i].name) != 0)
            continue;
        if (types[i].append)
            types[i].append(grammar, out, schema);
        else
            g_string_append(out, type);
        return;
    }
    g_string_append(out, "value");
}

static void append_choices(Grammar *grammar, GString *out, const json_t *schema, const char *keyword)
{
    const json_t *choices = json_object_get(schema, keyword);
    grammar->unsupported |= !json_array_size(choices);
    json_each (choice, choices) {
        g_string_append(out, choice_index ? " | " : "");
        if (g_str_equal(keyword, "enum"))
            append_literal(out, choice);
        else if (g_str_equal(keyword, "type"))
            append_type(grammar, out, schema, json_string_value(choice));
        else
            append_schema(grammar, out, choice);
    }
}

static const char *first_list(const json_t *schema)
{
    static const char *const keywords[] = {"enum", "anyOf", "oneOf", "type"};
    for (gsize i = 0; i < G_N_ELEMENTS(keywords); i++)
        if (json_is_array(json_object_get(schema, keywords[i])))
            return keywords[i];
    return NULL;
}

static void append_schema(Grammar *grammar, GString *out, const json_t *schema)
{
    static const char *const beyond_us[] = {"$ref", "allOf", "pattern", "format", "prefixItems"};
    for (gsize i = 0; i < G_N_ELEMENTS(beyond_us); i++)
        grammar->unsupported |= json_object_get(schema, beyond_us[i]) != NULL;
    const json_t *constant = json_object_get(schema, "const");
    const char *list = first_list(schema);
    g_string_append_c(out, '(');
    if (constant)
        append_literal(out, constant);
    else if (list)
        append_choices(grammar, out, schema, list);
    else
        append_type(grammar, out, schema,
                    json_object_get(schema, "properties") ? "object" : json_text(schema, "type"));
    g_string_append_c(out, ')');
}

char *grammar_from_schema(const json_t *schema)
{
    g_autoptr(GString) rules = g_string_new(common_rules);
    g_autoptr(GString) root = g_string_new(NULL);
    Grammar grammar = {.rules = rules};
    append_schema(&grammar, root, schema);
    return grammar.unsupported ? NULL : g_strdup_printf("root ::= %s\n%s", root->str, rules->str);
}
