/* For a VM whose dumps hold numbers that its source gives names to. */
#ifndef VMSTATS_VM_RESOLVER_H
#define VMSTATS_VM_RESOLVER_H

#include "vmstats/symbols/symbols.h"
#include "vmstats/tables/report.h"

typedef struct {
    const char *version, *text;
} BuiltInSymbols;

/* A row that the symbols give a name to. */
typedef struct {
    const char *key;
    const char *table;    /* as in its TableSpec; NULL if that table has rows besides these */
    const char *subject;  /* may be NULL, as may the two below */
    const char *constant; /* its name in the source */
    const char *note;     /* plain words */
    const char *sort;     /* static, as in "a failure kind" */
    bool is_doubtful;     /* the tables of many subjects could have it, and this one may not */
} KnownRow;

/* Empty when zeroed. Its strings are static or in the arena. */
typedef struct {
    LIST(KnownRow) list;
    Arena arena;
} KnownRows;

typedef struct Resolver Resolver;
struct Resolver {
    const BuiltInSymbols *built_in; /* oldest first; ends in a zeroed entry */
    const char *const *tree_files;  /* where a source tree may keep names; ends in NULL */
    const char *wanted;             /* for messages: what such a file must define */

    /* Adds the names as text. Texts may be joined, and the earlier then has precedence. */
    void (*from_source)(const Resolver *resolver, const CSource *source, Buffer *into);

    /* Leaves in data->symbols the names to read it with. `given` may have SYMBOLS_NONE. */
    void (*resolve)(VmData *data, const Symbols *given);

    /* For `vmstats explain`: adds the rows that a text of from_source() names. */
    void (*list_rows)(const Resolver *resolver, const char *names, KnownRows *rows);

    /* Optional, for a name that has its meaning from another. Returns NULL if it has none. */
    const Meaning *(*borrowed_meaning)(const char *name);
    const char *borrowing_note; /* plain words on such names */

    /* The report of `vmstats symbols`, if the VM has one. Family and kind may be NULL. */
    const Schema *listing;
    bool (*list)(Section *section, const Symbols *symbols, const char *family, const char *kind,
                 Error *error);
};

#endif
