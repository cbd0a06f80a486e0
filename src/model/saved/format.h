/* The layout of a report's `counters`. Released files must open in every later release, so a change
 * needs a new SAVED_RUN_VERSION, and a file of the old one in testdata/saved-runs.
 *
 *   {"version": 3, "tags": {NAME: VALUE}, "warnings": [{"text", "file", "line", "count"}],
 *    "vms": {ID: {"version", "versions", "symbols", "description", "names": {RULE: [NAME]}}},
 *    "files", "functions",
 *    "samples": [{"part", "repetition", "vms": {ID: {"dumps", "gaps", "calls", "values"}}}]}
 *
 * "values" is a string such as "7 0 +2 41". They belong to the VM's names in turn, rule after rule;
 * +2 passes over two names that the repetition lacks. "gaps" is {GAP: DUMPS}, as in gaps.h, and is
 * left out if empty. "files", "functions" and "calls" are a profile's: see profile_format.c. */
#ifndef VMSTATS_MODEL_SAVED_FORMAT_H
#define VMSTATS_MODEL_SAVED_FORMAT_H

#include "vmstats/model/saved_run.h"

/* As they are written, which saved_run_skim() relies on. */
#define SAVED_SAMPLES_START "\n  \"samples\": ["
#define SAVED_VALUES_START ",\"values\":\""

static const char *const rule_names[MERGE_RULE_COUNT] = {
    [MERGE_SUM] = "sum", [MERGE_MAX] = "max", [MERGE_MIN] = "min", [MERGE_WRAP] = "wrap"};

static const char *const rank_names[] = {[SYMBOLS_NONE] = "none",
                                         [SYMBOLS_BUILT_IN] = "built-in",
                                         [SYMBOLS_FROM_INPUT] = "input",
                                         [SYMBOLS_GIVEN] = "given"};

/* ---- Profiles, since version 3: see profile_format.c. Each JSON is a new reference. ---- */

json_t *saved_files_of(const Places *places);

/* Also adds the functions to `numbered`, which starts empty, in the order of the list. */
json_t *saved_functions_of(const Places *places, Places *numbered);

/* NULL for an empty profile. */
json_t *saved_calls_of(const Profile *profile, Places *numbered);

/* Each takes NULL for a member that is absent, and returns false for one that is damaged. */
bool saved_files_read(json_t *json, Places *places);
bool saved_functions_read(const json_t *json, Places *numbered);
bool saved_calls_read(const json_t *json, const Places *numbered, Profile *profile);

/* ---- Earlier versions. Each takes one VM's entry in a sample, and returns false for damage. ----
 */

/* `listed` counts the dumps that the file has listed so far. */
bool saved_v1_read(json_t *entry, InputPosition position, size_t *listed, Counters *counters);
bool saved_v2_read_gaps(const json_t *entry, Gaps *gaps);

#endif
