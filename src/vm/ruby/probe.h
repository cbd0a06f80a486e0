/* What probe/record.rb adds to Ruby's own dumps: allocations, and the places of side exits. */
#ifndef VMSTATS_VM_RUBY_PROBE_H
#define VMSTATS_VM_RUBY_PROBE_H

#include "vmstats/vm/vm.h"

#define RUBY_PROBE_MARKER "vmstats-ruby-"
#define YJIT_PROBE_MARKER "vmstats-yjit-"
#define ZJIT_PROBE_MARKER "vmstats-zjit-"

/* The objects that the program made, from the loading of the probe to its exit. */
#define ALLOCATIONS_COUNTER "allocated_objects"
#define ALLOCATIONS_METRIC                                                                         \
    "allocations", "Objects allocated", UNIT_COUNT, BETTER_LOWER, METRIC_HEADLINE
#define ALLOCATIONS_SYMPTOM                                                                        \
    "overview", "value", "allocations", SYMPTOM_STATE,                                             \
        .at_least = 100000, .factor = 1.25,                                                        \
        .became = "The number of objects allocated {rose} from {from} to {to}"

/* Its value is the number of exits. */
#define EXIT_PLACE_COUNTER "exit_place\t{op}\t{function}\t{file}\t{line}"

/* In place of those, where the user has the JIT trace one counter. */
#define TRACED_COUNTER "traced\t{counter}\t{function}\t{file}\t{line}"

/* The number of processes whose exits were traced. Without it, a run's places are unknown. */
#define EXITS_TRACED_COUNTER "exits_traced"

/* Takes the probe's lines about the reader's VM from the start of the block. */
void ruby_read_probe_lines(Reader *reader, Block *block);

extern const struct Recorder ruby_recorder, yjit_recorder, zjit_recorder;

#endif
