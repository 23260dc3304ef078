#include "base/files.h"
#include "base/json5.h"
#include "base/schema.h"
#include "random_json.h"

#define ROLE "{type: 'string', enum: ['writer', 'project_owner']}"
#define OBJECT(properties) "{type: 'object', additionalProperties: false, properties: {" properties "}}"
#define LIST(item) "{type: 'array', items: " item "}"

static json_t *parse(const char *text)
{
    json_t *value = json5_parse(text, NULL, NULL);
    g_assert_nonnull(value);
    return value;
}

static void test_messages(void)
{
    static const char *const cases[][4] = {
        {OBJECT("role: " ROLE), "{role: {type: 'string'}}", "/role",
         "role cannot be {\"type\":\"string\"}. The choices are: \"writer\", \"project_owner\"."},
        {OBJECT("'a/b': " LIST(ROLE)), "{'a/b': ['writer', 'wirter']}", "/a~1b/1",
         "a/b[1] cannot be \"wirter\". Did you mean \"writer\"?"},
        {OBJECT("path: {}, line: {}"), "{lines: 1}", "/lines",
         "lines is not a known key. Did you mean \"line\"?"},
        {"{required: ['path']}", "{}", "/path", "path is missing."},
        {"{maxLength: 2}", "'销售额'", "", "The value must have at most 2 characters, not 3."},
        {"{anyOf: [" OBJECT("op: {const: 'a'}") "," OBJECT("op: {const: 'b'}, n: {type: 'integer'}") "]}",
         "{op: 'b', n: 'x'}", "/n", "n must be a whole number, not \"x\"."},
        {"{not: {$recursiveRef: '#'}}", "{}", "",
         "The value cannot be checked: its schema uses $recursiveRef,"},
        {"{$ref: 'other.json'}", "{}", "",
         "The value cannot be checked: its schema uses $ref \"other.json\","},
        {"{allOf: [{properties: {a: {}}}], unevaluatedProperties: false}", "{a: 1, b: 2}", "/b",
         "b is not allowed."},
        {"{items: [{}], additionalItems: false}", "[1, 2]", "/1", "[1] is not allowed."},
        {"{dependencies: {a: ['b']}}", "{a: 1}", "/b", "b is missing."},
        {LIST("{pattern: '^[\\\\d-]\\\\d\\\\u4e00$'}"), "['12一', '1２一']", "/1",
         "[1] must match the pattern"},
        {"{anyOf: [{$ref: '#'}, {$ref: '#'}]}", "1", "", "The value is too large or too deeply nested"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(json_t) schema = parse(cases[i][0]);
        g_autoptr(json_t) value = parse(cases[i][1]);
        g_autofree char *where = NULL;
        g_autoptr(GError) error = NULL;
        g_assert_false(schema_validate(schema, value, &where, &error));
        g_assert_cmpstr(where, ==, cases[i][2]);
        g_autofree char *start = g_strndup(error->message, strlen(cases[i][3]));
        g_assert_cmpstr(start, ==, cases[i][3]);
    }
}

static void assert_same(const json_t *value, const char *expected_text)
{
    g_autoptr(json_t) expected = parse(expected_text);
    g_autofree char *wanted = json_to_text(expected);
    g_autofree char *text = json_to_text(value);
    g_assert_cmpstr(text, ==, wanted);
}

static void test_normalise(void)
{
    static const char *const cases[][3] = {
        {LIST("{type: 'integer'}"), "['3', 4.0, ' 5 ', [6], '007', 1.5]", "[3, 4, 5, 6, '007', 1.5]"},
        {LIST(ROLE), "[' Writer ', 'Project Owner', 'ｗriter', 'write']",
         "['writer', 'project_owner', 'writer', 'write']"},
        {"{enum: ['ab', 'AB']}", "'Ab'", "'Ab'"},
        {LIST("{type: 'string'}"), "'1.10'", "['1.10']"},
        {LIST("{type: 'string'}"), "'[\"a\", 2]'", "['a', '2']"},
        {LIST("{type: 'boolean'}"), "['True', 'no', 1]", "[true, false, 1]"},
        {OBJECT("a: {type: 'string'}, b: {type: ['string', 'null']}"), "{a: null, b: null}", "{b: null}"},
        {OBJECT("a: {type: 'string'}"), "'{\"a\": \" 3 \"}'", "{a: ' 3 '}"},
        {"{anyOf: [" OBJECT("n: {type: 'integer'}") ", {type: 'null'}]}", "{n: '3'}", "{n: 3}"},
        {"{anyOf: [" OBJECT("n: {type: 'integer'}") ", {type: 'null'}]}", "{n: 3.0}", "{n: 3}"},
        {"{anyOf: [{type: 'integer'}, " LIST("{}") "]}", "'3'", "'3'"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(json_t) schema = parse(cases[i][0]);
        g_autoptr(json_t) value = parse(cases[i][1]);
        g_autoptr(json_t) normal = schema_normalise(schema, value);
        assert_same(normal, cases[i][2]);
    }
}

static void test_simplify(void)
{
    g_autoptr(json_t) schema =
        parse("{properties: {pattern: {maxLength: 50000, minLength: 1, pattern: '^\\\\d+$'},"
              " b: true, c: {items: {pattern: 'a'}, uniqueItems: true},"
              " d: {oneOf: [{pattern: '^[a-z]+$', maxLength: 200}]}}}");
    g_autoptr(json_t) simple = schema_simplify(schema);
    assert_same(simple, "{properties: {pattern: {minLength: 1}, b: {}, c: {items: {}},"
                        " d: {anyOf: [{pattern: '^[a-z]+$', maxLength: 200}]}}}");
}

static json_t *random_schema(GRand *random, int depth)
{
    json_t *schema =
        parse(PICK(random, "{}", "{type: 'integer'}", "{type: 'string', maxLength: 2}", "{type: 'array'}",
                   "{type: ['object', 'boolean']}", "{enum: ['a', 1, [true]]}", "{required: ['a']}",
                   "{pattern: '\\\\w'}", "{minimum: 1, uniqueItems: true}", "{$ref: '#'}", "false"));
    for (int i = 0; depth && json_is_object(schema) && i < 2; i++) {
        const char *keyword = PICK(random, "items", "not", "additionalProperties", "contains", "if", "else",
                                   "allOf", "anyOf", "oneOf", "unevaluatedItems", "unevaluatedProperties",
                                   "prefixItems", "properties", "patternProperties");
        json_t *inner = random_schema(random, depth - 1);
        if (g_str_has_suffix(keyword, "Of") || g_str_equal(keyword, "prefixItems"))
            inner = json_pack("[oo]", inner, random_schema(random, depth - 1));
        else if (*keyword == 'p')
            inner = json_pack("{so}", "a", inner);
        json_object_set_new(schema, keyword, inner);
    }
    return schema;
}

static void test_fuzz(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    int valid = 0;
    for (int i = 0; i < 4000; i++) {
        /* One schema in ten is any JSON at all. */
        g_autoptr(json_t) schema = i % 10 ? random_schema(random, i % 3) : json_object();
        if (i % 10 == 0)
            json_object_set_new(schema,
                                PICK(random, "enum", "type", "required", "$ref", "pattern", "oneOf",
                                     "properties", "dependentRequired", "patternProperties"),
                                random_json(random, 2));
        g_autoptr(json_t) value = random_json(random, 2);
        g_autoptr(json_t) normal = schema_normalise(schema, value);
        g_autoptr(json_t) simple = schema_simplify(schema);
        g_assert_nonnull(normal);
        if (!schema_validate(schema, value, NULL, NULL))
            continue;
        valid++;
        g_autoptr(json_t) unchanged = json_pack("{sO}", "const", value);
        g_assert_true(schema_validate(unchanged, normal, NULL, NULL));
        g_autoptr(GError) error = NULL;
        g_assert_true(schema_validate(simple, value, NULL, &error) ||
                      strstr(error->message, "deeply nested"));
    }
    g_assert_cmpint(valid, >, 500);
}

typedef struct {
    int right, refused;
} Score;

/* Cadre fetches no schema, and these are the documents that the suite would have it fetch. */
static gboolean is_refused_as_remote(const json_t *schema, const GError *error)
{
    g_autofree char *text = json_to_text(schema);
    return g_regex_match_simple("uses \\$(ref|dynamicRef|schema)\\b.*not supported", error->message, 0, 0) &&
           (strstr(text, "//localhost:1234/") || strstr(text, "\"$ref\":\"https://json-schema.org/"));
}

/* Every verdict is right, or else the schema is openly refused. */
static void score_group(Score *score, const char *file, const json_t *group)
{
    json_each (test, json_object_get(group, "tests")) {
        g_autoptr(GError) error = NULL;
        gboolean valid =
            schema_validate(json_object_get(group, "schema"), json_object_get(test, "data"), NULL, &error);
        if (!valid && is_refused_as_remote(json_object_get(group, "schema"), error))
            score->refused++;
        else if (valid == json_flag(test, "valid"))
            score->right++;
        else
            g_test_fail_printf("%s: %s: %s", file, json_text(group, "description"),
                               json_text(test, "description"));
    }
}

static void test_official_suite(void)
{
    g_autofree char *folder =
        g_test_build_filename(G_TEST_DIST, "../../../shared/data/json-schema/tests", NULL);
    g_autoptr(GPtrArray) files = files_list(folder);
    if (!files->len) {
        g_test_skip("the JSON Schema test suite is absent");
        return;
    }
    Score score = {0};
    for (guint i = 0; i < files->len; i++) {
        g_autofree char *path = g_build_filename(folder, files->pdata[i], NULL);
        g_autoptr(json_t) groups = json_load_file(path, JSON_ALLOW_NUL, NULL);
        g_assert_nonnull(groups);
        json_each (group, groups)
            score_group(&score, files->pdata[i], group);
    }
    g_test_message("%d right, %d refused as unsupported", score.right, score.refused);
    g_assert_cmpint(score.right, >=, 1246);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/schema/official-suite", test_official_suite);
    g_test_add_func("/schema/messages", test_messages);
    g_test_add_func("/schema/normalise", test_normalise);
    g_test_add_func("/schema/simplify", test_simplify);
    g_test_add_func("/schema/fuzz", test_fuzz);
    return g_test_run();
}
