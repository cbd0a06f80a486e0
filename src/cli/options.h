/* The commands and options, as tables that also feed --help and the shell completions. */
#ifndef VMSTATS_CLI_OPTIONS_H
#define VMSTATS_CLI_OPTIONS_H

#include "vmstats/render.h"

typedef enum {
    COMMAND_SUMMARIZE,
    COMMAND_COMPARE,
    COMMAND_SYMBOLS,
    COMMAND_COMPLETIONS,
    COMMAND_COUNT,
    COMMAND_NONE = COMMAND_COUNT
} Command;

typedef struct {
    const char *name, *operands, *summary, *details;
} CommandSpec;

extern const CommandSpec command_specs[COMMAND_COUNT];

typedef enum {
    OPTION_FORMAT,
    OPTION_OUTPUT,
    OPTION_TABLE,
    OPTION_ROW,
    OPTION_TOP,
    OPTION_ALL,
    OPTION_SYMBOLS,
    OPTION_JSON_OUTPUT,
    OPTION_FAIL_IF,
    OPTION_RULES,
    OPTION_REPEATS,
    OPTION_PARTS,
    OPTION_MAX_BYTES,
    OPTION_STRICT,
    OPTION_JOBS,
    OPTION_COLOR,
    OPTION_EXPORT,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_COUNT
} OptionId;

typedef struct {
    const char *name;
    char letter;          /* 0 for none */
    unsigned commands;    /* a bit for each Command that takes it */
    const char *argument; /* NULL for a flag; "a|b" lists the choices; "FILE" and "S" are paths */
    const char *help;
} OptionSpec;

extern const OptionSpec option_specs[OPTION_COUNT];

static inline bool option_applies(const OptionSpec *option, Command command)
{
    return option->commands & 1U << command;
}

typedef enum { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER } ColorMode;

/* Its strings are those of argv. */
typedef struct {
    Command command;
    Strings operands, outputs, symbols, fail_if, rule_files;
    const char *json_output;
    Selection selection;
    Format format;
    ColorMode color;
    size_t max_bytes, jobs;
    bool repeats, parts, strict, export, help, version;
} Options;

/* Fills zeroed options, which need releasing even on failure. */
bool options_parse(int argc, char **argv, Options *options, Error *error);
void options_release(Options *options);

/* ---- help.c ---- */

void help_write(Command command, Buffer *into);
void version_write(Buffer *into);

/* ---- completions.c ---- */

bool completions_write(const char *shell, Buffer *into, Error *error);

#endif
