/* A task in a temporary workspace, and tool calls on it as the gate makes them. */
#pragma once

#include "base/error.h"
#include "base/files.h"
#include "base/json5.h"
#include "base/schema.h"
#include "tools/registry.h"

typedef struct {
    char *root, *cache;
    Config *config;
    Mounts *mounts;
    Desk desk;
    ToolCall call; /* the latest */
} Bench;

static inline char *bench_path(const Bench *bench, const char *relative)
{
    return g_build_filename(bench->root, relative, NULL);
}

static inline void put(const Bench *bench, const char *relative, const char *content)
{
    g_autofree char *path = bench_path(bench, relative);
    g_assert_true(files_write(path, content, -1, NULL));
}

/* NULL means that the file must not exist. */
static inline void assert_file(const Bench *bench, const char *relative, const char *expected)
{
    g_autofree char *path = bench_path(bench, relative);
    g_autofree char *content = NULL;
    g_file_get_contents(path, &content, NULL, NULL);
    g_assert_cmpstr(content, ==, expected);
}

static inline void bench_set_up(Bench *bench, G_GNUC_UNUSED gconstpointer data)
{
    bench->root = g_dir_make_tmp("cadre-tools-XXXXXX", NULL);
    bench->cache = bench_path(bench, ".cadre");
    bench->config = config_load(bench->root, tool_names(), NULL);
    bench->mounts = mounts_new();
    static const char *const names[] = {"inbox", "outbox", "from/earlier"};
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *folder = bench_path(bench, names[i]);
        files_make_folder(folder, 0777, NULL);
        mounts_add(bench->mounts, names[i], folder, g_str_equal(names[i], "outbox"));
    }
    bench->desk = (Desk){.config = bench->config,
                         .mounts = bench->mounts,
                         .reading = {.cache = bench->cache},
                         .page_tokens = 400};
    bench->call.text = g_string_new(NULL);
    put(bench, "inbox/sales.csv", "city,amount\nOslo,10\n北京,20\nOslo,5\n");
    put(bench, "logs/journal.jsonl", "unseen\n");
}

static inline void bench_tear_down(Bench *bench, G_GNUC_UNUSED gconstpointer data)
{
    g_assert_true(files_remove(bench->root, NULL));
    g_string_free(bench->call.text, TRUE);
    json_decref(bench->call.report);
    g_ptr_array_unref(bench->mounts);
    config_free(bench->config);
    g_free(bench->cache);
    g_free(bench->root);
}

/* Takes over `arguments`. Returns the text, with any error after it; it lasts until the next call. */
static inline const char *call_with(Bench *bench, const char *name, json_t *arguments, ToolStatus expected)
{
    g_autoptr(json_t) owned = arguments;
    const Tool *tool = tool_find(name);
    g_autoptr(json_t) schema = json_loads(tool->schema, 0, NULL);
    g_autoptr(GError) error = NULL;
    g_assert_true(schema && schema_validate(schema, owned, NULL, NULL));
    json_decref(bench->call.report);
    bench->call = (ToolCall){.tool = tool,
                             .desk = &bench->desk,
                             .arguments = owned,
                             .deadline = bench->call.deadline,
                             .text = g_string_truncate(bench->call.text, 0)};
    ToolStatus status = tool->run(&bench->call, &error);
    g_assert_cmpuint(text_tokens(bench->call.text->str), <=, bench->desk.page_tokens);
    g_assert_true(g_utf8_validate(bench->call.text->str, -1, NULL));
    g_assert_cmpint(error != NULL, ==, status == TOOL_FAILED);
    g_string_append(bench->call.text, error ? error->message : "");
    if (status != expected)
        g_error("%s gave status %d: %s", name, status, bench->call.text->str);
    return bench->call.text->str;
}

#define DONE(name, arguments) call_with(bench, name, json5_parse(arguments, NULL, NULL), TOOL_DONE)
#define FAILED(name, arguments) call_with(bench, name, json5_parse(arguments, NULL, NULL), TOOL_FAILED)
#define TEST(name) static void name(Bench *bench, G_GNUC_UNUSED gconstpointer data)
#define BENCH_TEST(path, test) g_test_add(path, Bench, NULL, bench_set_up, test, bench_tear_down)

static inline void assert_has(const char *text, const char *part)
{
    if (!strstr(text, part))
        g_error("\"%s\" is not in: %s", part, text);
}
