#include "model/catalogue.h"

#include "base/error.h"
#include "base/hardware.h"
#include "base/text.h"

#define LAST_RESORT "smollm2-1.7b"
#define GIB 1073741824.0

#define SETTINGS "config.json", "tokenizer.json", "tokenizer_config.json"

static const Original smollm2 = {"smollm", (const char *[]){SETTINGS, "model.safetensors", NULL}};
static const Original smollm3 = {"smaug-bpe", (const char *[]){SETTINGS, "chat_template.jinja",
                                                               "model-00001-of-00002.safetensors",
                                                               "model-00002-of-00002.safetensors", NULL}};

/* A dense model above 4B is too slow on a processor, however much memory there is. The sizes leave room for
 * an 8,192-token window and the rest of the system, and sit just under what machines are sold with. */
const CatalogueEntry catalogue[] = {
    {"qwen3-30b-a3b", "Qwen/Qwen3-30B-A3B-GGUF", "Qwen3-30B-A3B-Q4_K_M.gguf", 18.6, 45, 22, NULL},
    {"qwen3-14b", "Qwen/Qwen3-14B-GGUF", "Qwen3-14B-Q4_K_M.gguf", 9.0, 0, 11.5, NULL},
    {"qwen3-8b", "Qwen/Qwen3-8B-GGUF", "Qwen3-8B-Q4_K_M.gguf", 5.0, 0, 7.5, NULL},
    {"qwen3-4b", "Qwen/Qwen3-4B-GGUF", "Qwen3-4B-Q4_K_M.gguf", 2.5, 7, 5, NULL},
    {"qwen3-1.7b", "Qwen/Qwen3-1.7B-GGUF", "Qwen3-1.7B-Q8_0.gguf", 1.8, 3.5, 3.5, NULL},
    {"smollm3-3b", "HuggingFaceTB/SmolLM3-3B", "SmolLM3-3B-Q4_K_M.gguf", 6.2, 7, 5, &smollm3},
    {LAST_RESORT, "HuggingFaceTB/SmolLM2-1.7B-Instruct", "SmolLM2-1.7B-Instruct-Q4_K_M.gguf", 3.4, 3.5, 3.5,
     &smollm2},
    {"smollm2-135m", "HuggingFaceTB/SmolLM2-135M-Instruct", "SmolLM2-135M-Instruct-Q4_K_M.gguf", 0.3, 0, 0,
     &smollm2},
    {0},
};

const CatalogueEntry *catalogue_find(const char *name, GError **error)
{
    const char *names[G_N_ELEMENTS(catalogue)] = {0};
    for (const CatalogueEntry *entry = catalogue; entry->name; entry++) {
        if (!g_ascii_strcasecmp(name, entry->name) || !g_ascii_strcasecmp(name, entry->repository))
            return entry;
        names[entry - catalogue] = entry->name;
    }
    fail(error, CADRE_ERROR_INPUT,
         _("The catalogue has no model named %s. The nearest is %s; `cadre model list` shows them all."),
         name, text_nearest(name, names));
    return NULL;
}

static const CatalogueEntry *first_suitable(const CatalogueEntry *entry, guint64 memory, guint64 gpu_memory)
{
    for (; entry->name; entry++)
        if ((entry->memory_gib > 0 && (double)memory >= entry->memory_gib * GIB) ||
            (entry->gpu_gib > 0 && (double)gpu_memory >= entry->gpu_gib * GIB) ||
            g_str_equal(entry->name, LAST_RESORT))
            return entry;
    return NULL;
}

const CatalogueEntry *catalogue_recommend(guint64 memory, guint64 gpu_memory)
{
    return first_suitable(catalogue, memory, gpu_memory);
}

const CatalogueEntry *catalogue_next(const CatalogueEntry *refused, guint64 memory, guint64 gpu_memory)
{
    return first_suitable(refused + 1, memory, gpu_memory);
}

json_t *catalogue_listing(void)
{
    guint64 memory = hardware_memory();
    guint64 gpu_memory = hardware_gpu_memory();
    json_t *entries = json_array();
    for (const CatalogueEntry *entry = catalogue; entry->name; entry++)
        json_array_append_new(entries,
                              json_pack("{ss ss ss sf sb sb}", "name", entry->name, "repository",
                                        entry->repository, "file", entry->file, "gigabytes", entry->gigabytes,
                                        "recommended", entry == catalogue_recommend(memory, gpu_memory),
                                        "suits", entry == first_suitable(entry, memory, gpu_memory)));
    return entries;
}
