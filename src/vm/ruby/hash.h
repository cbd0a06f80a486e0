/* Ruby hashes as `p` and `pp` print them, in which both Ruby and YJIT can give their counters. */
#ifndef VMSTATS_VM_RUBY_HASH_H
#define VMSTATS_VM_RUBY_HASH_H

#include "vmstats/vm.h"

/* Empty when zeroed. The owner releases `text`. */
typedef struct {
    Buffer text; /* from just after the opening brace */
    size_t depth;
} HashText;

typedef struct {
    const char *const *keys; /* one of them is on the line of the opening brace; ends in NULL */
    void (*take)(Reader *reader, Text entries);
} HashKind;

/* Hands over each hash of that kind that ends on this line. False if the line is part of none. */
bool hash_collect(HashText *hash, Reader *reader, Text line, const HashKind *kind);

/* Drops an unfinished hash, with a warning. */
void hash_abandon(HashText *hash, Reader *reader);

/* Takes the next entry. The value of a nested hash starts after its brace. */
bool hash_take_entry(Text *entries, Text *key, Text *value);

/* Whether `later` can be the same counts read again: each sum that both have is as large in it. */
bool snapshot_continues(const Counters *earlier, const Counters *later);

#endif
