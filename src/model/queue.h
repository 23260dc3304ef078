/* A first-come, first-served line for a budget of seats and tokens. Safe from any thread. */
#pragma once

#include <gio/gio.h>

typedef struct Queue Queue;

typedef struct {
    guint seats;
    gsize tokens;
} Capacity;

/* With one seat, a queue is a lock whose waiters can be cancelled. */
#define ONE_AT_A_TIME ((Capacity){.seats = 1})

Queue *queue_new(Capacity capacity);
void queue_free(Queue *queue);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Queue, queue_free)
void queue_resize(Queue *queue, Capacity capacity);

/* A place in the budget, held until it is freed. */
typedef struct Seat Seat;
void seat_free(Seat *seat);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Seat, seat_free)

/* Waits until `tokens` fit. One who needs more than the whole budget goes in alone. */
Seat *queue_enter(Queue *queue, gsize tokens, GCancellable *cancel, GError **error);

guint queue_seats(Queue *queue);
guint queue_waiting(Queue *queue);
