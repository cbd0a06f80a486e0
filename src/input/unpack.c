/* Tells what a stream holds from its first bytes, and peels it layer by layer. */
#include "layers.h"

#include <unistd.h>

#define BOMB_BYTES ((uint64_t)1 << 30)
enum { BOMB_RATIO = 1000 };

typedef enum { COMPRESSED, ARCHIVE, ENCODED, UNSUPPORTED } Wrapping;

typedef struct {
    const char *format;
    Wrapping wrapping;
    Stream *(*open)(Stream *source, const char *format);
    size_t offset, size;
    const char *bytes;
} Magic;

#define AT(offset, bytes) offset, sizeof(bytes) - 1, bytes

static const Magic magics[] = {
    {"gzip", COMPRESSED, gzip_layer_new, AT(0, "\x1f\x8b")},
    {"zstd", COMPRESSED, zstd_layer_new, AT(0, "\x28\xb5\x2f\xfd")},
    {"zstd", COMPRESSED, zstd_layer_new, AT(0, "\x50\x2a\x4d\x18")}, /* as pzstd starts */
    {"xz", COMPRESSED, archive_layer_new, AT(0, "\xfd\x37zXZ")},
    {"bzip2", COMPRESSED, archive_layer_new, AT(4, "1AY&SY")},
    {"zip", ARCHIVE, archive_layer_new, AT(0, "PK\003\004")},
    {"tar", ARCHIVE, archive_layer_new, AT(257, "ustar\0")},
    {"tar", ARCHIVE, archive_layer_new, AT(257, "ustar  \0")},
    {"UTF-16LE", ENCODED, recoding_layer_new, AT(0, "\xff\xfe")},
    {"UTF-16BE", ENCODED, recoding_layer_new, AT(0, "\xfe\xff")},
    {"7-Zip", UNSUPPORTED, NULL, AT(0, "7z\xbc\xaf")},
    {"split zip", UNSUPPORTED, NULL, AT(0, "PK\007\010")},
    {"lz4", UNSUPPORTED, NULL, AT(0, "\x04\x22\x4d\x18")},
};

static const Magic *identify(Stream *stream)
{
    Text head = stream_peek(stream);
    for (const Magic *magic = magics; magic < magics + COUNT_OF(magics); magic++) {
        if (head.size >= magic->offset + magic->size &&
            memcmp(head.at + magic->offset, magic->bytes, magic->size) == 0)
            return magic;
    }
    return NULL;
}

typedef struct {
    const Unpacking *options;
    const char *name;
    uint64_t file_size;
    const uint64_t *packed; /* stands in for the size of a pipe */
    /* Bytes given out at each level; a .tar.gz has two, with the same bytes. */
    uint64_t unpacked[2 * ARCHIVE_DEPTH_LIMIT + 2];

    /* If every file of the outermost archive is hidden, as in .cache/run/a.txt, it is read again,
     * and the folders that all share no longer count as hiding them. */
    bool has_visible_file, has_hidden_file, reads_again;
    Buffer top_folder;
} Unpacker;

typedef struct {
    size_t depth;  /* archives around the stream; a .tar.gz is one */
    size_t levels; /* layers around the stream */
    bool compressed;
} Nesting;

/* Passes bytes on unchanged, and stops an archive that unpacks without end. */
typedef struct {
    Stream stream;
    Stream *source;
    const Unpacker *unpacker;
    uint64_t *unpacked;
} Guard;

static size_t fill_guarded(Stream *stream, char *into, size_t size)
{
    Guard *guard = (Guard *)stream;
    const Unpacker *unpacker = guard->unpacker;
    size_t got = stream_read(guard->source, into, size);
    *guard->unpacked += got;
    uint64_t packed = unpacker->file_size ? unpacker->file_size : *unpacker->packed;
    if (*guard->unpacked > BOMB_BYTES && *guard->unpacked / BOMB_RATIO > packed) {
        error_set(stream->error,
                  "%s: unpacks to over 1 GiB and 1,000 times its size, which is the limit; "
                  "if that is meant, unpack it first",
                  unpacker->name);
        return 0;
    }
    return got;
}

static void peel(Unpacker *unpacker, Stream *stream, Nesting nesting);

/* NOLINTBEGIN(misc-no-recursion): bounded by ARCHIVE_DEPTH_LIMIT. */
static void peel_guarded(Unpacker *unpacker, Stream *source, const char *name, Nesting nesting)
{
    Guard guard = {.source = source, .unpacker = unpacker};
    guard.unpacked = &unpacker->unpacked[nesting.levels++];
    stream_init(&guard.stream, fill_guarded, name, source->error);
    peel(unpacker, &guard.stream, nesting);
    stream_drain(&guard.stream);
}

static bool is_hidden(Text path)
{
    while (path.size) {
        Text component = text_take_field(&path, '/');
        if (text_starts(component, ".") && !text_is(component, ".") && !text_is(component, ".."))
            return true;
    }
    return false;
}

/* The members of one archive so far. */
typedef struct {
    Names paths;
    LIST(Member) members; /* by path, and without it */
    size_t common_size;   /* of the folders that all paths start with */
    size_t least_folder_depth;
} Listing;

static size_t count_slashes(Text path)
{
    size_t count = 0;
    for (size_t i = 0; i < path.size; i++)
        count += path.at[i] == '/';
    return count;
}

static void list_folder(Listing *listing, Text path)
{
    text_take_suffix(&path, "/");
    size_t depth = path.size && !text_is(path, ".") ? count_slashes(path) + 1 : 0;
    if (depth < listing->least_folder_depth)
        listing->least_folder_depth = depth;
}

/* Returns the earlier member with the same path, or NULL. */
static const Member *list_file(Listing *listing, Text path, const Member *member)
{
    size_t number = names_intern(&listing->paths, path);
    if (number < listing->members.count)
        return &listing->members.items[number];
    *LIST_APPEND(listing->members) = (Member){.size = member->size, .time = member->time};
    Text first = listing->paths.keys.items[0];
    size_t size = 0;
    while (size < listing->common_size && size < path.size && path.at[size] == first.at[size])
        size++;
    listing->common_size = size;
    return NULL;
}

/* Sets the root, and releases the listing. */
static void finish_listing(Listing *listing, ArchiveContents *contents)
{
    if (listing->members.count) {
        Text common = {listing->paths.keys.items[0].at, listing->common_size};
        contents->has_root = listing->least_folder_depth <= count_slashes(common);
        contents->root_depth = listing->least_folder_depth;
    }
    names_release(&listing->paths);
    free(listing->members.items);
}

/* Returns whether a member that is not hidden is to be read. */
static bool admit(const Unpacking *options, Listing *listing, const Member *member, Text path,
                  const char *name)
{
    InputPosition position = {options->input, name, 0};
    const Member *earlier = member->is_file ? list_file(listing, path, member) : NULL;
    bool is_copy =
        earlier && member->size && earlier->size == member->size && earlier->time == member->time;
    if (member->is_folder)
        list_folder(listing, path);
    if (member->is_link)
        warnings_add(options->warnings, position,
                     "a link inside an archive was not followed; pack the file itself, as tar "
                     "does with --dereference --hard-dereference");
    if (earlier)
        warnings_add(options->warnings, position,
                     is_copy ? "the archive holds this file twice, with one size and time, and it "
                               "is counted once"
                             : "the archive holds two files of this name, and both are counted; "
                               "pack it again if one replaces the other");
    return member->is_file && !is_copy;
}

static bool hides_member(Unpacker *unpacker, const Member *member, Text path, Nesting nesting)
{
    Buffer *top = &unpacker->top_folder;
    if (nesting.depth > 1)
        return is_hidden(path);
    if (unpacker->reads_again)
        return !text_starts(buffer_text(top), path.at) &&
               (!text_take(&path, buffer_string(top)) || is_hidden(path));
    if (member->is_file && is_hidden(path)) {
        if (!unpacker->has_hidden_file)
            buffer_add(top, path);
        unpacker->has_hidden_file = true;
        buffer_truncate(top, path_common_folders(buffer_text(top), path).size);
    }
    unpacker->has_visible_file |= member->is_file && !is_hidden(path);
    return is_hidden(path);
}

static void peel_members(Unpacker *unpacker, Stream *archive, const Magic *magic, Nesting nesting)
{
    const Unpacking *options = unpacker->options;
    Buffer name = {0};
    const char *archive_name = archive->name;
    Listing listing = {.common_size = SIZE_MAX, .least_folder_depth = SIZE_MAX};
    ArchiveContents contents = {.is_zip = strcmp(magic->format, "zip") == 0};
    options->enter_archive(options->context, archive_name);
    for (Member member; archive_layer_next(archive, &member);) {
        Text path = text_of(member.path);
        while (text_take(&path, "./") || text_take(&path, "/"))
            continue;
        buffer_truncate(&name, 0);
        buffer_format(&name, "%s/%s", archive_name, path.at);
        archive->name = buffer_string(&name);
        bool hidden = hides_member(unpacker, &member, path, nesting);
        contents.hidden_files += member.is_file && hidden;
        if (!hidden && admit(options, &listing, &member, path, archive->name)) {
            peel_guarded(unpacker, archive, archive->name, nesting);
        } else {
            /* A member that is skipped is still read through the guard, or libarchive would unpack
             * it without any limit. */
            Guard guard = {.source = archive, .unpacker = unpacker};
            guard.unpacked = &unpacker->unpacked[nesting.levels];
            stream_init(&guard.stream, fill_guarded, archive_name, archive->error);
            stream_drain(&guard.stream);
        }
    }
    finish_listing(&listing, &contents);
    options->leave_archive(options->context, archive_name, &contents);
    buffer_release(&name);
}

/* Decompresses on a second thread, which needs an error of its own. */
static void peel_reading_ahead(Unpacker *unpacker, Stream *file, const Magic *magic,
                               Nesting nesting)
{
    Error *error = file->error;
    Error their_error = {0};
    file->error = &their_error;
    Stream *layer = magic->open(file, magic->format);
    Stream *ahead = read_ahead_layer_new(layer, error);
    peel_guarded(unpacker, ahead, file->name, nesting);
    layer_free(ahead);
    layer_free(layer);
    file->error = error;
}

static void peel(Unpacker *unpacker, Stream *stream, Nesting nesting)
{
    const Unpacking *options = unpacker->options;
    const Magic *magic = identify(stream);
    if (stream->error->failed)
        return;
    if (!magic) {
        stream->may_read_ahead =
            nesting.depth == 0 && options->may_read_ahead && unpacker->file_size;
        options->visit(options->context, stream);
        return;
    }
    if (magic->wrapping == UNSUPPORTED) {
        error_set(stream->error, "%s: vmstats does not read %s; unpack the file first",
                  stream->name, magic->format);
        return;
    }
    bool compressed_tar = nesting.compressed && strcmp(magic->format, "tar") == 0;
    nesting.depth += magic->wrapping != ENCODED && !compressed_tar;
    nesting.compressed = magic->wrapping == COMPRESSED;
    if (nesting.depth > ARCHIVE_DEPTH_LIMIT) {
        error_set(stream->error,
                  "%s: archives are nested more than %d deep, which is the limit; "
                  "unpack the outer ones first",
                  stream->name, ARCHIVE_DEPTH_LIMIT);
        return;
    }
    /* A pipe could block the second thread for ever, and a failure would wait for it. */
    if (nesting.compressed && nesting.levels == 0 && options->may_read_ahead &&
        unpacker->file_size) {
        peel_reading_ahead(unpacker, stream, magic, nesting);
        return;
    }
    Stream *layer = magic->open(stream, magic->format);
    if (magic->wrapping == ENCODED)
        options->visit(options->context, layer);
    else if (magic->wrapping == ARCHIVE)
        peel_members(unpacker, layer, magic, nesting);
    else
        peel_guarded(unpacker, layer, stream->name, nesting);
    layer_free(layer);
}
/* NOLINTEND(misc-no-recursion) */

bool unpack(FileStream *file, const Unpacking *unpacking)
{
    Unpacker unpacker = {.options = unpacking, .name = file->stream.name};
    unpacker.file_size = S_ISREG(file->status.st_mode) ? (uint64_t)file->status.st_size : 0;
    unpacker.packed = &file->bytes_read;
    peel(&unpacker, &file->stream, (Nesting){0});
    Stream *stream = &file->stream;
    if (!stream->error->failed && !unpacker.has_visible_file &&
        is_hidden(buffer_text(&unpacker.top_folder)) && lseek(file->descriptor, 0, SEEK_SET) == 0 &&
        file_stream_init(file, file->descriptor, stream->name, stream->error)) {
        unpacker.reads_again = true;
        memset(unpacker.unpacked, 0, sizeof unpacker.unpacked);
        peel(&unpacker, stream, (Nesting){0});
    }
    buffer_release(&unpacker.top_folder);
    return !file->stream.error->failed;
}

bool file_read_text(const char *path, size_t limit, Buffer *into, Error *error)
{
    FileStream file;
    int descriptor = file_open(path, error);
    if (descriptor < 0)
        return false;
    if (file_stream_init(&file, descriptor, path, error)) {
        const Magic *magic = identify(&file.stream);
        bool encoded = magic && magic->wrapping == ENCODED;
        Stream *text = encoded ? magic->open(&file.stream, magic->format) : &file.stream;
        char mark[sizeof BYTE_ORDER_MARK - 1];
        if (text_starts(stream_peek(text), BYTE_ORDER_MARK))
            stream_read(text, mark, sizeof mark);
        if (!stream_read_all(text, limit, into))
            error_set(error, "%s: passes the limit of %zu MiB; check that it is the right file",
                      path, limit >> 20);
        if (encoded)
            layer_free(text);
    }
    close(descriptor);
    return !error->failed;
}
