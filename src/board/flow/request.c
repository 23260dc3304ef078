/* The "workflow" request: one instance for each input. */
#include "board/flow/instance.h"

#include "base/error.h"
#include "board/board_private.h"
#include "board/task_view.h"

enum {
    AT_ONCE = 64, /* instances, each with its journal open */
    TICK_MICROSECONDS = 100000,
};

typedef struct {
    Board *board;
    const Flow *flow;
    const json_t *request;
    json_t *instances; /* an object for each input, which only its own thread fills */
    GAsyncQueue *ended;
    int is_stopped; /* atomic */
} Batch;

static gboolean start_one(const Batch *batch, gsize index, GError **error)
{
    const json_t *request = batch->request;
    g_autofree char *key =
        json_flag(request, "fresh") ? g_strdup_printf("%s/%zu", json_text(request, "id"), index) : NULL;
    Trigger trigger = {json_array_get(json_object_get(request, "inputs"), index),
                       json_text_or_empty(request, "by"), key, json_object_get(request, "files")};
    gboolean is_new = FALSE;
    g_autofree char *name = instance_start(batch->board, batch->flow, &trigger, &is_new, error);
    json_object_update_new(json_array_get(batch->instances, index),
                           json_pack("{ss* sb}", "task", name, "is_new", is_new));
    return name != NULL;
}

static gboolean keeps_waiting(G_GNUC_UNUSED const json_t *notice, gpointer batch)
{
    return !g_atomic_int_get(&((Batch *)batch)->is_stopped);
}

static gboolean see_through(Batch *batch, json_t *instance, GError **error)
{
    g_autoptr(json_t) run = json_pack("{s[O]}", "tasks", json_object_get(instance, "task"));
    g_autoptr(json_t) answer = request_run(batch->board, run, &(Listener){keeps_waiting, batch}, error);
    const json_t *view = json_array_get(json_object_get(answer, "tasks"), 0);
    json_set_text(instance, "status", json_text(view, "status"));
    json_set_text(instance, "reason", json_text(view, "reason"));
    return answer != NULL;
}

/* One bad input does not keep the others from running. */
static void run_one(gpointer number, gpointer data)
{
    Batch *batch = data;
    gsize index = GPOINTER_TO_SIZE(number) - 1;
    json_t *instance = json_array_get(batch->instances, index);
    g_autoptr(GError) error = NULL;
    if (keeps_waiting(NULL, batch) &&
        !(start_one(batch, index, &error) && see_through(batch, instance, &error))) {
        json_set_text(instance, "status", STATUS_FAILED);
        json_set_text(instance, "reason", error->message);
    }
    g_async_queue_push(batch->ended, number);
}

static gboolean run_all(Batch *batch, const Listener *listener, GError **error)
{
    g_autoptr(GAsyncQueue) ended = batch->ended = g_async_queue_new();
    GThreadPool *pool = g_thread_pool_new(run_one, batch, AT_ONCE, FALSE, NULL);
    gsize left = json_array_size(batch->instances);
    for (gsize number = 1; number <= left; number++)
        g_thread_pool_push(pool, GSIZE_TO_POINTER(number), NULL);
    while (left && listener_hear(listener, NULL, error))
        left -= g_async_queue_timeout_pop(ended, TICK_MICROSECONDS) != NULL;
    g_atomic_int_set(&batch->is_stopped, TRUE);
    g_thread_pool_free(pool, TRUE, TRUE);
    return left == 0;
}

json_t *request_workflow(Board *board, const json_t *request, const Listener *listener, GError **error)
{
    const Flow *flow = flow_load(board->config, json_text_or_empty(request, "path"), NULL, error);
    g_autoptr(json_t) instances = json_array();
    json_each (input, json_object_get(request, "inputs"))
        json_array_append_new(instances, json_object());
    Batch batch = {board, flow, request, .instances = instances};
    if (!flow ||
        !(json_flag(request, "wait") ? run_all(&batch, listener, error) : start_one(&batch, 0, error)))
        return NULL;
    return json_pack("{sO}", "instances", instances);
}
