/* The folders that a step can see, each under a name such as "inbox" or "from/task-001". A path that a
 * model gives is only ever opened after mounts_resolve has confined it. */
#pragma once

#include <glib.h>

typedef struct {
    char *name;
    char *folder; /* absolute */
    gboolean writable;
    gboolean is_aside;    /* it can be read by name, but is not the task's material and is in no listing */
    gboolean is_searched; /* by memory/search.h */
    const char *draft;    /* borrowed; where set, writes go there and reads still see `folder` */
} Mount;

/* An array of Mount *, which it owns. */
typedef GPtrArray Mounts;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Mounts, g_ptr_array_unref)

Mounts *mounts_new(void);
void mounts_add(Mounts *mounts, const char *name, const char *folder, gboolean writable);
void mounts_add_aside(Mounts *mounts, const char *name, const char *folder, gboolean is_searched);

typedef enum {
    ACCESS_READ,  /* the file or folder must exist */
    ACCESS_WRITE, /* it need not, and the mount must be writable */
} Access;

/* The real path of "inbox/a.csv", owned by the caller. Refuses whatever leaves its mount, by "..", an
 * absolute path or a link, and anything but a regular file or a folder. The error is for the model. */
char *mounts_resolve(const Mounts *mounts, const char *path, Access access, GError **error);

/* The same, but returns the path as it should be spelled. Where there is one reading, "./inbox/a.csv" and
 * "a.csv" both mean "inbox/a.csv", and a bare name to write is in the writable one. */
char *mounts_name(const Mounts *mounts, const char *path, Access access, GError **error);

/* Every file that is not aside, as a mounted path, sorted within its mount. The array owns the strings. */
GPtrArray *mounts_list(const Mounts *mounts);
