/* From paths to streams of UTF-8: walks directories and unpacks archives. Knows no VM. */
#ifndef VMSTATS_INPUT_INPUT_H
#define VMSTATS_INPUT_INPUT_H

#include "vmstats/base/buffer.h"
#include "vmstats/model/run.h"

#include <stdatomic.h>
#include <sys/stat.h>

/* ---- Walking ---- */

typedef struct Walk Walk;

/* Lists the regular files below a directory, without dot files and in no particular order.
 * Whatever is passed over gets a warning. The walk borrows its arguments. */
Walk *walk_new(InputPosition root, Warnings *warnings);

/* Returns the next file's path, valid until the next call; NULL at the end or on failure. */
const char *walk_next(Walk *walk, Error *error);
void walk_free(Walk *walk);

/* ---- Paths ---- */

/* The name of a part or run: nbody/, nbody.txt and nbody.json.gz all give nbody. */
Text without_extensions(Text name);

/* The folders, each with its slash, that both paths start with. */
Text path_common_folders(Text a, Text b);

/* ---- Streams ---- */

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
enum { STREAM_HEAD = 4096 };

/* A source of bytes. Each kind of stream has this as its first member. */
typedef struct Stream Stream;
struct Stream {
    /* Gives up to `size` bytes. 0 is the end, unless `error` was set. */
    size_t (*fill)(Stream *stream, char *into, size_t size);
    void (*release)(Stream *stream);
    const char *name;    /* borrowed, for messages: "artifact.zip/logs/run.txt" */
    Error *error;        /* borrowed */
    bool may_read_ahead; /* a core is free, and reading cannot block for ever */
    bool ended;
    size_t head_start, head_end;
    char head[STREAM_HEAD];
};

/* Bytes read so far from all files, for a progress display on another thread. */
typedef atomic_uint_least64_t Meter;

typedef struct {
    Stream stream;
    int descriptor;
    struct stat status;
    uint64_t bytes_read;
    Meter *meter; /* may be NULL */
} FileStream;

/* Reads from a descriptor that stays the caller's. Needs no release. */
bool file_stream_init(FileStream *file, int descriptor, const char *name, Error *error);

/* Adds the names in a folder, but for those that start with a dot. Sets errno on failure. */
bool folder_list(Arena *arena, const char *path, Strings *names);
bool folder_list_all(Arena *arena, const char *path, Strings *names); /* but for . and .. */

/* Adds the line without escape sequences, byte-order marks and NULs, and with tabs and no-break
 * spaces as plain spaces. */
void decoration_strip(Text line, Buffer *into);

/* Opens a path for reading. Returns the descriptor, or -1 with the error set. */
int file_open(const char *path, Error *error);

/* Adds a whole file of at most `limit` bytes to the buffer, as UTF-8 without a byte-order mark. */
bool file_read_text(const char *path, size_t limit, Buffer *into, Error *error);

typedef struct {
    Stream stream;
    Text rest;
} TextStream;

/* Reads borrowed memory. Needs no release. */
void text_stream_init(TextStream *stream, Text text, const char *name, Error *error);

size_t stream_read(Stream *stream, char *into, size_t size);

/* The first STREAM_HEAD bytes, or all if there are fewer. Only before any stream_read(). */
Text stream_peek(Stream *stream);

/* Adds the rest of the stream to the buffer. Returns false, and stops, beyond `limit` bytes. */
bool stream_read_all(Stream *stream, size_t limit, Buffer *into);

/* ---- Unpacking ---- */

enum { ARCHIVE_DEPTH_LIMIT = 4 };

/* What is known of a tar or zip once it has been read. */
typedef struct {
    bool is_zip;
    bool has_root; /* it lists a folder that holds all its files, so it was made of that folder */
    size_t root_depth;
    size_t hidden_files; /* passed over, since a name in their path starts with a dot */
} ArchiveContents;

typedef struct {
    /* Gets each file as UTF-8, named below the archives that hold it. It need not read it all. */
    void (*visit)(void *context, Stream *file);
    void (*enter_archive)(void *context, const char *name);
    void (*leave_archive)(void *context, const char *name, const ArchiveContents *contents);
    void *context;
    Warnings *warnings;
    size_t input;
    bool may_read_ahead; /* a core is free to decompress while `visit` parses */
} Unpacking;

/* Visits the file itself or, if it is an archive, each file inside it. Damage may only show at
 * the end: if this fails, whatever was visited must be discarded. */
bool unpack(FileStream *file, const Unpacking *unpacking);

#endif
