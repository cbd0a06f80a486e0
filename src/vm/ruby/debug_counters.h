/* Ruby's debug counters (debug_counter.c). A counter keeps its printed name; the instruction
 * counter's go under INSN_FIELD. */
#ifndef VMSTATS_VM_RUBY_DEBUG_COUNTERS_H
#define VMSTATS_VM_RUBY_DEBUG_COUNTERS_H

#include "vmstats/vm/hash.h"
#include "vmstats/vm/vm.h"

#define NEW_IN_2_7 "mc_miss_by_nome"

#define INSN_FIELD "insn"

typedef struct {
    Reader reader;
    Dumps open; /* the newest dumps, which may still get lines */
    Snapshots snapshots;
    HashText hash;
} RubyReader;

extern const char *const ruby_markers[];

void ruby_read(Reader *reader, Block *block);
void ruby_end_file(Reader *reader);

/* Saved runs of version 1 have another name for the layout of Ruby 3.3. */
void ruby_migrate(VmData *data);

#endif
