/* Inputs that are JSON: saved runs, and the sums of a VM's own tools. */
#ifndef VMSTATS_LOAD_JSON_INPUT_H
#define VMSTATS_LOAD_JSON_INPUT_H

#include "vmstats/load/load.h"

/* To be called before any thread uses the functions below. */
void json_input_prepare(void);

/* Whether a stream that starts like this is one JSON document, and not a log of JSON lines. */
bool json_input_suspected(Text head);

/* Adds the document's repetitions and warnings to an unfinished run. Returns false with no error if
 * the text is no JSON of ours; `why_not` then says what is wrong, if it is no JSON at all. */
bool json_input_load(const Gathering *gathering, Text text, InputPosition position, Run *run,
                     Buffer *why_not, Error *error);

#endif
