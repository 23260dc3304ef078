/* Files that Cadre itself names. Paths that a model names go through base/mounts.h first. */
#pragma once

#include <glib.h>
#include <unistd.h>

/* `g_auto(Fd) fd = open(...)` closes itself. */
typedef int Fd;
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(Fd, close, -1)

gboolean files_make_folder(const char *path, int mode, GError **error);

/* Both replace `path` at once, whole or not at all, and make its folders. A size of -1 means a string. */
gboolean files_write(const char *path, const char *data, gssize size, GError **error);
gboolean files_copy(const char *from, const char *path, GError **error);

/* The same for what cannot be made again. The file keeps its mode, and a power cut leaves the old or the new
 * content, where the two above may leave none. */
gboolean files_save(const char *path, const char *data, gssize size, GError **error);
gboolean files_save_copy(const char *from, const char *path, GError **error);

/* The path of `name` in `folder`, numbered as in a-2.txt where that is taken. The caller owns it. */
char *files_unused_name(const char *folder, const char *name);

gboolean files_write_all(int fd, const char *data, gsize size);

/* The regular files under `folder`, as sorted relative paths that the array owns. Links are neither
 * followed nor listed. A missing folder is empty. */
GPtrArray *files_list(const char *folder);

/* Fails if a link under `folder` leads to something that files_list would leave out unnoticed. */
gboolean files_refuse_links(const char *folder, GError **error);

/* Removes a file or a whole folder, without following links. A missing one is no error. */
gboolean files_remove(const char *path, GError **error);

/* Makes a file, and its name in its folder, survive a power cut. */
gboolean files_sync(const char *path, GError **error);

/* A name for `path` that fits in a Unix socket's address, owned by the caller. It lasts while *folder, which
 * the caller closes, is open. */
char *files_socket_path(const char *path, Fd *folder);

/* The path of the running program, owned by the caller. */
char *files_own_program(void);

/* The size and time of a file too large to hash, as text that the caller owns. */
char *files_identity(const char *path);

/* An absolute path with the links resolved in as much of it as exists, owned by the caller. */
char *files_real_path(const char *path);

/* Whether `path` is `folder` or under it, as both are spelled. */
gboolean files_within(const char *path, const char *folder);
