/* From lines to counters: what the readers of all VMs share. */
#ifndef VMSTATS_VM_READER_H
#define VMSTATS_VM_READER_H

#include "vmstats/input/lines.h"
#include "vmstats/model/saved_run.h"

typedef struct Vm Vm;

/* The first member of each VM's reader, which starts zeroed and reads many files in turn.
 * Where the prefixes of a log's lines tell several sources apart, each has a reader of its own. */
typedef struct {
    const Vm *vm;
    VmData *data;           /* where the counters go */
    Repetition *repetition; /* which holds that data */
    const char *root;       /* the folder in which the command ran, for file_name_add() */
    bool is_recorded;       /* `record` made the file */
    Warnings *warnings;
    Error *error;
    Run *run; /* only for JSON, which may hold several repetitions */
    InputPosition position;
    bool unterminated, shortened; /* as in the Block that is being read */
    bool follows;                 /* in reader_take_line(): it took the line before this one too */
    bool refused;                 /* reader_refuse() was called for this file */
    bool owns_file;               /* its VM claimed the file, so it gets every line */

    /* Set by the reader. */
    bool in_dump;          /* it wants every line, not only those with one of its markers */
    bool found;            /* this file holds something of its VM, if only zeros */
    bool takes_long_lines; /* in a dump, it gets their start, and there is no warning */
} Reader;

/* Gives the next line to `take`, without its trailing blanks, and moves on if that returns true. */
static inline bool reader_take_line(Reader *reader, Block *block, bool (*take)(Reader *, Text))
{
    Text rest = block->rest;
    reader->position.line = block->line;
    if (!take(reader, text_trim_end(text_take_field(&rest, '\n'))))
        return false;
    block->rest = rest;
    block->line++;
    reader->follows = true;
    return true;
}

/* The same for every line, until `take` refuses one. */
static inline void reader_take_lines(Reader *reader, Block *block, bool (*take)(Reader *, Text))
{
    while (block->rest.size && reader_take_line(reader, block, take))
        continue;
}

void reader_warn(Reader *reader, const char *prose);
void reader_warn_of_damage(Reader *reader);

/* Says, once in a file, that it holds output of the VM that cannot be used, and what to do. That is
 * the command's error if the run has no counters, and else a warning. */
void reader_refuse(Reader *reader, const char *prose);

/* Fails the command for a file that cannot be trusted. Returns true, as for a line that is taken.
 */
bool reader_fail(Reader *reader, const char *why);

/* Where a reader of any VM adds the stacks that it finds. */
Profile *reader_profile(Reader *reader);

/* Adds a file to that profile, by the path that the VM gave. An empty path gives NO_FILE. */
FileId reader_source_file(Reader *reader, Text path);

/* While JSON is read: sends the counts that follow to this repetition. Either name may be NULL. */
void reader_enter_repetition(Reader *reader, const char *part, const char *repetition);

/* For a VM whose own tools keep sums in JSON. */
typedef struct {
    const char *const
        *markers; /* text that tells such a file even when broken; ends in NULL. Optional */
    bool (*claims)(const json_t *document);

    /* Integers that jansson cannot hold arrive as strings of digits. */
    void (*read)(Reader *reader, json_t *document);
    json_t *(*write)(const VmData *data); /* returns a new reference; optional */

    /* In place of all those, where the JSON holds hashes of counters; see hash.h. */
    const struct HashKind *hash;
} NativeJson;

#endif
