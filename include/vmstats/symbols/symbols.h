/* Reads integer constants out of C source, and finds the one that names a number. It is no
 * preprocessor: it follows no #include, and takes both sides of every conditional but `#if 0`.
 * Knows no VM. */
#ifndef VMSTATS_SYMBOLS_SYMBOLS_H
#define VMSTATS_SYMBOLS_SYMBOLS_H

#include "vmstats/base/buffer.h"
#include "vmstats/base/names.h"

enum { C_SOURCE_LIMIT = 16 << 20 };

/* A #define or an enumerator. One whose value would take a preprocessor to find has no number. */
typedef struct {
    const char *name;
    const char *body;
    const char *heading; /* the last comment above that stands on its own line, or "" */
    const char *comment; /* the one behind a macro, with single spaces, or "" */
    size_t file;         /* counts the calls of c_source_add() */
    bool is_number;      /* after c_source_evaluate(): the body is a constant of 0 or more */
    uint64_t number;
} Define;

/* Empty when zeroed. Owns all its strings. */
typedef struct {
    LIST(Define) defines; /* by file: its macros but the function-like, then its enumerators */
    Buffer code;          /* all but the directives and comments */
    size_t files;
    Arena arena;
} CSource;

void c_source_add(CSource *source, Text file);

/* Works out the defines' values, once every file is added: one may name another. */
void c_source_evaluate(CSource *source);

/* The text between the braces of `array[...] = { ... }`, or an empty one. */
Text c_source_initializer(const CSource *source, const char *array);

/* Takes the next `[INDEX] = VALUE` of an initializer. */
bool c_initializer_take(Text *initializer, Text *index, Text *value);

void c_source_release(CSource *source);

/* ---- Where a constant is used ---- */

typedef struct {
    const char *file;
    uint64_t line;
    const char *function, *code; /* printable; the function may be a macro */
} ConstantUse;

typedef LIST(ConstantUse) ConstantUses;

/* Adds each line on which the body of a function or macro names the constant. Borrows the path. */
void c_find_uses(Text file, const char *path, const char *constant, Arena *arena,
                 ConstantUses *uses);

/* ---- Naming numbers ---- */

typedef struct {
    const char *name;
    uint64_t number;
    const char *detail; /* whatever its VM keeps beside it; may be "" */
} Constant;

/* Empty when zeroed. Owns its strings. */
typedef struct {
    LIST(Constant) list; /* in the order of adding */
    Names names;
} Constants;

/* A name that is known already, or is no C identifier, is ignored. */
void constants_add(Constants *constants, Text name, uint64_t number, Text detail);

/* NULL if there is none. */
const Constant *constants_find(const Constants *constants, Text name);

/* The next constant with that number whose name is the prefix and something more, or NULL.
 * `after` is the previous result, or NULL to start. The prefix may be "". */
const Constant *constants_next(const Constants *constants, const Constant *after, uint64_t number,
                               const char *prefix);
void constants_release(Constants *constants);

#endif
