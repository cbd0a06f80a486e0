/* Every command and option, as data for the parser, --help and the completions. */
#include "options.h"

const CommandSpec command_specs[COMMAND_COUNT] = {
    [COMMAND_DIFF] =
        {"diff", "[BASE [HEAD]] -- COMMAND...", "find what got slower, and where",
         "BASE and HEAD are git revisions or folders. Without HEAD it is the working tree,\n"
         "without either BASE is the last commit, and main... is the merge base. The command\n"
         "runs on both in turn, in checkouts of their own. The report is that of compare.\n"},
    [COMMAND_RECORD] =
        {"record", "-- COMMAND [ARG...]", "run a program with its VM's counters on",
         "The report is that of summarize. The VM follows from the command's name or its\n"
         "#! line; where it does not, give --vm.\n"},
    [COMMAND_SUMMARIZE] =
        {"summarize", "[INPUT...]", "add up dumps, and report on them",
         "An INPUT is a file, a directory, an archive, - for standard input, a saved run\n"
         "(-o run.json), or the JSON of a VM's own tool. Without one, vmstats reads a\n"
         "pipe or file on standard input, or else the default input below.\n"},
    [COMMAND_COMPARE] =
        {"compare", "[LABEL=]BASE [LABEL=]HEAD...", "set runs against the first",
         "Each run is any input that summarize takes. Inputs with one LABEL add up.\n"
         "A RULE is 'TABLE/ROW/COLUMN > LIMIT', with a limit such as +2%, +500 or 0.95.\n"},
    [COMMAND_TREND] =
        {"trend", "[LABEL=]RUN...", "find steps and drifts in a history",
         "Each RUN is any input that summarize takes, oldest first. The children of a lone\n"
         "folder or archive are the runs. If all have a `date` tag, that orders them.\n"},
    [COMMAND_EXPLAIN] =
        {"explain", "NAME", "say what a name means, and what to try",
         "NAME is a row, column or table of a report. With --symbols and the VM's source\n"
         "tree, a failure kind comes with each line that counts it.\n"},
    [COMMAND_TABLES] =
        {"tables", "[VM]", "list the ids of tables and columns",
         "These are for --table, --sort and rules. A * stands for a table for each opcode\n"
         "or the like. VM is anything that --vm takes.\n"},
    [COMMAND_SYMBOLS] =
        {"symbols", "[FAMILY [KIND]]", "list kind numbers, their defines and text",
         "FAMILY is an opcode such as LOAD_ATTR, and KIND a number, a define or a text.\n"
         "The names are those of the newest built-in version, unless --symbols is given.\n"},
    [COMMAND_COMPLETIONS] = {"completions", "bash|zsh|fish", "print a shell's completion script",
                             "`make install` puts these scripts where the shells look for them.\n"},
};

#define DIFF (1U << COMMAND_DIFF)
#define RECORD (1U << COMMAND_RECORD)
#define SYMBOLS (1U << COMMAND_SYMBOLS)
#define EXPLAIN (1U << COMMAND_EXPLAIN)
#define TABLES (1U << COMMAND_TABLES)
#define SAVING (RECORD | 1U << COMMAND_SUMMARIZE)
#define READING (1U << COMMAND_SUMMARIZE | 1U << COMMAND_COMPARE | 1U << COMMAND_TREND)
#define COUNTING (READING | RECORD | DIFF)
#define REPORTING (COUNTING | SYMBOLS)
#define ALL (~0U)

/* The type of the member says how the argument is read. */
#define SETS(member)                                                                               \
    _Generic(((Options *)0)->member, bool: VALUE_FLAG, const char *: VALUE_STRING, Strings: VALUE_LIST, size_t: VALUE_COUNT), offsetof(Options, member)
#define CHOOSES(member) VALUE_CHOICE, offsetof(Options, member)

const OptionSpec option_specs[] = {
    {"format", 'f', REPORTING, "table|markdown|json|html|csv|github|folded",
     "the format of standard output (default: table)", CHOOSES(format)},
    {"output", 'o', REPORTING, "FILE", "write a .txt, .md, .json, .html, .csv or .folded file",
     SETS(outputs)},
    {"brief", 0, COUNTING, NULL, "show only the verdict, findings and main changes",
     SETS(selection.brief)},
    {"about", 0, COUNTING, "NAME", "show all on one opcode, counter, function or file",
     SETS(selection.about)},
    {"table", 0, COUNTING, "TABLE", "show only table ids that match; repeatable",
     SETS(selection.tables)},
    {"row", 0, COUNTING, "GLOB", "show only row keys that match; repeatable", SETS(selection.rows)},
    {"sort", 0, COUNTING, "COLUMN", "order rows by this column, or by its change",
     SETS(selection.sort)},
    {"top", 0, COUNTING, "N", "show N rows of each table", SETS(selection.top)},
    {"all", 0, COUNTING, NULL, "show every table and row, unchanged ones too", SETS(selection.all)},
    {"vm", 0, COUNTING | EXPLAIN | TABLES, "VM", "use only this VM, or a description; repeatable",
     SETS(vms)},
    {"symbols", 0, REPORTING | EXPLAIN, "SOURCE",
     "take names from a version, source tree or C file", SETS(symbols)},
    {"fail-if", 0, COUNTING, "RULE", "exit with status 1 if the rule holds; repeatable",
     SETS(fail_if)},
    {"rules", 0, COUNTING, "FILE", "read rules from a file, one a line", SETS(rule_files)},
    {"repeats", 0, READING, NULL, "each child of an input is one repetition", SETS(repeats)},
    {"parts", 0, READING, NULL, "each child of an input is a part of a suite", SETS(parts)},
    {"part", 0, READING, "GLOB", "read only these parts; repeatable", SETS(part_globs)},
    {"part-name", 0, READING, "REGEX", "name each part by the first group of REGEX",
     SETS(part_name)},
    {"repeat", 0, RECORD | DIFF, "N", "run the command N times, as repetitions", SETS(repeat)},
    {"max-time", 0, DIFF, "SECONDS", "stop repeating after this long (default: 30)",
     SETS(max_time)},
    {"setup", 0, DIFF, "COMMAND", "run this once on each side, as to build it", SETS(setup)},
    {"bisect", 0, DIFF, NULL, "also find the commit that brought the change", SETS(bisect)},
    {"keep", 0, RECORD, "DIR", "keep the raw dumps in this folder", SETS(keep)},
    {"tag", 0, SAVING, "KEY=VALUE", "note a commit, date or the like; repeatable", SETS(tags)},
    {"json-output", 0, SAVING, "FILE", "also write the raw sums for the VM's own tool",
     SETS(json_output)},
    {"max-bytes", 0, COUNTING, "N", "keep Markdown and plain reports within N bytes",
     SETS(max_bytes)},
    {"strict", 0, COUNTING, NULL, "exit with status 2 on any warning", SETS(strict)},
    {"jobs", 'j', COUNTING, "N", "read with N threads (default: one a core)", SETS(jobs)},
    {"color", 0, REPORTING | EXPLAIN | TABLES, "auto|always|never",
     "colour standard output (default: auto)", CHOOSES(color)},
    {"export", 0, SYMBOLS, NULL, "print all names in the form of the built-in ones", SETS(export)},
    {"help", 'h', ALL, NULL, "show this help", SETS(help)},
    {"version", 0, ALL, NULL, "show the version", SETS(version)},
    {0},
};
