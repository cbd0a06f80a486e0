/* Reads the objects that name a frame: strings, and code objects with their tables of lines. */
#include "live.h"

#include "vmstats/base/printable.h"

#include <utf8proc.h>

enum { STRING_LIMIT = 4096, C_STRING_LIMIT = 64, LINE_TABLE_LIMIT = 16 << 20 };

bool runtime_add_c_string(const Runtime *runtime, Address address, Buffer *into)
{
    char bytes[C_STRING_LIMIT];
    if (!runtime_read(runtime, address, bytes, sizeof bytes))
        return false;
    buffer_add_printable(into, (Text){bytes, strnlen(bytes, sizeof bytes)}, "");
    return true;
}

/* See PyASCIIObject in unicodeobject.h. Names are always compact: their characters follow. */
static bool add_string(const Runtime *runtime, Address address, Buffer *into)
{
    unsigned char header[HEADER_LIMIT];
    if (!runtime_read(runtime, address, header, runtime->at[ASCII_SIZE]))
        return false;
    size_t length = pointer_in(header, runtime->at[OBJECT_SIZE]);
    bool has_wide_flags = runtime->is_free_threaded && runtime->minor >= 14;
    uint32_t state = int_in(header, runtime->at[OBJECT_SIZE] + 16) >> (has_wide_flags ? 8 : 2);
    size_t width = state & 7;
    bool is_compact = state & 8;
    bool is_ascii = state & 16;
    if (!is_compact || length > STRING_LIMIT || (width != 1 && width != 2 && width != 4))
        return false;
    address += runtime->at[ASCII_SIZE] + (is_ascii ? 0 : runtime->minor == 11 ? 24 : 16);
    union {
        uint8_t narrow[STRING_LIMIT];
        uint16_t medium[STRING_LIMIT];
        int32_t wide[STRING_LIMIT];
    } units;
    if (!runtime_read(runtime, address, &units, length * width))
        return false;
    for (size_t i = 0; i < length; i++) {
        int32_t point = width == 1 ? units.narrow[i] : width == 2 ? units.medium[i] : units.wide[i];
        /* In a path, such a surrogate stands for a byte that is not UTF-8. */
        uint8_t bytes[4] = {(uint8_t)point};
        bool is_raw = point >= 0xdc80 && point <= 0xdcff;
        size_t size = is_raw ? 1 : (size_t)utf8proc_encode_char(point < ' ' ? '?' : point, bytes);
        buffer_add(into, (Text){(const char *)bytes, size});
    }
    return true;
}

/* Six bits a byte, lowest first. */
static uint32_t take_varint(Text *table)
{
    uint32_t value = 0;
    for (unsigned shift = 0; table->size && shift < 32; shift += 6) {
        unsigned char byte = (unsigned char)table->at[0];
        *table = text_after(*table, 1);
        value |= (uint32_t)(byte & 63) << shift;
        if (!(byte & 64))
            break;
    }
    return value;
}

/* Fills the code's lines, and returns the last that it covers. The format is told in CPython's
 * InternalDocs/code_objects.md: only the first byte of an entry has its top bit set. */
static uint32_t decode_lines(Code *code, Text table)
{
    enum { ONE_LINE = 10, NO_COLUMNS = 13, LONG_FORM = 14, NO_LOCATION = 15 };
    uint32_t line = code->first_line;
    uint32_t last = line;
    while (table.size) {
        unsigned char first = (unsigned char)table.at[0];
        table = text_after(table, 1);
        if (!(first & 128))
            continue;
        unsigned form = first >> 3 & 15;
        if (form == NO_COLUMNS || form == LONG_FORM) {
            uint32_t step = take_varint(&table);
            line = step & 1 ? line - (step >> 1) : line + (step >> 1);
        } else if (form >= ONE_LINE && form != NO_LOCATION) {
            line += form - ONE_LINE;
        }
        uint32_t end = line + (form == LONG_FORM ? take_varint(&table) : 0);
        last = end > last ? end : last;
        for (unsigned unit = 0; unit <= (first & 7U); unit++)
            *LIST_APPEND(code->lines) = form == NO_LOCATION ? 0 : line;
    }
    return last;
}

/* A bytes object has its size and its hash, and then its bytes. */
static bool add_bytes(const Runtime *runtime, Address address, Buffer *into)
{
    address += runtime->at[OBJECT_SIZE];
    size_t size = runtime_pointer(runtime, address);
    if (size > LINE_TABLE_LIMIT ||
        !runtime_read(runtime, address + 16, buffer_reserve(into, size), size))
        return false;
    into->size += size;
    return true;
}

static void read_code(Code *code, const Codes *codes, const Runtime *runtime,
                      const unsigned char *header)
{
    const size_t *at = runtime->at;
    code->first_line = int_in(header, at[CODE_FIRST_LINE]);
    /* co_stacksize and co_nlocalsplus stand on either side of co_firstlineno. */
    code->stack_size = int_in(header, at[CODE_FIRST_LINE] - 4);
    code->stack_start = int_in(header, at[CODE_FIRST_LINE] + 4);
    code->is_shim = code->first_line == 0;
    Buffer name = {0};
    Buffer path = {0};
    Buffer table = {0};
    code->is_read =
        code->is_shim || (add_string(runtime, pointer_in(header, at[CODE_NAME]), &name) &&
                          add_string(runtime, pointer_in(header, at[CODE_FILE]), &path) &&
                          add_bytes(runtime, pointer_in(header, at[CODE_LINE_TABLE]), &table));
    if (code->is_read && !code->is_shim) {
        Text folder = codes->private_folder;
        code->is_probe = strncmp(buffer_string(&path), folder.at, folder.size) == 0;
        FileId file =
            code->is_probe ? NO_FILE : places_file(codes->places, buffer_text(&path), text_of(""));
        code->function = places_function(codes->places, buffer_text(&name), file, code->first_line);
        places_extend(codes->places, code->function, decode_lines(code, buffer_text(&table)));
    }
    buffer_release(&name);
    buffer_release(&path);
    buffer_release(&table);
}

const Code *codes_get(Codes *codes, const Runtime *runtime, Address address)
{
    const size_t *at = runtime->at;
    unsigned char header[HEADER_LIMIT];
    if (!runtime_read(runtime, address, header, at[CODE_BYTECODE]) ||
        pointer_in(header, at[OBJECT_TYPE]) != runtime->code_type)
        return NULL;
    /* The address alone is no key: a module's code is freed once it has run, and others take its
     * place. */
    Address key[] = {pointer_in(header, at[CODE_NAME]), pointer_in(header, at[CODE_FILE]),
                     pointer_in(header, at[CODE_LINE_TABLE]), int_in(header, at[CODE_FIRST_LINE]),
                     pointer_in(header, at[OBJECT_SIZE])};
    Code *code = map_get(&codes->codes, BYTES_OF(key), sizeof *code);
    if (!code->is_read)
        read_code(code, codes, runtime, header);
    return code->is_read ? code : NULL;
}

void codes_release(Codes *codes)
{
    for (size_t i = 0; i < codes->codes.values.count; i++)
        free(((Code *)codes->codes.values.items[i])->lines.items);
    map_release(&codes->codes);
}
