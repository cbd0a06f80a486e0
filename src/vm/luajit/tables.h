/* What LuaJIT's schema in vm.c is made with: the meanings of rows, and the symptoms. */
#ifndef VMSTATS_VM_LUAJIT_TABLES_H
#define VMSTATS_VM_LUAJIT_TABLES_H

#include "vmstats/tables/schema.h"

#define NO_MACHINE_CODE "failed to allocate mcode memory"

extern const Meaning luajit_abort_meanings[], luajit_stitch_meanings[], luajit_link_meanings[];

extern const Symptom luajit_symptoms[];

bool luajit_reached(const struct Row *row, size_t run);
const char *luajit_comparison_note(const struct Section *joined);

#endif
