/* Where the threads put what they read. Which part and repetition a file belongs to, and whether
 * it repeats another, can only be told once all are read, so samples wait here by their path. */
#ifndef VMSTATS_GATHER_SHELF_H
#define VMSTATS_GATHER_SHELF_H

#include "vmstats/gather.h"

/* Files with equal addresses add up. All strings are borrowed, and none is NULL. */
typedef struct {
    size_t input;
    const char *in_directory; /* as much of the path below the input as the options need */
    const char *archive;      /* the archive, if they need a path inside it too */
    const char *in_archive;
    const char *job_log; /* the file's own name, if it may repeat another of a GitHub log zip */
} Address;

/* Adds a string that differs for any two addresses that do. */
void address_add_key(const Address *address, Buffer *into);

/* Empty when zeroed. The caller serializes all use. */
typedef struct {
    Names keys;
    LIST(struct Parcel *) parcels;
    Names archives;
    LIST(size_t) wrappers; /* by archive */
    Arena arena;
} Shelf;

/* Takes the sample's records, and its warnings if not NULL. A saved run's sample may have names. */
void shelf_put(Shelf *shelf, const Address *address, Sample *sample, const Warnings *warnings);

/* Notes how many folders enclose all the dumps of an archive, as `tar cf suite.tar base` leaves. */
void shelf_note_wrappers(Shelf *shelf, const char *archive, size_t wrappers);

/* Moves everything to the inputs' runs. */
void shelf_deliver(Shelf *shelf, const Input *inputs, const Gathering *gathering);
void shelf_release(Shelf *shelf);

/* Whether a file is named as those of a GitHub log zip are: "0_build.txt", "build/3_Test.txt". */
bool is_named_like_job_log(const char *path);

#endif
