#include "board/org/mail.h"

json_t *mail_new(const char *from, const char *to, const char *kind, const char *content)
{
    json_t *message = json_pack("{ss ss ss}", "from", from, "to", to, "kind", kind);
    json_set_text(message, "content", content);
    return message;
}

gboolean message_is(const json_t *message, const char *kind)
{
    return json_text_is(message, "kind", kind);
}

gboolean message_wakes(const json_t *message)
{
    return !message_is(message, MAIL_STATUS) && !message_is(message, MAIL_ACK) &&
           !message_is(message, MAIL_ACCEPT);
}

gboolean message_asks(const json_t *message)
{
    return message_is(message, MAIL_REQUEST) || message_is(message, MAIL_REJECT);
}

gboolean message_delivers(const json_t *message)
{
    return message_is(message, MAIL_DELIVERY);
}

gboolean message_settles(const json_t *answer, const json_t *message)
{
    if (!json_text_is(answer, "from", json_text(message, "to")) ||
        !json_text_is(answer, "to", json_text(message, "from")))
        return FALSE;
    if (message_delivers(message))
        return message_is(answer, MAIL_ACCEPT) || message_is(answer, MAIL_REJECT);
    return message_is(answer, MAIL_REPLY) || message_delivers(answer);
}

gboolean mail_settles(const json_t *sent, const json_t *message)
{
    json_each (answer, sent)
        if (message_settles(answer, message))
            return TRUE;
    return FALSE;
}

const char *mail_tagged_kind(const char *content)
{
    static const struct {
        const char *tag, *kind;
    } tags[] = {{"[STATUS]", MAIL_STATUS},
                {"[ACK]", MAIL_ACK},
                {"[DELIVER]", MAIL_DELIVERY},
                {"[ACCEPT]", MAIL_ACCEPT},
                {"[REJECT]", MAIL_REJECT}};
    content += strspn(content, " \t\n");
    for (gsize i = 0; i < G_N_ELEMENTS(tags); i++)
        if (g_ascii_strncasecmp(content, tags[i].tag, strlen(tags[i].tag)) == 0)
            return tags[i].kind;
    return NULL;
}

static int compare_ids(gconstpointer a, gconstpointer b)
{
    return (json_int(a, "id") > json_int(b, "id")) - (json_int(a, "id") < json_int(b, "id"));
}

void mail_set(Project *project, json_t *message, const char *flag, gboolean value)
{
    if (!message)
        return;
    json_object_set_new(message, flag, json_boolean(value));
    g_autofree char *key = g_strjoin(" ", flag, json_text(message, "to"), NULL);
    if (!g_hash_table_contains(project->pending, key))
        g_hash_table_insert(project->pending, g_strdup(key), g_tree_new(compare_ids));
    GTree *pending = g_hash_table_lookup(project->pending, key);
    if (value == g_str_equal(flag, "open"))
        g_tree_insert(pending, message, NULL);
    else
        g_tree_remove(pending, message);
}

static json_t *mail_pending(const Project *project, const char *to, const char *flag)
{
    g_autofree char *key = g_strjoin(" ", flag, to, NULL);
    GTree *pending = g_hash_table_lookup(project->pending, key);
    json_t *found = json_array();
    for (GTreeNode *node = pending ? g_tree_node_first(pending) : NULL; node; node = g_tree_node_next(node))
        json_array_append(found, g_tree_node_key(node));
    return found;
}

json_t *mail_unread(const Project *project, const char *to)
{
    return mail_pending(project, to, "read");
}

json_t *mail_open(const Project *project, const char *to)
{
    return mail_pending(project, to, "open");
}

const json_t *mail_first(const json_t *messages, const char *from, gboolean (*test)(const json_t *message))
{
    json_each (message, messages)
        if ((!from || json_text_is(message, "from", from)) && test(message))
            return message;
    return NULL;
}

json_t *mail_event(json_t *mail)
{
    return json_pack("{ss so}", "type", "posted", "mail", mail);
}

json_t *message_view(const Project *project, const json_t *message)
{
    static const char *const members[] = {"id",    "time", "from", "to",   "by",    "kind", "content",
                                          "files", "read", "open", "step", "cause", "hops"};
    json_t *shown = json_object();
    for (gsize i = 0; i < G_N_ELEMENTS(members); i++)
        json_object_set(shown, members[i], json_object_get(message, members[i]));
    for (const char *const *party = (const char *[]){"from", "to", "by", NULL}; *party; party++)
        json_set_text(shown, *party, project_name(project, json_text(message, *party)));
    return shown;
}
