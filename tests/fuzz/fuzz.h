/* The fuzz targets: one for each parser that is Cadre's own. A target aborts where a property does not hold.
 * libfuzzer.c explores them, and test_fuzz.c gives each a short seeded run. */
#pragma once

#include "../unit/desk_fixture.h"

/* All members are borrowed. */
typedef struct {
    const char *text; /* ends with a NUL, after `size` bytes that may hold others */
    gsize size;
    Bench *bench;
    const char *name; /* the target's */
} Input;

typedef enum {
    TAKES_BYTES,
    TAKES_UTF8, /* the parser's callers have made sure of that */
} Takes;

typedef struct {
    const char *name; /* the key of its seeds in seeds.json5; for a kind of file, the extension */
    void (*run)(const Input *input);
    Takes takes;
    int rounds; /* of the seeded run: fewer for a slow one */
} Target;

/* Ends with one that has no name. */
extern const Target targets[];

/* GBytes *, in an array that the caller owns. */
GPtrArray *target_seeds(const Target *target, const char *folder);

void target_run(const Target *target, Bench *bench, const void *bytes, gsize size);

/* Either there is a result or there is an error that says something, and never both. */
void assert_outcome(gboolean has_result, const GError *error);

/* NULL passes. */
void assert_utf8(const char *text);

/* That it can be journalled, which takes valid UTF-8 and no NUL in any string. NULL passes. */
void assert_sound(const json_t *value);

/* Writes a file in the workspace, and returns its path, owned by the caller. */
char *input_save(const Input *input, const char *relative);

typedef void TargetFunc(const Input *input);

/* values.c */
TargetFunc fuzz_json5, fuzz_schema, fuzz_cron, fuzz_yaml, fuzz_cell, fuzz_gguf, fuzz_journal, fuzz_path;

/* settings.c */
TargetFunc fuzz_config, fuzz_keys, fuzz_request, fuzz_team, fuzz_skill, fuzz_workflow, fuzz_expression,
    fuzz_mapping, fuzz_openclaw, fuzz_sections;

/* documents.c */
TargetFunc fuzz_file, fuzz_office, fuzz_xls, fuzz_page, fuzz_markdown, fuzz_calendar;

/* replies.c */
TargetFunc fuzz_events, fuzz_stream, fuzz_drift, fuzz_foreign, fuzz_packet, fuzz_command;

/* prose.c */
TargetFunc fuzz_forms, fuzz_blanks, fuzz_references, fuzz_claims, fuzz_passages, fuzz_personal;
