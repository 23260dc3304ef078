/* What a worker has to work with, which all its leases borrow. */
#pragma once

#include "board/remote/broker.h"
#include "board/remote/worker/worker.h"
#include "model/models.h"

/* Owns all but the first two members. */
typedef struct {
    const Config *config;
    const Console *console;
    Models *models;
    char *folder;   /* .cadre/worker */
    int claim;      /* the lock on that */
    Broker *broker; /* NULL until it has been reached, like `entry` */
    json_t *entry;  /* in the roster */
    int is_leaving; /* atomic */
} Bench;

/* Fails where another worker has the folder. It must be cleared either way. */
gboolean bench_set_up(Bench *bench, const Config *config, const Console *console, GError **error);
void bench_clear(Bench *bench);

/* Its entry for board/remote/roster.h, owned by the caller. It needs the broker. */
json_t *bench_describe(const Bench *bench);

/* Removes the files that no step has used for a week. No lease may be under way. */
void bench_tidy(const Bench *bench);
