/* Messages, and who owes what to whom. board/org/project.h describes a message. */
#pragma once

#include "board/org/project.h"

enum {
    LONGEST_MESSAGE = 1000 /* tokens, from a member */
};

/* The kinds that members and people may choose, as JSON. */
#define MAIL_KINDS "[\"request\",\"reply\",\"delivery\",\"accept\",\"reject\",\"status\",\"ack\"]"

/* Owned by the caller. */
json_t *mail_new(const char *from, const char *to, const char *kind, const char *content);

gboolean message_is(const json_t *message, const char *kind);
gboolean message_wakes(const json_t *message);
gboolean message_delivers(const json_t *message);

/* Whether it asks for work: a request, or a rejection. */
gboolean message_asks(const json_t *message);

/* Whether `answer`, or one of `sent`, is the reply or the verdict that `message` waits for. */
gboolean message_settles(const json_t *answer, const json_t *message);
gboolean mail_settles(const json_t *sent, const json_t *message);

/* The kind that a tag such as [STATUS] at the start of `content` stands for, or NULL. */
const char *mail_tagged_kind(const char *content);

/* Sets a message's "read" or "open", and keeps the lists below, which so cost no more as the project grows.
 */
void mail_set(Project *project, json_t *message, const char *flag, gboolean value);

/* The messages to a member that are unread, or that it has yet to answer. The caller owns the arrays. */
json_t *mail_unread(const Project *project, const char *to);
json_t *mail_open(const Project *project, const char *to);

/* The first in `messages` from that sender, or from any if it is NULL, that `test` holds for, borrowed; else
 * NULL. */
const json_t *mail_first(const json_t *messages, const char *from, gboolean (*test)(const json_t *message));

/* An event that posts `mail`, which it takes over. Owned by the caller. */
json_t *mail_event(json_t *mail);

/* A message with its members' names as they are written. Owned by the caller. */
json_t *message_view(const Project *project, const json_t *message);
