#ifndef VMSTATS_VM_LUAJIT_READ_H
#define VMSTATS_VM_LUAJIT_READ_H

#include "vmstats/base/map.h"
#include "vmstats/vm/vm.h"

typedef struct {
    Reader reader;

    /* Both end at a flush. */
    Map starts; /* by "FILE\tLINE" */
    Map roots;  /* by trace number: the start of the trace's root */
} LuajitReader;

void luajit_read(Reader *reader, Block *block);
void luajit_end_file(Reader *reader);

#endif
