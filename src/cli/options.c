/* Reads the command line into Options, as option_specs.c declares them. */
#include "options.h"

#include <getopt.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_JOBS = 256, FIRST_LONG_OPTION = UCHAR_MAX + 1, OPERAND = 1 };

typedef LIST(const OptionSpec *) GivenOptions;

static unsigned read_choice(const OptionSpec *option, const char *argument, Error *error)
{
    unsigned choice = 0;
    for (Text rest = text_of(option->argument); rest.size; choice++) {
        if (text_is(text_take_field(&rest, '|'), argument))
            return choice;
    }
    error_set(error, "--%s cannot be `%s`; use %s", option->name, argument, option->argument);
    return 0;
}

static size_t read_count(const OptionSpec *option, const char *argument, Error *error)
{
    uint64_t count = 0;
    if (strchr(argument, '.') || !text_to_grouped_number(text_of(argument), &count) || count == 0)
        error_set(error, "--%s cannot be `%s`; give a whole number from 1 up", option->name,
                  argument);
    return count < SIZE_MAX ? (size_t)count : SIZE_MAX;
}

static void *member_of(Options *options, const OptionSpec *option)
{
    return (char *)options + option->offset;
}

static void apply(Options *options, const OptionSpec *option, const char *argument, Error *error)
{
    void *member = member_of(options, option);
    if (option->kind == VALUE_FLAG)
        *(bool *)member = true;
    else if (*argument == '\0')
        error_set(error, "--%s was given an empty value; give it %s", option->name,
                  option->argument);
    else if (option->kind == VALUE_STRING)
        *(const char **)member = argument;
    else if (option->kind == VALUE_LIST)
        *LIST_APPEND(*(Strings *)member) = argument;
    else if (option->kind == VALUE_COUNT)
        *(size_t *)member = read_count(option, argument, error);
    else
        *(unsigned *)member = read_choice(option, argument, error);
}

static void take_operand(Options *options, const char *operand, Error *error)
{
    if (options->command == COMMAND_TABLES) {
        *LIST_APPEND(options->vms) = operand;
    } else if (options->command != COMMAND_NONE) {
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

static const OptionSpec *option_of(int code)
{
    for (const OptionSpec *option = option_specs; option->name; option++) {
        if (code == option->letter || code == FIRST_LONG_OPTION + (option - option_specs))
            return option;
    }
    return NULL;
}

static void read_arguments(int argc, char **argv, Options *options, GivenOptions *given,
                           Error *error)
{
    /* "-" keeps operands in order whatever POSIXLY_CORRECT says; ":" leaves the messages to us. */
    Buffer letters = {0};
    buffer_add_string(&letters, "-:");
    LIST(struct option) table = {0};
    for (const OptionSpec *option = option_specs; option->name; option++) {
        *LIST_APPEND(table) =
            (struct option){option->name, option->argument ? required_argument : no_argument, NULL,
                            FIRST_LONG_OPTION + (int)(option - option_specs)};
        if (option->letter)
            buffer_format(&letters, "%c%s", option->letter, option->argument ? ":" : "");
    }
    *LIST_APPEND(table) = (struct option){0};

    optind = 0;
    for (int at = 1; !error->failed; at = optind) {
        /* Options after the name of a recorded command are its own, with or without `--`. */
        if (options->command == COMMAND_RECORD && options->operands.count)
            break;
        int code = getopt_long(argc, argv, letters.bytes, table.items, NULL);
        if (code == -1)
            break;
        const OptionSpec *option = option_of(code);
        const char *argument = optarg ? optarg : "";
        if (option) {
            apply(options, option, argument, error);
            *LIST_APPEND(*given) = option;
        } else if (code == OPERAND) {
            take_operand(options, argument, error);
        } else {
            error_set(error,
                      code == ':' ? "%s needs a value; see `vmstats --help`"
                                  : "there is no option %s; see `vmstats --help`",
                      argv[at]);
        }
    }
    for (int at = optind; at < argc && !error->failed; at++) {
        if (options->command == COMMAND_DIFF)
            *LIST_APPEND(options->diff_command) = argv[at];
        else
            take_operand(options, argv[at], error);
    }
    buffer_release(&letters);
    free(table.items);
}

static void check_given(const Options *options, const GivenOptions *given, Error *error)
{
    if (options->command == COMMAND_NONE && !options->help && !options->version)
        error_set(error, "no command was given; try `vmstats summarize FILE`, or `vmstats --help`");
    for (size_t i = 0; i < given->count && options->command != COMMAND_NONE; i++) {
        const char *command = command_specs[options->command].name;
        if (!option_applies(given->items[i], options->command))
            error_set(error, "`%s` does not take --%s; see `vmstats %s --help`", command,
                      given->items[i]->name, command);
    }
    for (size_t i = 0; i < options->tags.count; i++) {
        const char *tag = options->tags.items[i];
        if (!strchr(tag, '=') || *tag == '=')
            error_set(error, "--tag cannot be `%s`; give KEY=VALUE, as in commit=3f2a9c1", tag);
    }
}

bool options_parse(int argc, char **argv, Options *options, Error *error)
{
    GivenOptions given = {0};
    options->command = COMMAND_NONE;
    read_arguments(argc, argv, options, &given, error);
    check_given(options, &given, error);
    free(given.items);

    options->parts |= options->part_globs.count || options->part_name;
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    if (options->jobs == 0)
        options->jobs = cores > 0 ? (size_t)cores : 1;
    if (options->jobs > MOST_JOBS)
        options->jobs = MOST_JOBS;
    return !error->failed;
}

void options_release(Options *options)
{
    free(options->operands.items);
    free(options->diff_command.items);
    for (const OptionSpec *option = option_specs; option->name; option++) {
        if (option->kind == VALUE_LIST)
            free(((Strings *)member_of(options, option))->items);
    }
}

const char *split_label(const char *argument, Text *label)
{
    const char *equals = strchr(argument, '=');
    struct stat status;
    *label = (Text){argument, 0};
    if (!equals || equals == argument || lstat(argument, &status) == 0)
        return argument;
    *label = text_between(argument, equals);
    return equals + 1;
}
