/* Reports from a few counters, for tests of tabulating, pairing and ranking. */
#ifndef VMSTATS_TESTING_TOY_VM_H
#define VMSTATS_TESTING_TOY_VM_H

#include "vmstats/compare/compare.h"

/* A VM with a small table of each kind. Its schema is in toy_vm.c. */
extern const Vm toy_vm;

/* Counters are written "ops/ADD=100; ops/SUB=5", with a / for each tab and a \ for each slash.
 * Without `head`, it makes a summary. The caller releases the report. */
Report toy_report(const Vm *vm, const char *base, const char *head);

/* Fails unless the findings are these, as in "worse ADD; SUB": their tones and rows. Releases the
 * report. */
void assert_findings(Report report, const char *expected);

/* Fails unless a table's rows are these, as in "ADD 1 2; SUB <5 9": their keys and first cells,
 * where ? is unknown and < marks a bound. Releases the report. */
void assert_rows(Report report, const char *table, const char *expected);

/* Fails unless the prose reads so in plain text. */
void assert_prose(const char *prose, const char *expected);

#endif
