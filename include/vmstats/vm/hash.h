/* Counters that a program prints as a hash: {:a=>1}, {a: 1} or {"a": 1}, on one line of a log or
 * over several, or anywhere in a JSON file. Such a hash is a snapshot. */
#ifndef VMSTATS_VM_HASH_H
#define VMSTATS_VM_HASH_H

#include "vmstats/vm/framing.h"

typedef struct HashKind {
    /* A hash is found by these, so all must be markers of the VM. The first is first in the VM's
     * own order. Both lists end in NULL. */
    const char *const *first_keys;
    const char *const *own_keys; /* it is of this kind if it has one of these */

    /* Fills the dump's counters from the text after the opening brace. */
    void (*read)(Reader *reader, Text entries, Dump *dump);

    const char *suite_member; /* what holds the hash in the results of a benchmark suite, or NULL */
} HashKind;

/* Takes the next entry. The value of a nested hash starts after its brace. */
bool hash_take_entry(Text *entries, Text *key, Text *value);

/* Reads 12, and also 12.0 and "12", as a tool between the VM and us may have made of it. */
bool hash_value_to_count(Text value, uint64_t *count);

/* ---- In a log ---- */

/* Empty when zeroed. */
typedef struct {
    size_t depth;  /* above 0 while a hash is open */
    Buffer before; /* what its first line had before it */
    Buffer entries;
    InputPosition start;
    bool lacks_start;
} HashText;

/* Reads each hash of the kind that ends on this line into a dump, and adds that to the list.
 * Returns false if the line is part of none. */
bool hash_collect(HashText *hash, const HashKind *kind, Reader *reader, Text line, Dumps *into);

/* Drops an unfinished hash with a warning, and releases the rest. */
void hash_finish(HashText *hash, const HashKind *kind, Reader *reader);

/* ---- In JSON ---- */

bool hash_is_in_json(const HashKind *kind, const json_t *document);

/* In a suite's results each benchmark is a process and a part; other hashes are snapshots. */
void hash_read_json(const HashKind *kind, Reader *reader, json_t *document);

#endif
