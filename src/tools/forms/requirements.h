/* A request cut into requirements, each in the user's own words, with the work that it belongs to. */
#pragma once

#include "tools/forms/dataset.h"

/* In the order in which they follow each other. */
typedef enum {
    WORK_ANY, /* it holds for every step */
    WORK_CLEAN,
    WORK_AGGREGATE,
    WORK_DESCRIBE,
    WORK_KINDS,
} Work;

/* [{"text", "work": a Work, "files": [names of files to write], "format"?: an extension, "limits": {},
 *   "also"?: a second Work that it asks for, "drawn"?: true where it asks for a chart, "declined"?: a Work
 * that it says to skip, "amends": whether it comes from the feedback}] for the job's instruction and then its
 * feedback. The caller owns it. */
json_t *requirements_read(const FormJob *job);

/* The same for a dataset's job. Its names and values are no cues here, and what is said of its faults goes to
 * cleaning in whole sentences. */
json_t *requirements_read_against(const Dataset *dataset);
