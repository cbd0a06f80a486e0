/* The commands and options, as tables that also feed --help and the shell completions. */
#ifndef VMSTATS_CLI_OPTIONS_H
#define VMSTATS_CLI_OPTIONS_H

#include "vmstats/render/render.h"

typedef enum {
    COMMAND_DIFF,
    COMMAND_RECORD,
    COMMAND_SUMMARIZE,
    COMMAND_COMPARE,
    COMMAND_TREND,
    COMMAND_EXPLAIN,
    COMMAND_TABLES,
    COMMAND_SYMBOLS,
    COMMAND_COMPLETIONS,
    COMMAND_COUNT,
    COMMAND_NONE = COMMAND_COUNT
} Command;

typedef struct {
    const char *name, *operands, *summary, *details;
} CommandSpec;

extern const CommandSpec command_specs[COMMAND_COUNT];

typedef enum { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER } ColorMode;

/* Its strings are those of argv. */
typedef struct {
    Command command;
    Strings operands;     /* for `record`: the command and its arguments */
    Strings diff_command; /* what follows `--` */
    Strings outputs, vms, symbols, fail_if, rule_files, part_globs;
    Strings tags; /* each KEY=VALUE, with a key */
    const char *json_output, *part_name, *keep, *setup;
    Selection selection;
    Format format;
    ColorMode color;
    size_t max_bytes, jobs;
    size_t repeat, max_time; /* 0 without the option */
    bool parts;              /* also set by --part and --part-name */
    bool bisect, repeats, strict, export, help, version;
} Options;

typedef enum { VALUE_FLAG, VALUE_STRING, VALUE_LIST, VALUE_COUNT, VALUE_CHOICE } ValueKind;

typedef struct {
    const char *name;
    char letter;          /* 0 for none */
    unsigned commands;    /* a bit for each Command that takes it */
    const char *argument; /* NULL for a flag; "a|b" lists the choices, in the order of their enum */
    const char *help;
    ValueKind kind;
    size_t offset; /* of its member in Options */
} OptionSpec;

/* Ends in a zeroed entry. */
extern const OptionSpec option_specs[];

static inline bool option_applies(const OptionSpec *option, Command command)
{
    return option->commands & 1U << command;
}

/* Fills zeroed options, which need releasing even on failure. */
bool options_parse(int argc, char **argv, Options *options, Error *error);
void options_release(Options *options);

/* Splits LABEL=PATH, unless the whole is an existing path. The label is empty if there is none. */
const char *split_label(const char *argument, Text *label);

#endif
