/* Unpacks xz, bzip2, tar and zip with libarchive. All are read front to back, so pipes and nested
 * archives need no temporary file. Read so, libarchive misses some damage, which is checked
 * here. */
#include "layers.h"

#include <archive.h>
#include <archive_entry.h>

enum {
    TAR_BLOCK = 512,
    ZIP_END_SIZE = 22,
    ZIP_END_COUNT_AT = 10,
    ZIP_END_DIRECTORY_SIZE_AT = 12,
    ZIP_END_DIRECTORY_START_AT = 16,
    ZIP_ENTRY_SIZE = 46, /* in the directory; a name, extra fields and a comment follow */
    ZIP_ENTRY_UNPACKED_AT = 24,
    ZIP_ENTRY_LENGTHS_AT = 28,
    ZIP_DIRECTORY_LIMIT = 32 << 20,
    ZIP64_END_SIZE = 76, /* the two records that may stand between the directory and the end */
    ZIP_END_REACH = ZIP_END_SIZE + UINT16_MAX, /* a comment may follow the end record */
};

typedef struct {
    Stream stream;
    Stream *source;
    const struct ArchiveFormat *format;
    struct archive *archive;
    size_t members;
    size_t filled_members; /* those that were not empty */
    bool member_is_filled, at_end;
    uint64_t supplied;
    uint64_t padding; /* the zeros that end what was supplied */
    Buffer tail;      /* of a zip, the last bytes read */
    char packed[LAYER_BUFFER];
} ArchiveLayer;

typedef struct ArchiveFormat {
    const char *name;
    int (*support)(struct archive *);
    bool (*is_whole)(ArchiveLayer *);
    bool has_members;
    const char *options;
} ArchiveFormat;

/* libarchive takes a tar that is cut between two members for complete. */
static bool tar_is_whole(ArchiveLayer *layer)
{
    la_int64_t after_last_member = archive_read_header_position(layer->archive);
    return archive_filter_bytes(layer->archive, 0) - after_last_member >= TAR_BLOCK;
}

static size_t read_packed(ArchiveLayer *layer);

static void read_to_end(ArchiveLayer *layer)
{
    layer->at_end = true;
    while (read_packed(layer))
        continue;
}

/* libarchive takes a damaged second stream for the end of the file, and reports no error. */
static bool compression_is_whole(ArchiveLayer *layer)
{
    read_to_end(layer);
    return (uint64_t)archive_filter_bytes(layer->archive, -1) + layer->padding >= layer->supplied;
}

static uint64_t little_endian(const char *bytes, size_t size)
{
    uint64_t number = 0;
    while (size--)
        number = number << 8 | (unsigned char)bytes[size];
    return number;
}

/* The members that a zip's directory knows not to be empty. */
static size_t count_filled_entries(Text directory)
{
    size_t count = 0;
    while (directory.size >= ZIP_ENTRY_SIZE) {
        uint64_t unpacked = little_endian(directory.at + ZIP_ENTRY_UNPACKED_AT, sizeof(uint32_t));
        count += unpacked != 0 && unpacked != UINT32_MAX;
        size_t size = ZIP_ENTRY_SIZE;
        for (size_t i = 0; i < 3; i++)
            size += little_endian(directory.at + ZIP_ENTRY_LENGTHS_AT + i * sizeof(uint16_t),
                                  sizeof(uint16_t));
        directory = text_after(directory, size < directory.size ? size : directory.size);
    }
    return count;
}

/* A streamed zip may end early, lose or empty a member with a damaged header, or have another zip
 * after it, all without a complaint. */
static bool zip_is_whole(ArchiveLayer *layer)
{
    read_to_end(layer);
    Text tail = buffer_text(&layer->tail);
    const char *end = text_find_last(tail, "PK\005\006");
    if (!end || text_end(tail) - end < ZIP_END_SIZE)
        return false;
    uint64_t count = little_endian(end + ZIP_END_COUNT_AT, sizeof(uint16_t));
    uint64_t size = little_endian(end + ZIP_END_DIRECTORY_SIZE_AT, sizeof(uint32_t));
    uint64_t start = little_endian(end + ZIP_END_DIRECTORY_START_AT, sizeof(uint32_t));
    uint64_t gap = layer->supplied - (uint64_t)(text_end(tail) - end) - start - size;
    if (count != UINT16_MAX && count != (layer->members & UINT16_MAX))
        return false;
    if (start == UINT32_MAX || size == UINT32_MAX)
        return true;
    bool is_in_tail = gap + size <= (uint64_t)(end - tail.at);
    return (gap == 0 || gap == ZIP64_END_SIZE) &&
           (!is_in_tail ||
            count_filled_entries((Text){end - gap - size, size}) <= layer->filled_members);
}

static const ArchiveFormat formats[] = {
    {"xz", archive_read_support_filter_xz, compression_is_whole, false, ""},
    {"bzip2", archive_read_support_filter_bzip2, compression_is_whole, false, ""},
    {"tar", archive_read_support_format_tar, tar_is_whole, true, "read_concatenated_archives"},
    {"zip", archive_read_support_format_zip_streamable, zip_is_whole, true, ""},
};

static size_t read_packed(ArchiveLayer *layer)
{
    size_t got = stream_read(layer->source, layer->packed, LAYER_BUFFER);
    size_t zeros = 0;
    while (zeros < got && layer->packed[got - 1 - zeros] == 0)
        zeros++;
    layer->padding = zeros + (zeros == got ? layer->padding : 0);
    layer->supplied += got;
    if (layer->format->is_whole == zip_is_whole) {
        Buffer *tail = &layer->tail;
        if (tail->size > (layer->at_end ? ZIP_DIRECTORY_LIMIT : (size_t)4 * ZIP_END_REACH)) {
            memmove(tail->bytes, tail->bytes + tail->size - ZIP_END_REACH, ZIP_END_REACH);
            buffer_truncate(tail, ZIP_END_REACH);
        }
        buffer_add(tail, (Text){layer->packed, got});
    }
    return got;
}

static la_ssize_t supply(struct archive *archive, void *context, const void **bytes)
{
    (void)archive;
    ArchiveLayer *layer = context;
    *bytes = layer->packed;
    size_t got = read_packed(layer);
    return layer->stream.error->failed ? ARCHIVE_FATAL : (la_ssize_t)got;
}

static size_t fail(ArchiveLayer *layer)
{
    return stream_fail_damaged(&layer->stream, layer->format->name,
                               archive_error_string(layer->archive));
}

static void check_whole(ArchiveLayer *layer)
{
    if (!layer->format->is_whole(layer))
        stream_fail_damaged(&layer->stream, layer->format->name,
                            "a part is missing, or other data follows it");
}

static size_t fill(Stream *stream, char *into, size_t size)
{
    ArchiveLayer *layer = (ArchiveLayer *)stream;
    bool is_empty = archive_format(layer->archive) == ARCHIVE_FORMAT_EMPTY;
    la_ssize_t got = is_empty ? 0 : archive_read_data(layer->archive, into, size);
    if (got == 0 && !layer->format->has_members)
        check_whole(layer);
    layer->member_is_filled |= got > 0;
    return got < 0 ? fail(layer) : (size_t)got;
}

static void release(Stream *stream)
{
    ArchiveLayer *layer = (ArchiveLayer *)stream;
    if (layer->archive)
        archive_read_free(layer->archive);
    buffer_release(&layer->tail);
}

static bool open_compressed(ArchiveLayer *layer)
{
    struct archive_entry *entry = NULL;
    archive_read_support_format_raw(layer->archive);
    archive_read_support_format_empty(layer->archive);
    /* A file too short to be compressed data would come back unchanged, as if it were text. */
    return archive_read_open(layer->archive, layer, NULL, supply, NULL) == ARCHIVE_OK &&
           archive_read_next_header(layer->archive, &entry) >= ARCHIVE_OK &&
           archive_filter_code(layer->archive, 0) != ARCHIVE_FILTER_NONE;
}

Stream *archive_layer_new(Stream *source, const char *format)
{
    ArchiveLayer *layer = memory_new(1, sizeof *layer);
    stream_init(&layer->stream, fill, source->name, source->error);
    layer->stream.release = release;
    layer->source = source;
    layer->format = formats;
    while (strcmp(layer->format->name, format) != 0)
        layer->format++;
    layer->archive = memory_require(archive_read_new());

    /* ARCHIVE_WARN would mean running an outside program for the format. */
    if (layer->format->support(layer->archive) != ARCHIVE_OK ||
        archive_read_set_options(layer->archive, layer->format->options) != ARCHIVE_OK)
        error_set(source->error, "%s: this libarchive was built without %s; unpack the file first",
                  source->name, format);
    else if (layer->format->has_members
                 ? archive_read_open(layer->archive, layer, NULL, supply, NULL) != ARCHIVE_OK
                 : !open_compressed(layer))
        fail(layer);
    return &layer->stream;
}

bool archive_layer_next(Stream *stream, Member *member)
{
    ArchiveLayer *layer = (ArchiveLayer *)stream;
    stream_init(stream, fill, layer->source->name, stream->error);
    stream->release = release;
    if (stream->error->failed)
        return false;

    layer->filled_members += layer->member_is_filled;
    struct archive_entry *entry = NULL;
    int status = archive_read_next_header(layer->archive, &entry);
    if (status == ARCHIVE_EOF) {
        check_whole(layer);
        return false;
    }
    /* A warning is about a name or an attribute, never about the data. */
    if (status != ARCHIVE_OK && status != ARCHIVE_WARN) {
        fail(layer);
        return false;
    }
    if (archive_entry_is_encrypted(entry))
        return error_set(stream->error, "%s: the archive is encrypted; unpack it first",
                         stream->name);
    layer->members++;
    const char *path = archive_entry_pathname(entry);
    member->path = path ? path : "(unreadable name)";
    member->is_link = archive_entry_hardlink(entry) || archive_entry_filetype(entry) == AE_IFLNK;
    layer->member_is_filled = member->is_link; /* libarchive has read its target itself */
    member->is_file = !member->is_link && archive_entry_filetype(entry) == AE_IFREG;
    member->is_folder = archive_entry_filetype(entry) == AE_IFDIR;
    member->size = archive_entry_size(entry);
    member->time = archive_entry_mtime(entry);
    return true;
}
