/* The commands. Each leaves its results in the invocation's outputs, unwritten, or sets its error.
 * A new one needs an entry in command_specs, and one in the table of cli.c. */
#ifndef VMSTATS_CLI_COMMANDS_H
#define VMSTATS_CLI_COMMANDS_H

#include "invocation.h"

bool command_report(Invocation *invocation); /* summarize and compare */
bool command_diff(Invocation *invocation);
bool command_record(Invocation *invocation);
bool command_trend(Invocation *invocation);
bool command_explain(Invocation *invocation);
bool command_tables(Invocation *invocation);
bool command_symbols(Invocation *invocation);
bool command_completions(Invocation *invocation);
bool command_help(Invocation *invocation); /* --help and --version */

/* Ends what `record` began, if it ran: removes its dumps, or says where they are kept. */
void record_settle_dumps(bool are_reported);

#endif
