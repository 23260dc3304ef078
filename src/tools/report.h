/* A report ends every turn:
 *   {"status", "result": text, "evidence"?: text, "files"?: [mounted paths], "failed"?: text,
 *    "next"?: text, "uncertainty"?: text, "data"?: what later steps need from a form,
 *    "figures"?: a hash of a result that another attempt must confirm, "tested"?: the tests that it passes}
 * A form restates what it did, in words, as its evidence. */
#pragma once

#define REPORT_DONE "done"
#define REPORT_FAILED "failed" /* "failed" says why */
#define REPORT_UNFIT "unfit"   /* a form does not fit, so the step runs as an open loop; "failed" says why */
#define REPORT_AFRESH "afresh" /* a form is tried again from the start, with nothing said of this try */
#define REPORT_STUCK "stuck"   /* the model could not make a valid call, and reports in plain text */
