/* What came from a web server or in a mail, as text. The caller owns each result. */
#pragma once

#include "tools/tool.h"

/* `type` is a Content-Type and `url` is where the bytes are from; either may be NULL. HTML loses its menus,
 * and its links are listed at the end. Other formats go to the document readers. */
char *page_text(const Desk *desk, const GString *bytes, const char *type, const char *url, GError **error);

/* A snippet of HTML without its tags and entities. */
char *page_strip_tags(const char *html);
