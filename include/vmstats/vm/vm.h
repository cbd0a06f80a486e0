/* What a VM gives to vmstats: a reader from lines to counters, and a way from counters to the
 * tables of its schema. A VM opens no file, prints nothing and knows no output format.
 * man/architecture.md shows how to add one. */
#ifndef VMSTATS_VM_VM_H
#define VMSTATS_VM_VM_H

#include "vmstats/tables/coverage.h"
#include "vmstats/tables/tabulate.h"
#include "vmstats/vm/reader.h"
#include "vmstats/vm/resolver.h"

struct Vm {
    const Schema *schema;
    const char *how_to_get; /* in one line, how to switch the counters on */

    /* A line that holds one of these words is offered to the reader; the list ends in NULL. They
     * are looked for before tabs become spaces, and one of under 6 bytes slows the search.
     * A word written with ^ before it begins the first line of a dump: whatever precedes it is a
     * log's prefix, and is taken off the lines that follow too.
     * With no list, the VM is offered every line that no other takes. */
    const char *const *markers;

    /* For a format without markers: whether the file with this name and start is all its own.
     * Optional. */
    bool (*claims_file)(const char *name, Text head);

    size_t reader_size;

    /* Takes lines from the block for as long as they are its own. */
    void (*read)(Reader *reader, Block *block);

    /* Counts what needs a whole file, and makes ready for the next.
     * The reader's position is then the file's last line. */
    void (*end_file)(Reader *reader);

    /* Puts any counts still held into the reader's data, and frees what the reader holds. Optional.
     */
    void (*close)(Reader *reader);

    /* Between files: puts those counts there too, but keeps what the reader has learnt, for the
     * next repetition. Until that, its `data` is NULL. Without this, each repetition has a new
     * reader. */
    void (*flush)(Reader *reader);

    /* For what the schema cannot say. It is called in place of the steps in tabulate.h, and calls
     * those itself. Optional. */
    void (*tabulate)(Section *section, const VmData *data, const Symbols *symbols);

    /* All optional. */
    const Aspect *aspects;     /* the figures that a run may lack */
    const char *file_counters; /* patterns of the counters that have a path, as their {file} */
    bool lacks_folders;        /* it prints base names, which the profile's files may complete */
    const char *default_folder;
    const Resolver *resolver;
    const NativeJson *native_json;
    const struct Recorder *recorder; /* see recorder.h */

    /* Turns the data of a saved run into today's, if its version is 1, or up to `last_migrated`. */
    void (*migrate)(VmData *data);
    int last_migrated;
};

/* Gives the paths in the VM's file_counters their names, so that a recording keeps neither a path
 * of this machine nor the text of generated code. Not for a dump that the user made, whose rows'
 * keys spell files as it does. */
void vm_name_files(const Vm *vm, Counters *counters, const char *root);

/* Fills and finishes a new section of one run. The data may be that of a whole run, a part or a
 * repetition; the symbols are those of the run. `memo` may be NULL. */
void tabulate(Section *section, const Vm *vm, const VmData *data, const Symbols *symbols,
              Memo *memo);

#endif
