#include "base/hardware.h"

#include <glob.h>
#include <malloc.h>
#include <unistd.h>

/* Less than this is an integrated chip's share of the main memory. */
#define SMALLEST_CARD ((guint64)2 << 30)

/* The largest number that any matching file starts with. */
static guint64 largest_in_files(const char *pattern)
{
    glob_t found = {0};
    guint64 largest = 0;
    glob(pattern, GLOB_BRACE, NULL, &found);
    for (gsize i = 0; i < found.gl_pathc; i++) {
        g_autofree char *text = NULL;
        if (g_file_get_contents(found.gl_pathv[i], &text, NULL, NULL))
            largest = MAX(largest, g_ascii_strtoull(text, NULL, 10));
    }
    globfree(&found);
    return largest;
}

guint64 hardware_memory(void)
{
    guint64 installed = (guint64)sysconf(_SC_PHYS_PAGES) * (guint64)sysconf(_SC_PAGESIZE);
    guint64 limit = largest_in_files("/sys/fs/cgroup/{memory.max,memory/memory.limit_in_bytes}");
    return limit ? MIN(limit, installed) : installed;
}

static guint64 amd_memory(void)
{
    guint64 size = largest_in_files("/sys/class/drm/card*/device/mem_info_vram_total");
    return size > SMALLEST_CARD ? size : 0;
}

static gboolean has_nvidia(void)
{
    return g_file_test("/dev/nvidiactl", G_FILE_TEST_EXISTS);
}

static guint64 nvidia_memory(void)
{
    g_autofree char *mebibytes = NULL;
    g_autofree char *complaints = NULL;
    const char *query = "nvidia-smi --query-gpu=memory.total --format=csv,noheader,nounits";
    if (!has_nvidia() || !g_spawn_command_line_sync(query, &mebibytes, &complaints, NULL, NULL))
        return 0;
    return g_ascii_strtoull(mebibytes, NULL, 10) << 20;
}

gboolean hardware_has_gpu(void)
{
    return has_nvidia() || amd_memory();
}

guint64 hardware_gpu_memory(void)
{
    guint64 nvidia = nvidia_memory();
    return nvidia ? nvidia : amd_memory();
}

void hardware_give_back_memory(void)
{
    malloc_trim(0);
}
