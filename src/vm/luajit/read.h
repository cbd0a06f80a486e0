/* The reader of the log of `luajit -jv`. */
#ifndef VMSTATS_VM_LUAJIT_READ_H
#define VMSTATS_VM_LUAJIT_READ_H

#include "vmstats/base/map.h"
#include "vmstats/vm/vm.h"

typedef struct {
    Reader reader;

    /* These end at a flush, and where the next process's log starts. */
    Map starts; /* by "FILE\tLINE" */
    Map roots;  /* by trace number: the start of the trace's root */
    uint64_t traces;
    bool knows_first_trace;
} LuajitReader;

void luajit_read(Reader *reader, Block *block);
void luajit_end_file(Reader *reader);

#endif
