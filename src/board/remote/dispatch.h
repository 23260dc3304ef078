/* A step's use of models and tools, wherever those are. With no [queue], each of these is the plain local
 * call. With one, a worker that fits does it, unless the work is private and no worker may have that. */
#pragma once

#include "board/job.h"

/* As turn_run, models_traits and models_chat. */
gboolean dispatch_turn(Job *job, const Turn *turn, json_t **report, GError **error);
gboolean dispatch_traits(Job *job, const Route *route, ModelTraits *traits, GError **error);

/* Only the chat's messages, max_tokens and progress are used. */
json_t *dispatch_chat(Job *job, const Route *route, const Chat *chat, GError **error);

/* Has the job's port find the workers' tools, and pass on to them the calls that are theirs. */
void dispatch_connect(Job *job);
