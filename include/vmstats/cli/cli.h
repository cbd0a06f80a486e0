/* The command line. Data flows one way, and each header in this folder is one stage:
 *
 *   1. input.h     paths become streams, and streams become clean lines
 *   2. gather.h    threads give those lines to the readers of vm.h
 *   3. counters.h  what they count adds up into runs
 *   4. vm.h        a run's counters become the tables of report.h, as schema.h declares them
 *   5. compare.h   tables are joined, ranked and tested by rules
 *   6. render.h    the report becomes plain text, Markdown, JSON or HTML
 *
 * symbols.h reads the C headers that step 4 takes names from. Only this stage prints. */
#ifndef VMSTATS_CLI_CLI_H
#define VMSTATS_CLI_CLI_H

#include <stdio.h>

enum { STATUS_DONE, STATUS_RULE_FAILED, STATUS_TROUBLE, STATUS_COMMAND_FAILED };

typedef struct {
    int in; /* a descriptor, as input is read in blocks */
    FILE *out, *err;
} Console;

/* Runs one command, and returns its exit status. May reorder argv. */
int vmstats_main(int argc, char **argv, const Console *console);

#endif
