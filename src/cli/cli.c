/* Runs one command, and turns its outcome into messages and an exit status. */
#include "commands.h"
#include "vmstats/trend/trend.h"

#include <locale.h>
#include <signal.h>
#include <unistd.h>

enum { MOST_OFFENCES_TOLD = 20 };

static bool (*const commands[COMMAND_COUNT])(Invocation *invocation) = {
    [COMMAND_DIFF] = command_diff,
    [COMMAND_RECORD] = command_record,
    [COMMAND_SUMMARIZE] = command_report,
    [COMMAND_COMPARE] = command_report,
    [COMMAND_TREND] = command_trend,
    [COMMAND_EXPLAIN] = command_explain,
    [COMMAND_TABLES] = command_tables,
    [COMMAND_SYMBOLS] = command_symbols,
    [COMMAND_COMPLETIONS] = command_completions,
};

static bool run_command(Invocation *invocation)
{
    const Options *options = &invocation->options;
    if (options->help || options->version)
        return command_help(invocation);
    return vms_choose(&options->vms, &invocation->registry, &invocation->described,
                      &invocation->error) &&
           commands[options->command](invocation);
}

/* On a terminal the report itself shows the warnings, and they need not stand there twice. */
static bool report_is_in_sight(const Invocation *invocation)
{
    for (size_t i = 0; i < invocation->outputs.list.count; i++) {
        const Output *output = &invocation->outputs.list.items[i];
        if (output->format == FORMAT_TABLE && invocation_is_on_terminal(invocation, output))
            return isatty(fileno(invocation->console->err));
    }
    return false;
}

static bool tell_warnings(Invocation *invocation)
{
    const Warnings *warnings = &invocation->report.warnings;
    bool refuses = false;
    for (size_t i = 0; i < warnings->list.count; i++)
        refuses |= invocation->options.strict && !warnings->list.items[i].is_remark;
    Warning *sorted = warnings_sorted(warnings);
    for (size_t i = 0; i < warnings->list.count && (refuses || !report_is_in_sight(invocation));
         i++) {
        Buffer text = {0};
        warning_describe(&sorted[i], &text);
        invocation_say(invocation, "%s", buffer_string(&text));
        buffer_release(&text);
    }
    free(sorted);
    return !refuses ||
           error_set(&invocation->error, "--strict allows no warning, so no report was "
                                         "written; mend the above, or leave --strict out");
}

static void tell_rule(const Invocation *invocation, const RuleResult *rule)
{
    const Trend *trend = invocation->report.trend;
    size_t count = rule->offences.count;
    for (size_t i = 0; i < count && i < MOST_OFFENCES_TOLD; i++) {
        Buffer offence = {0};
        report_describe_offence(trend ? trend->latest : &invocation->report,
                                &rule->offences.items[i], &offence);
        invocation_say(invocation, "rule " QUOTED("%s") " failed: %s", rule->text, offence.bytes);
        buffer_release(&offence);
    }
    if (count > MOST_OFFENCES_TOLD)
        invocation_say(invocation, "rule " QUOTED("%s") " failed: and in %zu more", rule->text,
                                                  count - MOST_OFFENCES_TOLD);
    if (rule->note)
        invocation_say(invocation, "rule " QUOTED("%s") " %s %s", rule->text,
                                                  rule->tested_nothing ? "failed, as"
                                                  : count              ? "failed, and"
                                                                       : "passed, but",
                                                  rule->note);
}

static int tell_outcome(const Invocation *invocation)
{
    for (size_t i = 0; i < invocation->report.rules.count; i++)
        tell_rule(invocation, &invocation->report.rules.items[i]);
    if (invocation->recorded_command_failed)
        return STATUS_COMMAND_FAILED;
    return report_failed_rules(&invocation->report) ? STATUS_RULE_FAILED : STATUS_DONE;
}

static int tell_error(const Invocation *invocation)
{
    invocation_say(invocation, "%s", invocation->error.text);
    for (size_t i = 0; i < invocation->registry.count && invocation->lacks_counters; i++) {
        const Vm *vm = invocation->registry.items[i];
        fprintf(invocation->console->err, "  %s: %s\n", vm->schema->name, vm->how_to_get);
    }
    if (invocation->last_hint)
        fprintf(invocation->console->err, "  %s\n", invocation->last_hint);
    return STATUS_TROUBLE;
}

static void do_nothing(int number)
{
    (void)number;
}

/* Unlike SIG_IGN, a handler is not passed on, so a command that we run inherits what we did. */
static void survive(int number)
{
    struct sigaction before;
    sigaction(number, NULL, &before);
    if (before.sa_handler != SIG_IGN)
        sigaction(number, &(struct sigaction){.sa_handler = do_nothing, .sa_flags = SA_RESTART},
                  NULL);
}

int vmstats_main(int argc, char **argv, const Console *console)
{
    /* Without this, libarchive gives no name for a zip member outside ASCII. */
    if (!setlocale(LC_CTYPE, "C.UTF-8"))
        setlocale(LC_CTYPE, "en_US.UTF-8");
    /* A failed write is then an error to handle, with staged files to remove. */
    survive(SIGPIPE);
    survive(SIGXFSZ);

    Invocation invocation = {.console = console};
    bool done = options_parse(argc, argv, &invocation.options, &invocation.error) &&
                run_command(&invocation) && tell_warnings(&invocation) &&
                outputs_write(&invocation.outputs, console->out, &invocation.error);
    int status = done ? tell_outcome(&invocation) : tell_error(&invocation);
    record_settle_dumps(done);
    invocation_release(&invocation);
    return status;
}
