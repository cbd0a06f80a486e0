/* Ruby's debug counters (debug_counter.c). A counter keeps its printed name; the instruction
 * counter's go under INSN_FIELD. */
#ifndef VMSTATS_VM_RUBY_DEBUG_COUNTERS_H
#define VMSTATS_VM_RUBY_DEBUG_COUNTERS_H

#include "hash.h"

#define NEW_IN_2_7 "mc_miss_by_nome"

#define INSN_FIELD "insn"

typedef struct {
    DumpNote note;
    Counters counters;
    enum { DUMP_FINAL, DUMP_SNAPSHOT, DUMP_STAT } sort;
} RubyDump;

typedef struct {
    Reader reader;
    LIST(RubyDump) open; /* the newest dumps, which may still get lines or be superseded */
    size_t dumps_seen;
    int64_t first_pid;
    bool has_pid;
    HashText hash;
} RubyReader;

void ruby_read(Reader *reader, Block *block);
void ruby_end_file(Reader *reader);
void ruby_close(Reader *reader);

void ruby_tabulate(Section *section, const Record *record, const Symbols *symbols);
void ruby_explain(Section *section);

#endif
