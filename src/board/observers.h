/* Hearing every task at once, without keeping any of them running. */
#pragma once

#include "board/board.h"

/* Gets what ledger_announce tells, which has its "task". It runs under that ledger's lock, so it must be
 * quick, take no ledger's lock and leave `notice` as it is. */
typedef void Observer(json_t *notice, gpointer data);

void board_observe(Board *board, Observer *observer, gpointer data);

/* No call with `data` is under way once this returns. */
void board_unobserve(Board *board, gpointer data);

void board_tell_observers(Board *board, json_t *notice);

/* The settings in force. They last as long as the board, even after others have replaced them. */
const Config *board_config(Board *board);

/* Puts `config` in force for the steps that begin from now on, and takes it over. One thread at a time. */
void board_reconfigure(Board *board, Config *config);

/* How many tasks are at work now. */
guint board_count_running(Board *board);
