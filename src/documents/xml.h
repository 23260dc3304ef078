/* Looking into libxml2's trees by local names, which spares knowing each producer's namespaces. All accept
 * NULL and borrow from the node. */
#pragma once

#include <glib.h>
#include <libxml/tree.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(xmlDoc, xmlFreeDoc)

/* Whether it is an element with one of `names`, which are parted by spaces. */
gboolean xml_is(const xmlNode *node, const char *names);

const xmlNode *xml_child(const xmlNode *node, const char *name);

/* "" where it is missing. "r:id" asks for the `id` that has a namespace. */
const char *xml_attribute(const xmlNode *node, const char *name);

/* Digits, or `otherwise` where it is missing. */
guint xml_number(const xmlNode *node, const char *name, guint otherwise);

/* The text of an element that holds nothing else, or "". */
const char *xml_text(const xmlNode *node);

/* Escaped for an element or an attribute, without the characters that XML cannot hold. */
void xml_append_escaped(GString *out, const char *text);
