/* Places in a program: files, functions and lines. Each is kept once in a Places, and is known by
 * its number there, so that a place is a small value that can be compared and used as a key. */
#ifndef VMSTATS_MODEL_PLACES_H
#define VMSTATS_MODEL_PLACES_H

#include "vmstats/base/names.h"
#include "vmstats/model/file_names.h"

typedef uint32_t FileId;
typedef uint32_t FunctionId;

/* The file of a function that has no source, such as one written in C. */
#define NO_FILE UINT32_MAX

#define NAMELESS_FUNCTION "(anonymous)"

typedef struct {
    const char *name; /* printable; as file_name_add() gives it */
    const char *path; /* where it was on this machine, or NULL; never saved */

    /* What tells whether a line changed: see fingerprint.h. Empty if the source was not read. */
    const uint16_t *line_hashes;
    uint32_t line_count;
    bool has_versions; /* runs of different texts were added up, so it has no hashes */
} SourceFile;

typedef struct {
    const char *name; /* printable */
    FileId file;
    uint32_t first_line, last_line; /* 0 if not known */
} Function;

typedef struct {
    FunctionId function;
    uint32_t line; /* 0 if not known */
} Place;

/* Empty when zeroed. Owns all that its files and functions point to. */
typedef struct {
    LIST(SourceFile) files;
    LIST(Function) functions;
    Names file_names, function_keys;
    Buffer key;
    Arena arena;
} Places;

/* Finds or adds a file by its name. An empty name gives NO_FILE. `path` may be empty. */
FileId places_file(Places *places, Text name, Text path);

/* Finds or adds a function. Two with one name and file differ by their first line. */
FunctionId places_function(Places *places, Text name, FileId file, uint32_t first_line);

/* Notes that a function reaches at least to this line. */
static inline void places_extend(Places *places, FunctionId function, uint32_t last_line)
{
    uint32_t *known = &places->functions.items[function].last_line;
    *known = last_line > *known ? last_line : *known;
}

/* Adds one function of `from`, with the name of its file, and returns its number in `into`. */
FunctionId places_copy_function(Places *into, const Places *from, FunctionId function);

/* Returns, for each function of `part`, its number in `whole`, into which `part` was merged. The
 * caller frees the array. */
FunctionId *places_find_all(const Places *whole, const Places *part);

/* The functions' numbers, sorted by name, file and line. The caller frees the array. */
FunctionId *places_sorted_functions(const Places *places);

/* Hashes as text have four hexadecimal digits for each line. */
void source_file_add_hashes(const SourceFile *file, Buffer *into);
bool places_parse_hashes(Places *places, FileId file, Text text);

/* Copies the hashes. A file that is given two different lists keeps neither. */
void places_set_hashes(Places *places, FileId file, const uint16_t *hashes, uint32_t count);

/* Adds all files and functions of `from`. Returns, for each of its functions, the number in
 * `into`; the caller frees the array. */
FunctionId *places_merge(Places *into, const Places *from);

/* NULL for a function without a source. */
static inline const SourceFile *places_file_of(const Places *places, FunctionId function)
{
    FileId file = places->functions.items[function].file;
    return file == NO_FILE ? NULL : &places->files.items[file];
}

void places_release(Places *places);

#endif
