/* Plain words for what LuaJIT's log says. */
#ifndef VMSTATS_VM_LUAJIT_MEANINGS_H
#define VMSTATS_VM_LUAJIT_MEANINGS_H

#include "vmstats/tables/schema.h"

#define NO_MACHINE_CODE "failed to allocate mcode memory"

extern const Meaning luajit_abort_meanings[], luajit_stitch_meanings[], luajit_link_meanings[];

#endif
