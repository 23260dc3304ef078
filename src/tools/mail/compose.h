/* The message that a mail_draft call stands for. Its text can add no header and no recipient. */
#pragma once

#include "tools/mail/message.h"
#include "tools/tool.h"

/* Owns its members. */
typedef struct {
    GMimeMessage *message;
    json_t *recipients; /* bare addresses */
    GString *preview;   /* all that will be sent, with each attachment's size and hash */
} Letter;

/* Clear the letter in either case. */
gboolean letter_compose(Letter *letter, const ToolCall *call, GError **error);
void letter_clear(Letter *letter);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Letter, letter_clear)

/* As it goes over the wire, owned by the caller. */
GBytes *letter_bytes(const Letter *letter);
