#include "model/queue.h"

#include "base/error.h"

struct Queue {
    GMutex lock;
    GCond changed;
    GQueue waiting; /* Seat * */
    Capacity capacity;
    Capacity used;
};

struct Seat {
    Queue *queue;
    gsize tokens;
};

Queue *queue_new(Capacity capacity)
{
    Queue *queue = g_new0(Queue, 1);
    g_mutex_init(&queue->lock);
    g_cond_init(&queue->changed);
    queue->capacity = capacity;
    return queue;
}

void queue_free(Queue *queue)
{
    g_mutex_clear(&queue->lock);
    g_cond_clear(&queue->changed);
    g_free(queue);
}

void queue_resize(Queue *queue, Capacity capacity)
{
    g_mutex_lock(&queue->lock);
    queue->capacity = capacity;
    g_cond_broadcast(&queue->changed);
    g_mutex_unlock(&queue->lock);
}

guint queue_seats(Queue *queue)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&queue->lock);
    return queue->capacity.seats;
}

guint queue_waiting(Queue *queue)
{
    g_mutex_lock(&queue->lock);
    guint waiting = queue->waiting.length;
    g_mutex_unlock(&queue->lock);
    return waiting;
}

static void wake_all(G_GNUC_UNUSED GCancellable *cancel, Queue *queue)
{
    g_mutex_lock(&queue->lock);
    g_cond_broadcast(&queue->changed);
    g_mutex_unlock(&queue->lock);
}

static gboolean may_enter(Queue *queue, const Seat *seat)
{
    gboolean fits = queue->used.seats < queue->capacity.seats &&
                    queue->used.tokens + seat->tokens <= queue->capacity.tokens;
    return g_queue_peek_head(&queue->waiting) == seat && (fits || !queue->used.seats);
}

static gboolean wait_for_turn(Queue *queue, Seat *seat, GCancellable *cancel, GError **error)
{
    g_mutex_lock(&queue->lock);
    g_queue_push_tail(&queue->waiting, seat);
    gboolean entered;
    while ((entered = not_cancelled(cancel, error)) && !may_enter(queue, seat))
        g_cond_wait(&queue->changed, &queue->lock);
    g_queue_remove(&queue->waiting, seat);
    if (entered) {
        queue->used.seats++;
        queue->used.tokens += seat->tokens;
    }
    g_cond_broadcast(&queue->changed);
    g_mutex_unlock(&queue->lock);
    return entered;
}

Seat *queue_enter(Queue *queue, gsize tokens, GCancellable *cancel, GError **error)
{
    g_autofree Seat *seat = g_new(Seat, 1);
    *seat = (Seat){queue, tokens};
    gulong handler = cancel ? g_cancellable_connect(cancel, G_CALLBACK(wake_all), queue, NULL) : 0;
    gboolean entered = wait_for_turn(queue, seat, cancel, error);
    g_cancellable_disconnect(cancel, handler);
    return entered ? g_steal_pointer(&seat) : NULL;
}

void seat_free(Seat *seat)
{
    Queue *queue = seat->queue;
    g_mutex_lock(&queue->lock);
    queue->used.seats--;
    queue->used.tokens -= seat->tokens;
    g_cond_broadcast(&queue->changed);
    g_mutex_unlock(&queue->lock);
    g_free(seat);
}
