/* Files that are gathered first and written together, so that an import which cannot be finished has written
 * nothing, and no file of the user's is lost. A Parcel owns copies of all that it is given. */
#pragma once

#include "base/json.h"

typedef struct Parcel Parcel;

Parcel *parcel_new(void);
void parcel_free(Parcel *parcel);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Parcel, parcel_free)

/* Paths are relative. The first file that is given for a path stays. */
void parcel_add_text(Parcel *parcel, const char *path, const char *text);
gboolean parcel_add_file(Parcel *parcel, const char *path, const char *source, GError **error);

/* All the regular files under `source`, but no hidden ones, which is where keys are kept. */
gboolean parcel_add_folder(Parcel *parcel, const char *path, const char *source, GError **error);

/* Replaces each secret that base/secrets.h knows in the text files, once `look` has seen each, and names
 * those files in `changed`. */
void parcel_mask(Parcel *parcel, void (*look)(const char *text), json_t *changed);

/* Where another file is in the way, it is an error unless `replaces`, and that file is then kept as
 * NAME.old. The paths are added to `written`, which may be NULL. */
gboolean parcel_unpack(const Parcel *parcel, const char *folder, gboolean replaces, json_t *written,
                       GError **error);
