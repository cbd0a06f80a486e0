/* Where the threads put what they read. Which run, part and repetition a file belongs to, and
 * whether it repeats another, can only be told once all are read, so repetitions wait here by path.
 */
#ifndef VMSTATS_LOAD_PENDING_H
#define VMSTATS_LOAD_PENDING_H

#include "paths.h"
#include "vmstats/load/load.h"

/* Files with equal addresses add up. All strings are borrowed, and none is NULL. */
typedef struct {
    size_t input;
    const char *path;      /* as much of the path below the input as the options need */
    const char *job_log;   /* the file's own name, if it may repeat another of a GitHub log zip */
    const char *sums_file; /* of JSON that holds sums of dumps, the name of the first such file */
    bool is_saved_run;
    bool of_loose_files; /* dumps that are each an input; `input` is then their run's first */
} Address;

/* Adds a string that differs for any two addresses that do. */
void address_add_key(const Address *address, Buffer *into);

typedef struct {
    Address address;
    Repetition repetition; /* one from JSON may have names of its own */
    Warnings warnings;
    LIST(Field) tags;
    bool is_later_part; /* its saved run has another part before it */
    bool is_timing;     /* it is one of a harness's values: see timings.h */
} PendingRepetition;

/* How an archive's dumps lie in it. */
typedef struct {
    size_t wrappers; /* folders that enclose them all */
    bool is_certain; /* the archive itself says that it was made of that folder */
    size_t deepest;  /* the depth of the deepest */
} ArchiveShape;

/* Empty when zeroed, but for `names`. The caller serializes all use. */
typedef struct {
    Names keys;
    LIST(PendingRepetition *) repetitions;
    Names archives;
    LIST(ArchiveShape) shapes; /* by archive */
    SharedNames *names;        /* the only table that any of its counters share */
    bool shares, packs;        /* all counters come to share it, and are packed */
    Arena arena;
} Pending;

/* Takes the repetition's records. Returns where they went. */
PendingRepetition *pending_add(Pending *pending, const Address *address, Repetition *repetition);
void pending_add_tags(Pending *pending, PendingRepetition *repetition, const Run *from);

/* `path` is that of the archive below the input. */
void pending_add_archive(Pending *pending, size_t input, Text path, ArchiveShape shape);

/* How many levels of a path below an input have a meaning. */
size_t levels_wanted(const Gathering *gathering);

/* Once all files are read: those levels of an address. */
Levels pending_levels(const Pending *pending, const Address *address, const Gathering *gathering);
void pending_release(Pending *pending);

#endif
