/* Counts the writes under FAULT_FOLDER, and makes number FAULT_AT go wrong in the way that FAULT names:
 *
 *   before, after   the process is killed there. Before an even number, half of the line is written
 *   hiccup          it fails for lack of space
 *   full            so does every later one. Only this kind counts writes to other files than journals
 *   switched        all fail while the file FAULT_SWITCH exists, whatever their number
 *
 * FAULT_COUNT is a file that grows by a byte for each, so the count goes on from one command to the next.
 * FAULT_SYNCS gets the inode and the size of each file that is synced. */
#include "shim.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *fault, *folder;
static long fault_at;
static int count, syncs;

__attribute__((constructor)) static void set_up(void)
{
    unsetenv("LD_PRELOAD");
    fault = getenv("FAULT");
    if (!fault)
        return;
    folder = getenv("FAULT_FOLDER");
    fault_at = atol(getenv("FAULT_AT"));
    count = open(getenv("FAULT_COUNT"), O_WRONLY | O_APPEND | O_CLOEXEC);
    syncs = open(getenv("FAULT_SYNCS"), O_WRONLY | O_APPEND | O_CLOEXEC);
}

static bool is(const char *kind)
{
    return strcmp(fault, kind) == 0;
}

static bool strikes_path(const char *path)
{
    static long taken;
    if (strncmp(path, folder, strlen(folder)) != 0)
        return false;
    if (is("switched"))
        return access(getenv("FAULT_SWITCH"), F_OK) == 0;
    if (!is("full") && !strstr(path, "/journal.jsonl"))
        return false;
    long none = 0;
    struct stat status;
    fstat(count, &status);
    __atomic_compare_exchange_n(&taken, &none, status.st_size, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    long number = __atomic_add_fetch(&taken, 1, __ATOMIC_RELAXED);
    NEXT(write)(count, ".", 1);
    return fault_at && (is("full") ? number >= fault_at : number == fault_at);
}

static bool strikes(int fd)
{
    char link[32], path[PATH_MAX] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    return fault && readlink(link, path, sizeof path - 1) > 0 && strikes_path(path);
}

static int no_space(void)
{
    errno = ENOSPC;
    return -1;
}

ssize_t write(int fd, const void *data, size_t size)
{
    if (!strikes(fd))
        return NEXT(write)(fd, data, size);
    if (is("after") || (is("before") && fault_at % 2 == 0))
        NEXT(write)(fd, data, is("after") ? size : size / 2);
    if (is("before") || is("after"))
        kill(getpid(), SIGKILL);
    return no_space();
}

ssize_t pwrite64(int fd, const void *data, size_t size, off64_t offset)
{
    return strikes(fd) ? no_space() : NEXT(pwrite64)(fd, data, size, offset);
}

ssize_t sendfile64(int to, int from, off64_t *offset, size_t size)
{
    return strikes(to) ? no_space() : NEXT(sendfile64)(to, from, offset, size);
}

int mkdir(const char *path, mode_t mode)
{
    return fault && access(path, F_OK) && strikes_path(path) ? no_space() : NEXT(mkdir)(path, mode);
}

/* The real disk is left alone, which makes thousands of runs much quicker. */
static int note_sync(int fd)
{
    struct stat status;
    if (fault && fstat(fd, &status) == 0)
        dprintf(syncs, "%lu %ld\n", status.st_ino, status.st_size);
    return 0;
}

int fsync(int fd)
{
    return note_sync(fd);
}

int fdatasync(int fd)
{
    return note_sync(fd);
}
