/* Prints --help and --version, from the tables of commands and options. */
#include "commands.h"

/* The Makefile reads the version from this line. */
#define VMSTATS_VERSION "0.1.0"

enum { HELP_COLUMN = 26 };

static void write_options(Command command, Buffer *into)
{
    buffer_add_string(into, "\nOptions:\n");
    for (const OptionSpec *option = option_specs; option->name; option++) {
        if (command != COMMAND_NONE && !option_applies(option, command))
            continue;
        size_t start = into->size;
        if (option->letter)
            buffer_format(into, "  -%c, ", option->letter);
        else
            buffer_add_string(into, "      ");
        buffer_format(into, "--%s%s%s", option->name, option->argument ? " " : "",
                      option->argument ? option->argument : "");
        size_t width = into->size - start;
        bool fits = width + 2 <= HELP_COLUMN;
        buffer_format(into, "%s%*s%s\n", fits ? "" : "\n", (int)(HELP_COLUMN - (fits ? width : 0)),
                      "", option->help);
    }
}

static void write_vms(Buffer *into)
{
    buffer_add_string(into, "\nTo get a dump:\n");
    for (const Vm *const *vm = built_in_vms; *vm; vm++) {
        buffer_format(into, "  %s: %s\n", (*vm)->schema->name, (*vm)->how_to_get);
        if ((*vm)->default_folder)
            buffer_format(into, "    (%s is the default input)\n", (*vm)->default_folder);
    }
}

static void write_examples(Buffer *into)
{
    buffer_format(into,
                  "\nExamples:\n"
                  "  vmstats diff main -- COMMAND\n"
                  "  vmstats record -o a.json -- COMMAND\n"
                  "  vmstats summarize dump.txt -o report.html -o b.json\n"
                  "  vmstats compare a.json b.json --fail-if '%s.overview/" WORK_KEY
                  "/value > +2%%'\n",
                  built_in_vms[0]->schema->id);
}

static void write_help(Command command, Buffer *into)
{
    if (command != COMMAND_NONE) {
        const CommandSpec *spec = &command_specs[command];
        buffer_format(into, "Usage: vmstats %s [OPTION...] %s\n\n%s", spec->name, spec->operands,
                      spec->details);
    } else {
        buffer_add_string(
            into, "Usage: vmstats COMMAND [OPTION...] [ARGUMENT...]\n\n"
                  "Tell what got slower, where and why, from samples and from the counters of:\n ");
        for (const Vm *const *vm = built_in_vms; *vm; vm++)
            buffer_format(into, " %s%s", (*vm)->schema->name, vm[1] ? "," : "\n");
        buffer_add_string(into, "  and, with --vm " PLAIN_VM_ID
                                ", any that prints names with numbers\n\nCommands:\n");
        for (const CommandSpec *spec = command_specs; spec < command_specs + COMMAND_COUNT; spec++)
            buffer_format(into, "  %s %-*s%s\n", spec->name, (int)(37 - strlen(spec->name)),
                          spec->operands, spec->summary);
    }
    write_options(command, into);
    if (command == COMMAND_NONE)
        write_examples(into);
    if (command == COMMAND_SUMMARIZE)
        write_vms(into);
    buffer_add_string(
        into, "\nExit status: 0 done, 1 a rule failed, 2 an error, 3 the recorded command failed.\n"
              "See vmstats(1).\n");
}

static void write_version(Buffer *into)
{
    buffer_add_string(into, "vmstats " VMSTATS_VERSION "\n");
    for (const Vm *const *vm = built_in_vms; *vm; vm++) {
        if (!(*vm)->resolver)
            continue;
        buffer_format(into, "built-in symbols: %s", (*vm)->schema->name);
        for (const BuiltInSymbols *names = (*vm)->resolver->built_in; names->version; names++)
            buffer_format(into, " %s", names->version);
        buffer_add_string(into, "\n");
    }
}

bool command_help(Invocation *invocation)
{
    Buffer *into = &invocation_text_output(invocation)->content;
    if (invocation->options.help)
        write_help(invocation->options.command, into);
    else
        write_version(into);
    return true;
}
