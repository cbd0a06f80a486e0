/* What reading leaves behind. A run is a list of repetitions, and a repetition has a VmData for
 * each VM. All of them merge in any order and grouping to the same result, which is the one
 * operation behind threads, directories, saved runs and CI shards.
 * Every struct here is empty when zeroed, and owns all that it points to. */
#ifndef VMSTATS_MODEL_RUN_H
#define VMSTATS_MODEL_RUN_H

#include "vmstats/base/warnings.h"
#include "vmstats/model/gaps.h"
#include "vmstats/model/profile.h"

/* ---- One VM's data ---- */

/* Names for the numbers in a dump, as text that only their VM understands. */
typedef enum { SYMBOLS_NONE, SYMBOLS_BUILT_IN, SYMBOLS_FROM_INPUT, SYMBOLS_GIVEN } SymbolsRank;

typedef struct {
    SymbolsRank rank; /* of two sets, the higher is used */
    char *origin;     /* for the report, such as "built-in 3.13" */
    char *text;
    bool disputed; /* a different set of the same rank was set aside */
} Symbols;

/* Keeps the better of the two sets. */
void symbols_merge(Symbols *into, const Symbols *from);
void symbols_release(Symbols *symbols);

/* A version of the VM whose dumps must not be added to those of any other. */
typedef struct {
    char *version;
    InputPosition first;
} Layout;

typedef struct {
    char *vm;          /* its id */
    char *description; /* the JSON that defines a VM that is not built in, or NULL */
    uint64_t dumps;    /* data without any counts as absent */
    Counters counters;
    Gaps gaps;       /* what those dumps could not see */
    Profile profile; /* empty but for TIME_VM */
    Symbols symbols;
    LIST(Layout) layouts;
    char *versions; /* of a VM whose versions add up: sorted, and joined by ", "; or NULL */
} VmData;

/* Copies the strings that it is given. */
void vm_data_add_layout(VmData *data, const char *version, InputPosition position);

/* Notes a version, or several joined as in VmData.versions, whose dumps add up with any other's. */
void vm_data_add_version(VmData *data, const char *version);

/* The version of the dumps, or NULL if none told. */
const char *vm_data_version(const VmData *data);

/* ---- Repetitions and runs ---- */

typedef struct {
    char *part; /* NULL without --parts */
    char *name; /* NULL without --repeats; unique within the part */
    LIST(VmData *) vms;
} Repetition;

/* Finds or adds the VM's data, which never moves. */
VmData *repetition_data(Repetition *repetition, const char *vm);

/* Returns NULL if the repetition has no dump of that VM. */
const VmData *repetition_find(const Repetition *repetition, const char *vm);
bool repetition_has_dumps(const Repetition *repetition);
void repetition_merge(Repetition *into, const Repetition *from);

void repetition_remove(Repetition *repetition, const char *vm);

/* As repetition_merge(), but leaves `from` without data, and copies nothing that it can move. */
void repetition_absorb(Repetition *into, Repetition *from);

/* Puts lists in the order of the inputs, and fails on overflow or dumps of different versions. */
bool repetition_finish(Repetition *repetition, const char *where, Error *error);
void repetition_release(Repetition *repetition);

typedef struct {
    char *label;
    LIST(Repetition *)
    repetitions; /* after run_finish(): none empty, by part and then repetition */
    Names repetition_keys;

    /* The sum of the repetitions, or the only one itself. All are read with its symbols. It is
     * never packed. */
    Repetition *total;
    Warnings warnings;
    bool has_summed_parts; /* a saved run had several parts, which another input lacks */
    LIST(Field) tags;      /* by name; printable and NUL-terminated */
    int saved_version;     /* of the file that saved_run_load() read it from, or else 0 */
    Arena arena;
} Run;

/* Copies both. A tag that the run has already keeps its value, so those of the command line are
 * set before any saved run is read. */
void run_add_tag(Run *run, Text name, Text value);

/* Returns NULL if the run has no such tag. */
const char *run_tag(const Run *run, const char *name);

/* Finds or adds a repetition. Either name may be NULL. */
Repetition *run_repetition(Run *run, const char *part, const char *name);

/* Ends the adding of repetitions, and fills in the total. */
bool run_finish(Run *run, Error *error);

/* Whether a finished run's repetition of this number is the first of a part. */
bool run_starts_part(const Run *run, size_t repetition);
void run_release(Run *run);

#endif
