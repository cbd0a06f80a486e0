/* The bytes of each function, from the JSON that --print_instructions_sizes_to writes. */
#ifndef VMSTATS_VM_DART_SIZES_H
#define VMSTATS_VM_DART_SIZES_H

#include "vmstats/vm/vm.h"

#define MEMBER_COUNTER "member\t{function}\t{file}"

extern const NativeJson dart_sizes_json;
extern const struct Recorder dart_recorder;

#endif
