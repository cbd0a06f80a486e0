/* The opcodes of a run, by name and by family. Before 3.13 a dump has only their numbers, and no
 * dump says which family an opcode is of, so the schema's sources cannot take their counters. */
#ifndef VMSTATS_VM_CPYTHON_OPCODES_H
#define VMSTATS_VM_CPYTHON_OPCODES_H

#include "keys.h"
#include "vmstats/tables/report.h"
#include "vocabulary.h"

typedef struct {
    const char *name;
    uint64_t figures[OPCODE_FIGURE_COUNT];
    bool deferred_unknown;
    bool is_specializable; /* the generic form of a family */
    const char *family;    /* of a specialized opcode, else NULL */
    bool has_members;
    uint64_t member_hits, member_misses;
    uint64_t tier_2_executions;                       /* of the generic form */
    Table *predecessors, *successors, *failure_kinds; /* NULL until needed */
} Opcode;

/* Starts zeroed, but for the section, the vocabulary and the counters. */
typedef struct {
    Section *section;
    const Vocabulary *vocabulary;
    const Counters *counters;
    uint64_t attempts; /* of all failure kinds */
    Names spellings;   /* as the dump has them: names or numbers */
    LIST(Opcode *) list;
    LIST(Opcode *) generic_forms;
    bool numeric;
    Table *pairs; /* NULL until needed */
    Buffer scratch;
} Opcodes;

/* Ignores a counter that is of no opcode. Pairs and failure kinds go straight to their tables. */
void opcodes_add_counter(Opcodes *opcodes, Text name, Key key, uint64_t count);

/* Finds each opcode's family. `may_be_patched` says that the names are not the build's own. */
void opcodes_link(Opcodes *opcodes, bool may_be_patched);

/* The generic form that has this name, or else the longest that the name extends; or NULL. */
Opcode *opcodes_generic_form(const Opcodes *opcodes, const char *name);

/* Warns of what makes the figures doubtful. The overview must be filled. */
void opcodes_check(const Opcodes *opcodes);
void opcodes_release(Opcodes *opcodes);

/* Fills the tables of opcodes and families, once the uops are tied to them. */
void cpython_tabulate_opcodes(const Opcodes *opcodes);

/* Whether every dump of the sum had its kinds' executions estimated: see kind_executions.h. */
bool opcodes_know_kind_executions(const Opcodes *opcodes);

/* The reasons of opportunities that are of no one failure kind. */
#define ALL_KINDS "all kinds"
#define FAILED_GUARDS "misses"

/* Follows tabulate_figures(). */
void cpython_tabulate_opportunities(const Opcodes *opcodes);

#endif
