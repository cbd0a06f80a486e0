/* Ruby hashes as `p` and `pp` print them, in which both Ruby and YJIT can give their counters. */
#ifndef VMSTATS_VM_RUBY_HASH_H
#define VMSTATS_VM_RUBY_HASH_H

#include "vmstats/vm.h"

/* Empty when zeroed. The owner releases `text`. */
typedef struct {
    Buffer text; /* from just after the opening brace */
    size_t depth;
} HashText;

typedef enum { HASH_ABSENT, HASH_OPEN, HASH_COMPLETE } HashProgress;

/* Starts on a line where one of the keys (ending in NULL) follows a brace, and goes on to the
 * closing brace. HASH_ABSENT means that the line is no part of such a hash. */
HashProgress hash_collect(HashText *hash, Reader *reader, Text line, const char *const *keys);

/* Drops an unfinished hash, with a warning. */
void hash_abandon(HashText *hash, Reader *reader);

/* Takes the next entry. The value of a nested hash starts after its brace. */
bool hash_take_entry(Text *entries, Text *key, Text *value);

/* Whether `later` can be the same counts read again: each sum that both have is as large in it. */
bool snapshot_continues(const Counters *earlier, const Counters *later);

#endif
