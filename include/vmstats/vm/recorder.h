/* How a VM tells `record` to switch its counters on. Nearly all of it is constant data. */
#ifndef VMSTATS_VM_RECORDER_H
#define VMSTATS_VM_RECORDER_H

#include "vmstats/vm/sampler.h"

/* ---- What a VM declares. Every array ends in a zeroed entry. ----
 * Values and arguments may name two private folders, whose paths never need quoting:
 *   {dumps}    every file left here is read, unless its name starts with a dot
 *   {probes}   holds the Recorder's probes, and is not for writing
 * Both last as long as any process of the command does, and serve one that changes its user.
 * In an Insertion, {unique} differs for each start of the program. */

typedef enum {
    SETTING_REPLACE, /* a probe finds the user's own value in VMSTATS_USER_ and the name */
    SETTING_DEFAULT, /* only if the user has not set it */
    SETTING_APPEND,
    SETTING_PREPEND,
} SettingKind;

/* An environment variable, which child processes inherit. */
typedef struct {
    const char *name, *value;
    SettingKind kind;
    bool is_internal;      /* of no interest to the user, and so not announced */
    const char *separator; /* from the user's own value; by default a blank */
    const char *unless;    /* left out if the user's own value holds this text */
    const char *needs;     /* left out unless the answer to the Recorder's query holds this text */
} Setting;

/* Arguments that the VM takes from no variable. They are put into the command if it is that
 * program. A script of the same name, first in PATH, puts them in where a launcher starts it. */
typedef struct {
    const char *program;
    const char *after; /* words that the arguments must start with, and that these then follow */
    const char *arguments; /* separated by blanks */
    const char *unless;    /* globs: left out if any of the program's arguments matches; optional */

    /* In place of `after` and `arguments`: a variable of which the VM prints a remark, one that
     * `on_stderr` drops. Where a launcher has sent standard error elsewhere, the script takes our
     * settings out of this variable, and gives them as arguments. */
    const char *replaces;
} Insertion;

/* A file that the VM loads. scripts/embed makes src/vm/VM/probe/NAME.EXT the array VM_NAME_EXT.
 * It needs no variable that a launcher might drop: {dumps} is {probes}/../dumps. */
typedef struct {
    const char *path; /* below {probes} */
    const char *text;
} Probe;

/* A dump that the VM prints on standard error, from where it is moved to a file. */
typedef struct {
    const char *start; /* its first line begins so, perhaps behind other output; NULL for none */
    const char *lines; /* globs, of which each of its lines matches one */
    bool is_noise;     /* no dump, but the VM's remark on our settings; it is dropped */
} StderrDump;

/* A folder beside kept dumps. Below it, each source file's path leads to a copy of that file as it
 * was, with blanks for its code. */
#define KEPT_LINE_ENDS ".line-ends"

typedef struct Recorder {
    const char *programs;  /* globs of the names of the VM itself */
    const char *launchers; /* globs of other commands that are known to start it */

    /* Optional. The VM answers these arguments with its version, a number with a dot. Behind a
     * launcher `usual_program` is asked, if there is one. */
    const char *const *query;
    const char *usual_program;

    /* Optional. Launchers may prefer the `usual_program` in the folder `bin` of this variable. If
     * that fails the query, the usual one's answer does not count. */
    const char *home_variable;

    /* Where several VMs claim a command: the one that the user asks for, by a flag among the
     * arguments or in a variable of `settings`, or by setting a variable; or else the first whose
     * answer holds `needs`. All optional. */
    const char *own_flag, *own_variable, *needs;

    const Setting *settings;
    const Insertion *insertions;
    const Probe *probes;
    StderrDump on_stderr;
    const Sampler *sampler; /* optional */
    bool dumps_stacks;      /* it needs no sampler */
    bool distorts_time;     /* its counters slow some code much more than other code */
    bool needs_line_ends;   /* its dumps have offsets in source files: see KEPT_LINE_ENDS */

    /* Optional. Called after each run of the command, to turn files in {dumps} that no reader knows
     * into ones that a reader does. Its time is not the command's. `root` is where that ran. */
    void (*convert)(const char *dumps, const char *root);

    /* A killed VM may leave files elsewhere: a pattern takes {pid} from the name of a dump, and a
     * glob of paths names it. Optional. */
    const char *dump_name, *leftovers;

    const char *announcement; /* what was switched on, before the list of settings */
    const char
        *requirement;       /* a sentence on which builds have counters; optional without `needs` */
    const char *if_nothing; /* why else there may be no counters, and what to do */
    const char *sources;    /* globs of its programs' source files */
} Recorder;

#endif
