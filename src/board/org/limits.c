#include "board/org/limits.h"

#include "base/json5.h"

static const char budgets[] = "{strictness: 'balanced', rounds: 200, tokens: 2000000, check: []}";

static const char presets[] = "{strict:     {review: 'all',        contacts: 'lines',  copies: 1, hops: 8,  "
                              "repeats: 2, rejections: 5, reminders: 2},"
                              " balanced:   {review: 'deliveries', contacts: 'anyone', copies: 2, hops: 12, "
                              "repeats: 2, rejections: 3, reminders: 2},"
                              " autonomous: {review: 'none',       contacts: 'anyone', copies: 3, hops: 24, "
                              "repeats: 3, rejections: 3, reminders: 4}}";

json_t *limits_of(const Config *config, const Team *team, const json_t *project)
{
    json_t *limits = json5_parse(budgets, NULL, NULL);
    json_object_set(limits, "tokens",
                    json_object_get(json_object_get(config->settings, "budget"), "task_tokens"));
    json_object_update(limits, team->settings);
    json_object_update(limits, (json_t *)project);
    g_autoptr(json_t) all = json5_parse(presets, NULL, NULL);
    json_object_update_missing(limits, json_object_get(all, json_text(limits, "strictness")));
    return limits;
}
