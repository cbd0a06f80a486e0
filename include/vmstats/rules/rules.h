/* Rules, as given to --fail-if: conditions on the cells of a report that make a command fail. */
#ifndef VMSTATS_RULES_RULES_H
#define VMSTATS_RULES_RULES_H

#include "vmstats/compare/compare.h"

typedef struct {
    bool above, or_equal;
    bool on_change, is_percentage;
    double value; /* a percentage is kept as a fraction */
} Limit;

enum { MOST_LIMITS = 4 };

/* It fires on a cell that meets all its limits. */
typedef struct {
    const char *text;
    const char *where;                /* for messages: "--fail-if" or "FILE:LINE" */
    const char *table, *row, *column; /* globs */
    Limit limits[MOST_LIMITS];
    size_t limit_count;
} Rule;

/* Empty when zeroed. Owns its rules' strings. */
typedef struct {
    LIST(Rule) list;
    Arena arena;
} Rules;

bool rules_add(Rules *rules, Text rule, const char *where, Error *error);

/* Adds a file's rules: one a line, with # comments. */
bool rules_add_file(Rules *rules, Text text, const char *path, Error *error);

/* Fails on a rule that could never fire on any of these VMs, before anything is run or read. */
bool rules_check(const Rules *rules, const Registry *registry, size_t run_count, Error *error);

/* Fails on a rule whose row is misspelt: no run has it, and the VM's symbols rule it out. */
bool rules_check_rows(const Rules *rules, const Report *report, const Registry *registry,
                      const Run *runs, size_t run_count, Error *error);

/* Adds a result for each rule to the report. Fails on a rule that could never fire. */
bool rules_apply(const Rules *rules, Report *report, Error *error);
void rules_release(Rules *rules);

#endif
