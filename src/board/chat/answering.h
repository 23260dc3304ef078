/* One question and its whole answer, for a client that keeps the history itself. It is a conversation of its
 * own, which ends once the role and its workers have nothing more to say. */
#pragma once

#include "board/board.h"

typedef struct Answering Answering;

/* `request` is that of "converse", with the "text" to say. With `wants_words`, the answer comes as the model
 * writes it, and so includes what the model says on the way to a tool. */
Answering *answering_begin(Board *board, const json_t *request, gboolean wants_words, GError **error);

/* Stops a reply that is under way. Its workers go on. */
void answering_free(Answering *answering);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Answering, answering_free)

/* Waits briefly, and appends what is new. Returns FALSE with the last of it, or with an error. */
gboolean answering_next(Answering *answering, GString *text, GError **error);

/* The conversation's name, and {"prompt", "generated"} for it and its workers. Borrowed. */
const char *answering_thread(const Answering *answering);
const json_t *answering_usage(const Answering *answering);
