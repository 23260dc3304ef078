#include "tools/mail/seen.h"

#include "tools/outside.h"

gboolean mail_was_seen(const json_t *events)
{
    json_each (event, events)
        if (json_flag(event, AFTER_MAIL) || json_text_is(event, "tool", mail_list_tool.name) ||
            json_text_is(event, "tool", mail_read_tool.name))
            return TRUE;
    return FALSE;
}
