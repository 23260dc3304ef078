/* The XML parts of an Office zip. They are unpacked into memory, within a limit, and parsed a piece at a
 * time. No entity is expanded and nothing is fetched. */
#pragma once

#include "documents/source.h"
#include "documents/xml.h"

typedef struct Package Package;

/* It borrows `source`. */
Package *package_open(const Source *source, GError **error);
void package_free(Package *package);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Package, package_free)

/* The part that `part` points to by an id, or by a type such as "styles"; "" is the package itself. NULL
 * where there is none. Borrowed from the package. */
const char *package_target(Package *package, const char *part, const char *id_or_type);

/* `element` lasts for the call. */
typedef gboolean (*ElementFunc)(const xmlNode *element, gpointer data, GError **error);

/* Visits the outermost elements with one of `names`. A part that is NULL or missing is damage. */
gboolean package_each(Package *package, const char *part, const char *names, ElementFunc visit, gpointer data,
                      GError **error);
