/* The mail account of config.toml, and connections to its servers through libcurl. Unless a server is on this
 * machine, the password is only ever sent under TLS. */
#pragma once

#include "tools/tool.h"

#include <curl/curl.h>

/* It must not be moved once it is set up. */
typedef struct {
    CURL *curl;
    const char *url; /* borrowed */
    char reason[CURL_ERROR_SIZE];
} Account;

/* Sets the options for the server under `key`, which is "imap" or "smtp". Clear it in either case. */
gboolean account_set_up(Account *account, const ToolCall *call, const char *key, GError **error);
void account_clear(Account *account);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Account, account_clear)

/* Runs the transfer. The error says what to check. */
gboolean account_perform(Account *account, GError **error);
