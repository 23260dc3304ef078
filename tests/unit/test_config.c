#include "base/phrases.h"
#include "base/secrets.h"
#include "config/request.h"
#include "config/settings.h"
#include "config/yaml.h"
#include "desk_fixture.h"

static Config *load(const Bench *bench, const char *text, GError **error)
{
    put(bench, "config.toml", text);
    return config_load(bench->root, tool_names(), error);
}

TEST(test_defaults)
{
    const Config *config = bench->config;
    g_assert_cmpint(config->engine.context_length, ==, 8192);
    g_assert_cmpint(config->review_rounds, ==, 2);
    g_assert_false(config->cloud_enabled || config->confirm_delivery);
    g_assert_cmpuint(config->roles->len, ==, 6);
    for (guint i = 0; i < config->roles->len; i++) {
        const Role *role = config->roles->pdata[i];
        g_assert_cmpint(role_has_tool(role, "exec"), ==, g_str_equal(role->name, "tool_manager"));
        g_autofree char *duty = g_strdup_printf("roles.%s.duty", role->name);
        g_autofree char *prompt = role_prompt(role, LANGUAGE_ZH);
        g_assert_cmpint(text_language(prompt), ==, LANGUAGE_ZH);
        g_assert_cmpint(text_language(phrase_lookup(LANGUAGE_ZH, duty)), ==, LANGUAGE_ZH);
    }
    for (char **tool = config_role(config, "Reviewer", NULL)->tools; *tool; tool++)
        g_assert_cmpint(tool_find(*tool)->effect, ==, EFFECT_READS);
    g_autoptr(GError) error = NULL;
    g_assert_null(config_role(config, "writter", &error));
    assert_has(error->message, "\"writer\"");
}

TEST(test_settings)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Config) config =
        load(bench,
             "\ufeff[engine] # 引擎\r\nmodel_path = \"models/a.gguf\"\r\ngpu_layers = 0\r\n"
             "small = false\r\ncontext_length = 4096.0\r\n"
             "[team]\r\nmodel = 'lan'\r\nmax_steps = 9\r\ndefault_role = '翻译'\r\n"
             "[model.lan]\r\nbase_url = 'http://127.0.0.1:1/v1'\r\nfallbacks = ['engine']\r\n"
             "[role.Executor]\r\nsystem_prompt = '''\r\n你是“执行者”，\r\n{contract}'''\r\n"
             "tools = ['read']\r\nmodel = 'engine'\r\n[role.'翻译']\r\n[role.writer2]\r\n"
             "[reading]\r\ndelimiter = \"\\t\"\r\n",
             &error);
    g_assert_no_error(error);
    g_autofree char *model_path = bench_path(bench, "models/a.gguf");
    g_assert_cmpstr(config->engine.model_path, ==, model_path);
    g_assert_cmpint(config->engine.gpu_layers, ==, 0);
    g_assert_cmpint(config->engine.context_length, ==, 4096);
    g_assert_cmpint(config->engine.small, ==, SETTING_OFF);
    g_assert_cmpstr(json_text(config->reading, "delimiter"), ==, "\t");
    g_assert_cmpuint(config->roles->len, ==, 8);
    const Role *executor = config->roles->pdata[1];
    g_assert_cmpstrv(executor->tools, ((const char *[]){"read", "finish", NULL}));
    g_assert_cmpstr(executor->model, ==, "engine");
    g_autofree char *prompt = role_prompt(executor, LANGUAGE_ZH);
    assert_has(prompt, "你是“执行者”，\n{contract}\n把结果存入");
    const Role *added = config_role(config, config->default_role, NULL);
    g_assert_cmpstrv(added->tools, ((const char *[]){"read", "write", "finish", NULL}));
    g_assert_cmpstr(added->model, ==, "lan");
    g_assert_cmpint(added->max_steps, ==, 9);
}

TEST(test_mistakes)
{
    static const char *const cases[][2] = {
        {"[engine]\n\ngpu_layer = 3",
         ":3: engine.gpu_layer is not a known key. Did you mean \"gpu_layers\"?"},
        {"\n[enigne]", ":2: enigne is not a known key. Did you mean \"engine\"?"},
        {"[role.writer]\ntools = [\n'read',\n'wirte']",
         ":4: role.writer.tools[1] cannot be \"wirte\". Did you mean \"write\"?"},
        {"[team]\ndefault_role = 'owner_project'", ":2: team.default_role cannot be"},
        {"[team]\nmodel = 'lna'\n[model.lan]\nbase_url = 'http://a'",
         ":2: team.model cannot be \"lna\". Did you mean \"lan\"?"},
        {"\n[role.executer]", ":2: Did you mean the role \"executor\"?"},
        {"[role.project-owner]", ":1: Did you mean the role \"project_owner\"?"},
        {"[role.a]\n[role.A]", "given twice"},
        {"[role.'../a']", ":1: role.../a must match"},
        {"\n[model.lan]\nmodel = 'a'", ":2: model.lan.base_url is missing."},
        {"[model.engine]", ":1: \"engine\" is the local model"},
        {"[team]\ntask_timeout = '10m'", ":2: team.task_timeout must be a whole number"},
        {"[team]\ntask_timeout = 99999999999", "must be at most"},
        {"[team]\ntask_timeout = nan", "must be a whole number"},
        {"[reading]\ndate_order = 2026-01-02", ":2: reading.date_order cannot be \"2026-01-02\""},
        {"[engine]\nmodel_path = “a.gguf”", ":2: This line has curly or full-width quotes"},
        {"[engine]\ncontext_length 8192", ":2: This line has no \"=\""},
        {"[engine]\ncontext_length：8192", ":2: This line has no \"=\""},
        {"[engine]\ncontext_length ＝ 8192", ":2: This line has a full-width sign"},
        {"[role.a]\ntools = [\"read\"，\"write\"]", ":2: This line has a full-width sign"},
        {"【engine】", ":1: This line has a full-width sign"},
        {"[role.a]\ntools = [read, write]", ":2: Text must be in quotes"},
        {"[role.a]\nsystem_prompt = 你是执行者，负责操作。", ":2: Text must be in quotes"},
        {"[role.a]\nsystem_prompt 你是执行者，负责操作。", ":2: This line has no \"=\""},
        {"[role.翻译]", ":1: A name that is not in ASCII"},
        {"[team]\n[team]", ":2: This is not valid TOML"},
        {"\n# \xd2\xfd\xc7\xe6", ":2: This is not UTF-8"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(load(bench, cases[i][0], &error));
        g_assert_error(error, CADRE_ERROR, CADRE_ERROR_INPUT);
        assert_has(error->message, cases[i][1]);
    }
}

TEST(test_deep_and_odd_files)
{
    static const char *const repeated[] = {"a.", "[", "a={"};
    for (gsize i = 0; i < 3 * G_N_ELEMENTS(repeated); i++) {
        g_autoptr(GString) text = g_string_new(i / 3 == 1 ? "a=" : "");
        while (text->len < (gsize[]){7990, 130000, 1000000}[i % 3])
            g_string_append(text, repeated[i / 3]);
        g_assert_null(load(bench, g_string_append(text, "a=1")->str, NULL));
    }
    for (gunichar c = 0xa0; c < 0x20000; c += c < 0x3100 ? 37 : 1021) {
        char letter[8] = {0};
        g_unichar_to_utf8(c, letter);
        g_autofree char *text = g_strdup_printf("# %s\n%s = %s", letter, letter, letter);
        g_assert_null(load(bench, text, NULL));
    }
}

TEST(test_keys)
{
    const char *settings = "[model.a]\nbase_url = 'http://a'\napi_key_env = 'CADRE_A'\n"
                           "[model.b]\nbase_url = 'http://b'\napi_key_env = 'CADRE_B'\n";
    g_setenv("CADRE_B", "from-environment", TRUE);
    put(bench, "private/keys",
        "\ufeff# keys\r\nexport CADRE_A = \"from-the-file=\"\r\nCADRE_B=overridden\r\n");
    g_autoptr(Config) config = load(bench, settings, NULL);
    g_assert_cmpstr(((ModelConfig *)config->models->pdata[0])->api_key, ==, "from-the-file=");
    g_assert_cmpstr(((ModelConfig *)config->models->pdata[1])->api_key, ==, "from-environment");
    g_autoptr(json_t) said = json_string("from-the-file= from-environment overridden");
    g_autoptr(json_t) masked = secrets_mask(said);
    g_assert_cmpstr(json_string_value(masked), ==, "[secret:CADRE_A] [secret:CADRE_B] [secret:CADRE_B]");

    put(bench, "private/keys", "\nsk-bare-key\n");
    const char *mistakes[][2] = {
        {settings, "keys:2: "},
        {"[model.a]\nbase_url = 'http://a'\napi_key_env = 'sk-bare-key'", "toml:3: "}};
    for (gsize i = 0; i < G_N_ELEMENTS(mistakes); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(load(bench, mistakes[i][0], &error));
        assert_has(error->message, mistakes[i][1]);
        g_assert_null(strstr(error->message, "sk-bare-key"));
    }
}

static void test_requests(void)
{
    static const char *const cases[][2] = {
        {"\ufeff---\r\nafter: 007\r\nprivate: yes\r\n---\r\n\r\n按月\r\n汇总\r\n",
         "{after: ['007'], private: true, text: '按月\\n汇总'}"},
        {"\n---\n# note\nafter: [a, 2]\nconfirm:\nreading:\n  decimal: ','\n---\nGo.",
         "{after: ['a', '2'], reading: {decimal: ','}, text: 'Go.'}"},
        {"---\nSum it.\n---\nThanks.", "{text: '---\\nSum it.\\n---\\nThanks.'}"},
        {"---\nTask: sum it.\n---", "{text: '---\\nTask: sum it.\\n---'}"},
        {"---\n任务：汇总", "{text: '---\\n任务：汇总'}"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(json_t) request = request_parse(cases[i][0], "request.md", NULL);
        g_autoptr(json_t) expected = json5_parse(cases[i][1], NULL, NULL);
        g_autofree char *text = json_to_text(request);
        g_autofree char *wanted = json_to_text(expected);
        g_assert_cmpstr(text, ==, wanted);
    }
}

static void test_request_mistakes(void)
{
    static const char *const cases[][2] = {
        {"\ufeff \r\n\u3000", "holds no request"},
        {"---\nconfirm: true\n---\n", "holds no request"},
        {"---\nafter: a\nprivat: true\n---\nGo.",
         "request.md:3: privat is not a known key. Did you mean \"private\"?"},
        {"---\nPrivat: true\n---\nGo.", ":2: Privat is not a known key"},
        {"---\nafter: a\nprivate：true\n---\nGo.", ":3: Write each setting with a plain colon"},
        {"---\nprivate:true\n---\nGo.", ":2: Write each setting with a plain colon"},
        {"---\nprivate: true\nGo.", ":1: The settings that start here need"},
        {"---\nprivate: true\nprivate: false\n---\nGo.", ":3: This key is given twice"},
        {"---\nafter: &a x\nconfirm: *a\n---\nGo.", ":3: YAML aliases"},
        {"---\nafter: a: b\n---\nGo.", ":2: This is not valid YAML"},
        {"---\nreading:\n  date_order: ymd\n---\nGo.", ":3: reading.date_order cannot be"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(request_parse(cases[i][0], "request.md", &error));
        assert_has(error->message, cases[i][1]);
    }
}

static void test_yaml_slips(void)
{
    static const char *const cases[][2] = {
        {"```yaml\na: 1\n```\n", "a.yaml:1: This is not valid YAML. This line is a Markdown fence"},
        {"a:\n\tb: 1\n", ":2: This is not valid YAML. This line is indented with a tab"},
        {"a:\u00a01\nb: 2\n", ":1: This is not valid YAML. This line has a full-width colon"},
        {"a: 1\nb：2\nc: 3\n", ":2: This is not valid YAML. This line has a full-width colon"},
        {"a:1\nb: 2\n", ":1: This is not valid YAML. This line needs a space"},
        {"a: 1\nb: Ask: why?\n", ":2: This is not valid YAML. Text with a colon"},
        {"a: \"C:\\0\"\n", ":1: Text cannot hold the character U+0000"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(yaml_load(cases[i][0], json_true(), "a.yaml", 1, &error));
        assert_has(error->message, cases[i][1]);
    }
}

static void add_keys(GHashTable *keys, const char *prefix, const json_t *schema)
{
    const json_t *named = json_object_get(schema, "additionalProperties");
    json_t *properties = json_object_get(json_is_object(named) ? named : schema, "properties");
    const char *key;
    json_t *inner;
    json_object_foreach (properties, key, inner) {
        g_autofree char *name =
            g_strconcat(prefix, json_is_object(named) ? ".NAME" : "", *prefix ? "." : "", key, NULL);
        add_keys(keys, name, inner);
    }
    if (!properties)
        g_hash_table_add(keys, g_strconcat(prefix, json_is_object(named) ? ".NAME" : "", NULL));
}

static char *all_pages(void)
{
    g_autofree char *docs = g_test_build_filename(G_TEST_DIST, "../../docs", NULL);
    g_autoptr(GPtrArray) names = files_list(docs);
    GString *pages = g_string_new(NULL);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *path = g_build_filename(docs, names->pdata[i], NULL);
        g_autofree char *page = NULL;
        g_assert_true(g_file_get_contents(path, &page, NULL, NULL));
        g_string_append(pages, g_str_has_suffix(path, ".md") ? page : "");
    }
    return g_string_free(pages, FALSE);
}

/* Other tables in the docs start with the names of files, such as team.md. */
static gboolean is_in_a_table(const json_t *schema, const char *name)
{
    g_autofree char *table = g_strndup(name, strcspn(name, "."));
    return json_object_get(json_object_get(schema, "properties"), table) &&
           !g_regex_match_simple("\\.(md|json|toml)$", name, 0, 0);
}

static void test_docs_list_every_key(void)
{
    g_autoptr(json_t) schema = settings_schema(json_array(), json_array(), json_array());
    g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    add_keys(keys, "", schema);
    g_autofree char *page = all_pages();
    g_auto(GStrv) parts = g_regex_split_simple("^\\| `(\\w+\\.[\\w.]+)`", page, G_REGEX_MULTILINE, 0);
    for (guint i = 1; i < g_strv_length(parts); i += 2)
        if (!g_hash_table_contains(keys, parts[i]) && is_in_a_table(schema, parts[i]))
            g_error("%s is documented but is no key", parts[i]);
    for (guint i = 1; i < g_strv_length(parts); i += 2)
        g_hash_table_remove(keys, parts[i]);
    g_autofree char **missing = (char **)g_hash_table_get_keys_as_array(keys, NULL);
    g_assert_cmpstr(missing[0], ==, NULL);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    BENCH_TEST("/config/defaults", test_defaults);
    BENCH_TEST("/config/settings", test_settings);
    BENCH_TEST("/config/mistakes", test_mistakes);
    BENCH_TEST("/config/keys", test_keys);
    g_test_add_func("/config/docs", test_docs_list_every_key);
    g_test_add_func("/yaml/slips", test_yaml_slips);
    g_test_add_func("/request/parsed", test_requests);
    g_test_add_func("/request/mistakes", test_request_mistakes);
    BENCH_TEST("/config/deep-and-odd", test_deep_and_odd_files);
    return g_test_run();
}
