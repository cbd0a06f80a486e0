#include "options.h"

#include <getopt.h>
#include <limits.h>
#include <unistd.h>

enum { MOST_JOBS = 256, FIRST_LONG_OPTION = UCHAR_MAX + 1, OPERAND = 1 };

const CommandSpec command_specs[COMMAND_COUNT] = {
    [COMMAND_SUMMARIZE] =
        {"summarize", "[INPUT...]", "add up dumps, and report on them",
         "An INPUT is a file, a directory, an archive, - for standard input, a saved run\n"
         "(-o run.json), or the JSON of a VM's own tool. Without one, vmstats reads a\n"
         "pipe or file on standard input, or else the default input below.\n"},
    [COMMAND_COMPARE] =
        {"compare", "[LABEL=]BASE [LABEL=]HEAD...", "set runs against the first",
         "Each run is any input that summarize takes. Inputs with one LABEL add up.\n"
         "A RULE is 'TABLE/ROW/COLUMN > LIMIT', with a limit such as +2%, +500 or 0.95.\n"},
    [COMMAND_SYMBOLS] =
        {"symbols", "[FAMILY [KIND]]", "list kind numbers, their defines and text",
         "FAMILY is an opcode such as LOAD_ATTR, and KIND a number, a define or a text.\n"
         "The names are those of the newest built-in version, unless --symbols is given.\n"},
    [COMMAND_COMPLETIONS] = {"completions", "bash|zsh|fish", "print a shell's completion script",
                             "`make install` puts these scripts where the shells look for them.\n"},
};

#define SUMMARIZE (1U << COMMAND_SUMMARIZE)
#define SYMBOLS (1U << COMMAND_SYMBOLS)
#define READING (SUMMARIZE | 1U << COMMAND_COMPARE)
#define REPORTING (READING | SYMBOLS)
#define ALL (~0U)

const OptionSpec option_specs[OPTION_COUNT] = {
    [OPTION_FORMAT] = {"format", 'f', REPORTING, "table|markdown|json|html",
                       "the format of standard output (default: table)"},
    [OPTION_OUTPUT] = {"output", 'o', REPORTING, "FILE",
                       "write a .txt, .md, .json or .html file; repeatable"},
    [OPTION_TABLE] = {"table", 0, READING, "GLOB", "show only these table ids; repeatable"},
    [OPTION_ROW] = {"row", 0, READING, "GLOB", "show only these row keys; repeatable"},
    [OPTION_TOP] = {"top", 0, READING, "N", "show N rows of each table"},
    [OPTION_ALL] = {"all", 0, READING, NULL, "show every table and row, unchanged ones too"},
    [OPTION_SYMBOLS] = {"symbols", 0, REPORTING, "S",
                        "take names from a version, source tree or C file"},
    [OPTION_JSON_OUTPUT] = {"json-output", 0, SUMMARIZE, "FILE",
                            "also write the raw sums for the VM's own tool"},
    [OPTION_FAIL_IF] = {"fail-if", 0, READING, "RULE",
                        "exit with status 1 if the rule holds; repeatable"},
    [OPTION_RULES] = {"rules", 0, READING, "FILE", "read rules from a file, one a line"},
    [OPTION_REPEATS] = {"repeats", 0, READING, NULL, "each child of an input is one repetition"},
    [OPTION_PARTS] = {"parts", 0, READING, NULL, "each child of an input is a part of a suite"},
    [OPTION_MAX_BYTES] = {"max-bytes", 0, READING, "N",
                          "keep Markdown and plain reports within N bytes"},
    [OPTION_STRICT] = {"strict", 0, READING, NULL, "exit with status 2 on any warning"},
    [OPTION_JOBS] = {"jobs", 'j', READING, "N", "read with N threads (default: one a core)"},
    [OPTION_COLOR] = {"color", 0, REPORTING, "auto|always|never",
                      "colour standard output (default: auto)"},
    [OPTION_EXPORT] = {"export", 0, SYMBOLS, NULL,
                       "print all names in the form of the built-in ones"},
    [OPTION_HELP] = {"help", 'h', ALL, NULL, "show this help"},
    [OPTION_VERSION] = {"version", 0, ALL, NULL, "show the version"},
};

/* The choices are listed in the order of their enum. */
static bool read_choice(const OptionSpec *option, const char *argument, size_t *choice,
                        Error *error)
{
    *choice = 0;
    for (Text rest = text_of(option->argument); rest.size; ++*choice) {
        if (text_is(text_take_field(&rest, '|'), argument))
            return true;
    }
    *choice = 0;
    return error_set(error, "--%s cannot be `%s`; use %s", option->name, argument,
                     option->argument);
}

static size_t read_count(const OptionSpec *option, const char *argument, Error *error)
{
    uint64_t count = 0;
    if (strchr(argument, '.') || !text_to_grouped_number(text_of(argument), &count) || count == 0)
        error_set(error, "--%s cannot be `%s`; give a whole number from 1 up", option->name,
                  argument);
    return count < SIZE_MAX ? (size_t)count : SIZE_MAX;
}

static void apply(Options *options, OptionId id, const char *argument, Error *error)
{
    const OptionSpec *option = &option_specs[id];
    Strings *const lists[OPTION_COUNT] = {
        [OPTION_OUTPUT] = &options->outputs,         [OPTION_SYMBOLS] = &options->symbols,
        [OPTION_FAIL_IF] = &options->fail_if,        [OPTION_RULES] = &options->rule_files,
        [OPTION_TABLE] = &options->selection.tables, [OPTION_ROW] = &options->selection.rows};
    size_t *const counts[OPTION_COUNT] = {[OPTION_TOP] = &options->selection.top,
                                          [OPTION_MAX_BYTES] = &options->max_bytes,
                                          [OPTION_JOBS] = &options->jobs};
    bool *const flags[OPTION_COUNT] = {
        [OPTION_ALL] = &options->selection.all, [OPTION_REPEATS] = &options->repeats,
        [OPTION_PARTS] = &options->parts,       [OPTION_STRICT] = &options->strict,
        [OPTION_EXPORT] = &options->export,     [OPTION_HELP] = &options->help,
        [OPTION_VERSION] = &options->version};
    size_t choice = 0;
    if (flags[id])
        *flags[id] = true;
    else if (*argument == '\0')
        error_set(error, "--%s was given an empty value; give it %s", option->name,
                  option->argument);
    else if (lists[id])
        *LIST_APPEND(*lists[id]) = argument;
    else if (counts[id])
        *counts[id] = read_count(option, argument, error);
    else if (id == OPTION_JSON_OUTPUT)
        options->json_output = argument;
    else if (read_choice(option, argument, &choice, error) && id == OPTION_FORMAT)
        options->format = (Format)choice;
    else
        options->color = (ColorMode)choice;
}

static void take_operand(Options *options, const char *operand, Error *error)
{
    if (options->command != COMMAND_NONE) {
        *LIST_APPEND(options->operands) = operand;
    } else if (strcmp(operand, "help") == 0) {
        options->help = true;
    } else {
        for (Command command = 0; command < COMMAND_COUNT; command++)
            options->command =
                strcmp(operand, command_specs[command].name) == 0 ? command : options->command;
        if (options->command == COMMAND_NONE)
            error_set(error,
                      "there is no command `%s`; try `vmstats summarize %s`, or `vmstats --help`",
                      operand, access(operand, F_OK) == 0 ? operand : "FILE");
    }
}

static OptionId id_of(int code)
{
    OptionId id = 0;
    while (id < OPTION_COUNT && code != option_specs[id].letter &&
           code != FIRST_LONG_OPTION + (int)id)
        id++;
    return id;
}

static void check_given(const Options *options, const bool *given, Error *error)
{
    if (options->command == COMMAND_NONE && !options->help && !options->version)
        error_set(error, "no command was given; try `vmstats summarize FILE`, or `vmstats --help`");
    for (OptionId id = 0; id < OPTION_COUNT && options->command != COMMAND_NONE; id++) {
        const char *command = command_specs[options->command].name;
        if (given[id] && !option_applies(&option_specs[id], options->command))
            error_set(error, "`%s` does not take --%s; see `vmstats %s --help`", command,
                      option_specs[id].name, command);
    }
}

bool options_parse(int argc, char **argv, Options *options, Error *error)
{
    /* "-" keeps operands in order whatever POSIXLY_CORRECT says; ":" leaves the messages to us. */
    Buffer letters = {0};
    buffer_add_string(&letters, "-:");
    struct option table[OPTION_COUNT + 1] = {0};
    for (OptionId id = 0; id < OPTION_COUNT; id++) {
        const OptionSpec *option = &option_specs[id];
        table[id] =
            (struct option){option->name, option->argument ? required_argument : no_argument, NULL,
                            FIRST_LONG_OPTION + (int)id};
        if (option->letter)
            buffer_format(&letters, "%c%s", option->letter, option->argument ? ":" : "");
    }
    options->command = COMMAND_NONE;
    bool given[OPTION_COUNT] = {0};
    optind = 0;
    for (int at = 1; !error->failed; at = optind) {
        int code = getopt_long(argc, argv, letters.bytes, table, NULL);
        OptionId id = id_of(code);
        if (code == -1)
            break;
        if (code == OPERAND)
            take_operand(options, optarg, error);
        else if (id < OPTION_COUNT)
            apply(options, id, optarg ? optarg : "", error);
        else
            error_set(error,
                      code == ':' ? "%s needs a value; see `vmstats --help`"
                                  : "there is no option %s; see `vmstats --help`",
                      argv[at]);
        if (id < OPTION_COUNT)
            given[id] = true;
    }
    for (int at = optind; at < argc && !error->failed; at++)
        take_operand(options, argv[at], error);
    buffer_release(&letters);
    check_given(options, given, error);

    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    options->jobs = options->jobs ? options->jobs : cores > 0 ? (size_t)cores : 1;
    options->jobs = options->jobs < MOST_JOBS ? options->jobs : MOST_JOBS;
    return !error->failed;
}

void options_release(Options *options)
{
    Strings *const lists[] = {&options->operands,         &options->outputs,
                              &options->symbols,          &options->fail_if,
                              &options->selection.tables, &options->rule_files,
                              &options->selection.rows};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        free(lists[i]->items);
}
