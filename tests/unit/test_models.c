/* The client against tests/scenarios/scripted.py. Most cases are data, in model_cases.json5. */
#include "model/models.h"

#include "base/error.h"
#include "base/files.h"
#include "base/http.h"
#include "base/json5.h"
#include "base/secrets.h"

#include <signal.h>

#define KEY "key-0123456789"

typedef struct {
    char *folder;
    GSubprocess *server;
    Config config;
    ModelConfig settings[2];
    Models *models;
} Bench;

static char *read_text(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? text : g_strdup("");
}

static json_t *read_lines(const Bench *bench, const char *name)
{
    g_autofree char *text = read_text(bench->folder, name);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    json_t *values = json_array();
    for (char **line = lines; *line && **line; line++)
        json_array_append_new(values, json_loads(*line, 0, NULL));
    return values;
}

static json_t *read_chats(const Bench *bench)
{
    g_autoptr(json_t) requests = read_lines(bench, "requests.jsonl");
    json_t *chats = json_array();
    json_each (request, requests)
        if (json_text_is(request, "path", "/v1/chat/completions"))
            json_array_append(chats, request);
    return chats;
}

static char *start_server(Bench *bench, const json_t *options)
{
    g_autofree char *program = g_test_build_filename(G_TEST_DIST, "..", "scenarios", "scripted.py", NULL);
    g_autofree char *text = options ? json_to_text(options) : g_strdup("{}");
    bench->server = g_subprocess_new(G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE, NULL,
                                     "/usr/bin/python3", program, "serve", bench->folder, text, NULL);
    g_autoptr(GDataInputStream) output = g_data_input_stream_new(g_subprocess_get_stdout_pipe(bench->server));
    return g_data_input_stream_read_line(output, NULL, NULL, NULL);
}

static void write_model_files(const Bench *bench, const json_t *test)
{
    g_autoptr(json_t) usual = json_pack("{ss}", "a.gguf", "GGUF");
    json_t *files = json_object_get(test, "files");
    const char *name;
    json_t *content;
    json_object_foreach (files ? files : usual, name, content) {
        g_autofree char *path = g_build_filename(bench->config.workspace, "models", name, NULL);
        g_assert_true(files_write(path, json_string_value(content), -1, NULL));
    }
}

/* "lan" has a key; "spare" is the same server without one. The workspace's path is too long for a socket. */
static void bench_open(Bench *bench, const json_t *test)
{
    static char *spare[] = {"spare", NULL};
    bench->folder = g_dir_make_tmp("cadre-XXXXXX", NULL);
    char *url = start_server(bench, json_object_get(test, "server"));
    const char *cloud = json_text(test, "cloud");
    for (gsize i = 0; i < G_N_ELEMENTS(bench->settings); i++) {
        char *name = i ? "spare" : "lan";
        bench->settings[i] = (ModelConfig){.name = name,
                                           .base_url = url,
                                           .api_key = i ? NULL : KEY,
                                           .fallbacks = spare + (i || !json_flag(test, "fallback")),
                                           .cloud = g_strcmp0(cloud, name) ? SETTING_AUTO : SETTING_ON};
    }
    bench->config = (Config){
        .workspace = g_strdup_printf("%s/%0200d", bench->folder, 0),
        .engine = {.server_path = g_build_filename(bench->folder, "llama-server", NULL),
                   .context_length = 4096,
                   .gpu_layers = 7,
                   .threads = 3},
        .models = g_ptr_array_new(),
        .cloud_enabled = json_flag(test, "cloud_enabled"),
    };
    g_ptr_array_add(bench->config.models, &bench->settings[0]);
    g_ptr_array_add(bench->config.models, &bench->settings[1]);
    write_model_files(bench, test);
    bench->models = models_new(&bench->config);
}

static void bench_close(Bench *bench)
{
    g_clear_pointer(&bench->models, models_free);
    g_subprocess_force_exit(bench->server);
    g_subprocess_wait(bench->server, NULL, NULL);
    g_object_unref(bench->server);
    g_assert_true(files_remove(bench->folder, NULL));
    g_ptr_array_unref(bench->config.models);
    g_free(bench->settings[0].base_url);
    g_free(bench->config.engine.server_path);
    g_free(bench->config.workspace);
    g_free(bench->folder);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Bench, bench_close)

/* Objects may have more members than expected, null means absent, and "~text" means "holds text". */
static gboolean matches(json_t *expected, const json_t *actual)
{
    const char *text = json_string_value(expected);
    if (json_is_null(expected))
        return !actual;
    if (text && *text == '~')
        return json_is_string(actual) && strstr(json_string_value(actual), text + 1);
    if (!json_is_object(expected) && !json_is_array(expected))
        return json_equal(expected, actual);
    gboolean all = actual && json_array_size(expected) == json_array_size(actual);
    const char *key;
    json_t *member;
    json_object_foreach (expected, key, member)
        all &= matches(member, json_object_get(actual, key));
    json_each (item, expected)
        all &= matches(item, json_array_get(actual, item_index));
    return all;
}

static json_t *ask(const Bench *bench, const json_t *test, GError **error)
{
    g_autoptr(json_t) greeting = json5_parse("[{role: 'user', content: 'hi'}]", NULL, NULL);
    g_autoptr(json_t) tools =
        json5_parse("[{name: 'read', description: 'Reads.', parameters: {type: 'object', "
                    "properties: {path: {type: 'string'}, line: {type: 'integer'}}, "
                    "required: ['path']}}]",
                    NULL, NULL);
    const json_t *messages = json_object_get(test, "messages");
    const json_t *schema = json_object_get(test, "schema");
    Route route = {.model = json_flag(test, "engine") ? ENGINE_MODEL : "lan",
                   .is_private = json_flag(test, "private")};
    Chat chat = {.messages = messages ? messages : greeting,
                 .tools = schema ? NULL : tools,
                 .schema = schema,
                 .max_tokens = 100,
                 .time_limit_ms = json_int(test, "time_limit_ms")};
    return models_chat(bench->models, &route, &chat, error);
}

static void run_case(gconstpointer data)
{
    static const char *const codes[] = {"failed", "input", "cancelled", "timeout", "overflow"};
    const json_t *test = data;
    g_auto(Bench) bench = {0};
    bench_open(&bench, test);
    g_setenv("CADRE_SILENCE_TIMEOUT", json_text_or_empty(test, "silence"), TRUE);
    g_setenv("CADRE_FIRST_TOKEN_TIMEOUT", json_text_or_empty(test, "first_token"), TRUE);
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) outcome = json_pack("{so*}", "reply", ask(&bench, test, &error));
    if (error)
        json_object_set_new(outcome, codes[error->code], json_string(error->message));
    ModelTraits traits;
    if (!error && models_traits(bench.models, &(Route){.model = "lan"}, &traits, NULL))
        json_object_set_new(outcome, "traits", json_pack("[ib]", (int)traits.window, traits.small));
    json_object_set_new(outcome, "sent", read_chats(&bench));
    json_object_set_new(outcome, "launches", read_lines(&bench, "launches.jsonl"));
    g_autofree char *text = json_to_text(outcome);
    if (!matches(json_object_get(test, "expect"), outcome))
        g_test_fail_printf("%s", text);
}

static void assert_answers(const Bench *bench, const json_t *test, const char *content)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) reply = ask(bench, test, &error);
    g_assert_no_error(error);
    g_assert_cmpstr(json_text(reply, "content"), ==, content);
}

static void test_engine_life(void)
{
    g_autoptr(json_t) test =
        json5_parse("{engine: true, server: {llama: true, script: ['a', 'b']}}", NULL, NULL);
    g_auto(Bench) bench = {0};
    bench_open(&bench, test);
    assert_answers(&bench, test, "a");
    g_autoptr(json_t) before = read_lines(&bench, "launches.jsonl");
    const json_t *first = json_array_get(before, 0);
    g_autofree char *arguments = json_join(json_object_get(first, "arguments"), " ");
    g_assert_true(strstr(arguments, "-c 4096") && strstr(arguments, "-ngl 7 -t 3"));
    g_assert_null(json_text(json_object_get(first, "environment"), "LLAMA_ARG_TOOLS"));
    g_assert_cmpint(json_int(first, "group"), !=, getpgrp());
    g_assert_cmpint(kill((pid_t)json_int(first, "pid"), SIGKILL), ==, 0);
    assert_answers(&bench, test, "b");
    g_clear_pointer(&bench.models, models_free);
    g_autoptr(json_t) after = read_lines(&bench, "launches.jsonl");
    g_assert_cmpuint(json_array_size(after), ==, 2);
    g_assert_cmpint(kill((pid_t)json_int(json_array_get(after, 1), "pid"), 0), ==, -1);
}

static void cancel_on_progress(G_GNUC_UNUSED gsize read, G_GNUC_UNUSED gsize written, gpointer cancel)
{
    g_cancellable_cancel(cancel);
}

static void test_cancel(void)
{
    g_autoptr(json_t) test = json5_parse("{server: {script: [{content: 'ab', drop: true, stall: true}]}, "
                                         "messages: [{role: 'user', content: 'hi'}]}",
                                         NULL, NULL);
    g_auto(Bench) bench = {0};
    bench_open(&bench, test);
    g_autoptr(GCancellable) cancel = g_cancellable_new();
    g_autoptr(GError) error = NULL;
    Chat chat = {.messages = json_object_get(test, "messages"),
                 .progress = cancel_on_progress,
                 .progress_data = cancel};
    g_assert_null(models_chat(bench.models, &(Route){.model = "lan", .cancel = cancel}, &chat, &error));
    g_assert_error(error, CADRE_ERROR, CADRE_ERROR_CANCELLED);
}

static void test_silent_truncation(void)
{
    g_autoptr(json_t) test = json5_parse(
        "{server: {script: [{content: 'a', usage: {prompt_tokens: 1100}}]}, expect: {input: '~only 1100'}}",
        NULL, NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < 3000; i++)
        g_string_append(text, "the ");
    json_object_set_new(test, "messages", json_pack("[{ss ss}]", "role", "user", "content", text->str));
    run_case(test);
}

/* Only parses: nothing is contacted. */
static void test_local_addresses(void)
{
    static const char *const local[] = {"http://localhost:1/v1", "http://127.0.0.1", "http://[::1]:8/",
                                        "http://192.168.1.2",    "http://10.0.0.1",  "http://[fd00::1]"};
    static const char *const cloud[] = {"https://models.example", "http://192.0.2.1", "nonsense",
                                        "http://127.0.0.1.example", "http://localhost@models.example"};
    for (gsize i = 0; i < G_N_ELEMENTS(local); i++)
        g_assert_true(http_is_local(local[i]));
    for (gsize i = 0; i < G_N_ELEMENTS(cloud); i++)
        g_assert_false(http_is_local(cloud[i]));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    secrets_add("LAN_KEY", KEY);
    g_setenv("LLAMA_ARG_TOOLS", "all", TRUE);
    g_setenv("http_proxy", "unusable://", TRUE);
    g_unsetenv("no_proxy");
    g_autofree char *text = read_text(g_test_get_dir(G_TEST_DIST), "model_cases.json5");
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) cases = json5_parse(text, NULL, &error);
    g_assert_no_error(error);
    const char *name;
    json_t *test;
    json_object_foreach (cases, name, test) {
        g_autofree char *path = g_strconcat("/models/", name, NULL);
        g_test_add_data_func(path, test, run_case);
    }
    g_test_add_func("/models/engine_life", test_engine_life);
    g_test_add_func("/models/cancel", test_cancel);
    g_test_add_func("/models/silent_truncation", test_silent_truncation);
    g_test_add_func("/models/local_addresses", test_local_addresses);
    return g_test_run();
}
