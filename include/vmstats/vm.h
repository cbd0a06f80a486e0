/* What a VM gives to vmstats: a reader from lines to counters, and a way from counters to the
 * tables of its schema. A VM opens no file, prints nothing and knows no output format.
 * man/architecture.md shows how to add one. */
#ifndef VMSTATS_VM_H
#define VMSTATS_VM_H

#include "vmstats/input.h"
#include "vmstats/report.h"
#include "vmstats/symbols.h"

/* The first member of each VM's reader, which starts zeroed and reads many files in turn. */
typedef struct {
    Record *record; /* where the counters go */
    Warnings *warnings;
    Place place;
    bool unterminated; /* for reader_take_lines(): the line is the file's last, and may be cut */

    /* Set by the reader. */
    bool in_dump; /* it wants every line, not only those with one of its markers */
    bool found;   /* this file holds something of its VM, if only zeros */
} Reader;

/* Feeds lines to `take`, without their trailing blanks, until it refuses one. */
static inline void reader_take_lines(Reader *reader, Block *block, bool (*take)(Reader *, Text))
{
    reader->unterminated = block->unterminated;
    while (block->rest.size) {
        Text rest = block->rest;
        reader->place.line = block->line;
        if (!take(reader, text_trim_end(text_take_field(&rest, '\n'))))
            return;
        block->rest = rest;
        block->line++;
    }
}

void reader_warn(Reader *reader, const char *prose);
void reader_warn_of_damage(Reader *reader);

typedef struct {
    const char *version, *text;
} BuiltInSymbols;

/* For a VM whose dumps hold numbers that its source gives names to. */
typedef struct {
    const BuiltInSymbols *built_in; /* oldest first; ends in a zeroed entry */
    const char *const *tree_files;  /* where a source tree may keep names; ends in NULL */
    const char *wanted;             /* for messages: what such a file must define */

    /* Adds the names as text. Texts may be joined, and the earlier then has precedence. */
    void (*from_source)(const CSource *source, Buffer *into);

    /* Leaves in record->symbols the names to read it with. `given` may have SYMBOLS_NONE. */
    void (*resolve)(Record *record, const Symbols *given);

    /* The report of `vmstats symbols`. Family and kind may be NULL. */
    const Schema *listing;
    bool (*list)(Section *section, const Symbols *symbols, const char *family, const char *kind,
                 Error *error);
} Resolver;

/* For a VM whose own tools keep sums in JSON. */
typedef struct {
    const char *const *markers; /* text that tells such a file even when broken; ends in NULL */
    bool (*claims)(const json_t *document);

    /* Integers that jansson cannot hold arrive as strings of digits. */
    void (*read)(Reader *reader, json_t *document);
    json_t *(*write)(const Record *record); /* returns a new reference; optional */
} NativeJson;

typedef struct {
    const Schema *schema;
    const char *how_to_get; /* in one line, how to switch the counters on */

    /* A dump's first line must hold one of these words, of SHORTEST_MARKER bytes or more and
     * without blanks. Ends in NULL. */
    const char *const *markers;

    size_t reader_size;

    /* Takes lines from the block for as long as they are its own. */
    void (*read)(Reader *reader, Block *block);

    /* Settles what needs a whole file, and makes ready for the next.
     * The reader's place is then the file's last line. */
    void (*end_file)(Reader *reader);

    /* Puts any counts still held into the record, and frees what the reader holds. Optional. */
    void (*close)(Reader *reader);

    /* Fills a section's tables from a record, with the run's symbols. */
    void (*tabulate)(Section *section, const Record *record, const Symbols *symbols);

    /* Adds the findings of a summary, most important first, from the finished tables alone. */
    void (*explain)(Section *section);

    /* All optional. */
    const char *default_folder;
    const Resolver *resolver;
    const NativeJson *native_json;
} Vm;

/* The registry, in the order of a report. Ends in NULL, and has at most VM_LIMIT entries. */
enum { VM_LIMIT = 32 };
extern const Vm *const vms[];

/* Returns the registry's copy of an id, or NULL. */
const char *vm_find_id(const char *id);

#endif
