/* Reads integer constants out of C source. It is no preprocessor: it follows no #include, and
 * takes both sides of every conditional but `#if 0`. Knows no VM. */
#ifndef VMSTATS_SYMBOLS_H
#define VMSTATS_SYMBOLS_H

#include "vmstats/base/buffer.h"
#include "vmstats/base/names.h"

enum { C_SOURCE_LIMIT = 16 << 20 };

typedef struct {
    const char *name;
    const char *body;
    const char *heading; /* the last comment above that stands on its own line, or "" */
    size_t file;         /* counts the calls of c_source_add() */
    bool is_number;      /* after c_source_evaluate(): the body is a constant of 0 or more */
    uint64_t number;
} Define;

/* Empty when zeroed. Owns all its strings. */
typedef struct {
    LIST(Define) defines; /* in source order, without function-like macros */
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

#endif
