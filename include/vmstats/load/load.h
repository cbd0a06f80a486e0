/* From inputs to runs: spreads files over threads, gives each one's lines to the VMs' readers, and
 * files what they count under the right run, part and repetition. */
#ifndef VMSTATS_LOAD_LOAD_H
#define VMSTATS_LOAD_LOAD_H

#include "vmstats/vm/registry.h"

typedef LIST(Run *) Runs;

typedef struct {
    const char *path; /* "-" is standard input */
    Run *run;         /* has its label; several inputs may share it */
} Input;

/* A file that `record` leaves beside its dumps, with the folder in which the command ran. */
#define ROOT_NOTE ".vmstats-root"

/* False for a pipe. */
bool input_can_be_read_again(const Input *input);

typedef struct {
    const Registry *registry;
    const char *root;     /* to which source files are relative, without a ROOT_NOTE; or NULL */
    bool only_registered; /* other VMs in saved runs are passed over, even if described there */
    bool is_history;      /* a run may have no repetitions, as a gap */

    /* If set, there is one input, and each of its direct children becomes a new run here, in no
     * particular order, for the caller to release and free. The input's own run stays empty. */
    Runs *children;
    bool parts, repeats; /* the levels of folders and archives have these meanings */

    /* Saved runs keep the parts and repetitions that they have, even without those two. A folder
     * beside a saved suite is read as that suite was, if its children have the parts' names. */
    bool compares;
    Strings part_globs; /* if there are any, other parts are left out; needs `parts` */
    const char
        *part_name; /* a POSIX extended expression, whose first group names a part; or NULL */
    size_t jobs;
    int standard_input;
    Meter *meter; /* may be NULL */

    /* Files that the command will replace, and so must not read. */
    const struct stat *outputs;
    size_t output_count;
} Gathering;

#define INPUT_IS_OUTPUT "is both an input and an output; write the report elsewhere"

typedef enum { GATHERED, GATHER_FAILED, GATHER_FOUND_NOTHING } GatherResult;

/* Reads all inputs and finishes their runs. Unless GATHERED, the error says why. The result does
 * not depend on the number of jobs or on the order in which directories list their files. */
GatherResult gather(const Input *inputs, size_t count, const Gathering *gathering, Error *error);

#endif
