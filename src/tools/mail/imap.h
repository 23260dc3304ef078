/* A read-only IMAP session. libcurl connects and logs in; the commands are Cadre's own, because libcurl's
 * mark a message as read and cannot search for Chinese. */
#pragma once

#include "tools/tool.h"

typedef struct Imap Imap;

/* `call` must outlive the result. A wrong folder's error lists the real ones. */
Imap *imap_open(const ToolCall *call, const char *folder, GError **error);
void imap_close(Imap *imap);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Imap, imap_close)

/* Sends the pieces of one command. The second, fourth and so on are literals, which may hold any text.
 * Returns the untagged responses as [{"line", "literal"?: raw bytes}], owned by the caller. */
json_t *imap_command(Imap *imap, const json_t *pieces, GError **error);

/* The same for a FETCH of the messages with those UIDs: {UID: {"line", "literal"}}. */
json_t *imap_fetch(Imap *imap, const char *uids, const char *section, GError **error);

/* A Tool's is_available: whether config.toml names an IMAP server. */
gboolean mail_can_be_read(const Tool *tool, const Desk *desk);

/* The bytes of a section of the message with an id such as "12" or "Sent/12", owned by the caller. */
GBytes *imap_message(const ToolCall *call, const char *id, const char *section, GError **error);
