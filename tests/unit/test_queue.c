#include "model/queue.h"

#include "base/error.h"

typedef struct {
    Queue *queue;
    gsize tokens;
    GCancellable *cancel;
    GThread *thread;
} Waiter;

static gpointer enter(gpointer data)
{
    Waiter *waiter = data;
    return queue_enter(waiter->queue, waiter->tokens, waiter->cancel, NULL);
}

/* Returns only if the waiter is held back. */
static void start_waiting(Waiter *waiter)
{
    guint before = queue_waiting(waiter->queue);
    waiter->thread = g_thread_new("waiter", enter, waiter);
    while (queue_waiting(waiter->queue) == before)
        g_thread_yield();
}

static void test_small_requests_do_not_overtake(void)
{
    g_autoptr(Queue) queue = queue_new((Capacity){4, 100});
    Seat *first = queue_enter(queue, 60, NULL, NULL);
    Waiter large = {.queue = queue, .tokens = 95};
    Waiter small = {.queue = queue, .tokens = 10};
    start_waiting(&large);
    start_waiting(&small);
    seat_free(first);
    Seat *second = g_thread_join(large.thread);
    g_assert_cmpuint(queue_waiting(queue), ==, 1);
    seat_free(second);
    seat_free(g_thread_join(small.thread));
}

static void test_cancelling_lets_the_next_in(void)
{
    g_autoptr(Queue) queue = queue_new((Capacity){4, 100});
    g_autoptr(GCancellable) cancel = g_cancellable_new();
    g_autoptr(Seat) first = queue_enter(queue, 60, NULL, NULL);
    g_assert_nonnull(first);
    Waiter large = {.queue = queue, .tokens = 95, .cancel = cancel};
    Waiter small = {.queue = queue, .tokens = 10};
    start_waiting(&large);
    start_waiting(&small);
    g_cancellable_cancel(cancel);
    g_assert_null(g_thread_join(large.thread));
    seat_free(g_thread_join(small.thread));
}

static void test_oversized_request_goes_alone(void)
{
    g_autoptr(Queue) queue = queue_new((Capacity){4, 100});
    Seat *first = queue_enter(queue, 500, NULL, NULL);
    Waiter next = {.queue = queue, .tokens = 1};
    start_waiting(&next);
    g_assert_cmpuint(queue_waiting(queue), ==, 1);
    seat_free(first);
    seat_free(g_thread_join(next.thread));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/queue/order", test_small_requests_do_not_overtake);
    g_test_add_func("/queue/cancel", test_cancelling_lets_the_next_in);
    g_test_add_func("/queue/oversized", test_oversized_request_goes_alone);
    return g_test_run();
}
