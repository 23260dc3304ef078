/* What this machine offers a model. Sizes are in bytes. */
#pragma once

#include <glib.h>

/* The machine's memory, or its container's limit where that is lower. */
guint64 hardware_memory(void);

/* Whether an NVIDIA or AMD graphics card is there to compute on. */
gboolean hardware_has_gpu(void);

/* The memory of the largest such card; 0 if unknown. May run nvidia-smi. */
guint64 hardware_gpu_memory(void);

/* Hands the memory that this process has freed back to the system, which malloc would keep. */
void hardware_give_back_memory(void);
