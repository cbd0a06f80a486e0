/* Reads the stacks of a running Ruby from its memory. Ruby runs no code for this and gets no
 * signal, so neither the program nor the JIT's counts can tell. */
#ifndef VMSTATS_VM_RUBY_STACKS_H
#define VMSTATS_VM_RUBY_STACKS_H

#include "vmstats/vm/remote.h"
#include "vmstats/vm/samples.h"

typedef struct RubyStacks RubyStacks;

/* Whether the structures of a version such as "3.4.8" are known. */
bool ruby_stacks_know(Text version);

/* `main_thread` is the address of that Thread object. Functions are added to `places`. Stacks with
 * code from below `probes` are left out. Returns NULL if no such thread can be read there. */
RubyStacks *ruby_stacks_new(pid_t pid, Text version, uint64_t main_thread, Places *places,
                            const char *probes);

/* Fills `frames`, which has room for STACK_DEPTH_LIMIT, from the outermost. Returns their number.
 */
size_t ruby_stacks_read(RubyStacks *self, pid_t thread, Place *frames);

/* Until this is called, methods written in C have numbers for names. `symbols` maps the address
 * of a Symbol to its name, a Text. */
void ruby_stacks_name_c_methods(RubyStacks *self, const Map *symbols);

void ruby_stacks_free(RubyStacks *self);

extern const Sampler ruby_sampler;

#endif
