/* Saved runs: the `counters` member of a JSON report, from which a run can be read again. */
#ifndef VMSTATS_MODEL_SAVED_RUN_H
#define VMSTATS_MODEL_SAVED_RUN_H

#include "vmstats/model/run.h"

#include <jansson.h>

#define REPORT_FORMAT "vmstats-report"
/* Scripts check the report's version, so its `counters` have a version of their own. */
enum { REPORT_VERSION = 1, SAVED_RUN_VERSION = 3 };

/* Adds the JSON text of a finished run. */
void saved_run_add_json(const Run *run, Buffer *into);

/* Tables and values are nearly all of a report's text, and too slow for jansson. If vmstats wrote
 * the text, this adds a document without them and returns true. Of the tables it has only the
 * newlines, so that an error names the right line, and of the values their positions in the text.
 */
bool saved_run_skim(Text text, Buffer *into);

/* Whether the document claims to be a report of vmstats. */
bool saved_run_claims(const json_t *document);

/* Fills an empty run with a whole report's repetitions, tags and warnings, and leaves it
 * unfinished. Counters keep the names of their version, and a VM's symbols are in each part's first
 * repetition. `original` is the text, whether it was skimmed or not. */
bool saved_run_load(const json_t *document, Text original, InputPosition position, Run *run,
                    Error *error);

/* jansson's integers are signed, so a count from 2^63 up travels as a string of digits. */
json_t *count_to_json(uint64_t count);
bool count_from_json(const json_t *json, uint64_t *count);

#endif
