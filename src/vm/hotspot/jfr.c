/* Decodes a chunk of the Flight Recorder: its header, the types in its metadata, and its pools of
 * constants. Values are decoded only when they are asked for. */
#include "jfr.h"

typedef enum { FORM_RECORD, FORM_INTEGER, FORM_STRING, FORM_FIXED } Form;

typedef struct {
    Text name;
    const JfrType *type;
    bool is_constant, is_array; /* a constant is written as its key */
} JfrField;

enum { FIELD_LIMIT = 64, NESTING_LIMIT = 8 };

struct JfrType {
    Text name;
    Form form;
    size_t size; /* of FORM_FIXED */
    JfrField fields[FIELD_LIMIT];
    size_t field_count;
};

/* ---- Bytes. Past their end, numbers are 0. ---- */

static Text take_bytes(Text *bytes, uint64_t size)
{
    Text taken = {bytes->at, size < bytes->size ? size : bytes->size};
    *bytes = text_after(*bytes, taken.size);
    return taken;
}

static uint64_t take_big_endian(Text *bytes, size_t size)
{
    uint64_t number = 0;
    Text digits = take_bytes(bytes, size);
    for (size_t i = 0; i < digits.size; i++)
        number = number << 8 | (uint8_t)digits.at[i];
    return number;
}

/* Seven bits a byte, the lowest first, but eight in the ninth. */
static uint64_t take_integer(Text *bytes)
{
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 56; shift += 7) {
        uint64_t byte = take_big_endian(bytes, 1);
        number |= (byte & 0x7f) << shift;
        if (byte < 0x80)
            return number;
    }
    return number | take_big_endian(bytes, 1) << 56;
}

enum { STRING_CONSTANT = 2, STRING_UTF8 = 3, STRING_CHARACTERS = 4, STRING_LATIN1 = 5 };

/* Characters are integers, so the text of such a string is right only where it is ASCII. */
static Text take_string(Text *bytes)
{
    uint64_t encoding = take_big_endian(bytes, 1);
    uint64_t size = encoding >= STRING_CONSTANT ? take_integer(bytes) : 0;
    if (encoding != STRING_CHARACTERS)
        return take_bytes(bytes, encoding == STRING_CONSTANT ? 0 : size);
    const char *start = bytes->at;
    for (; size && bytes->size; size--)
        take_integer(bytes);
    return text_between(start, bytes->at);
}

/* ---- Values ---- */

static void skip_value(Text *bytes, const JfrType *type, unsigned depth);

/* NOLINTNEXTLINE(misc-no-recursion): up to NESTING_LIMIT. */
static void skip_field(Text *bytes, const JfrField *field, unsigned depth)
{
    for (uint64_t count = field->is_array ? take_integer(bytes) : 1; count && bytes->size;
         count--) {
        if (field->is_constant)
            take_integer(bytes);
        else
            skip_value(bytes, field->type, depth + 1);
    }
}

/* Takes a byte at least, so that no damaged count makes it loop for long.
 * NOLINTNEXTLINE(misc-no-recursion): up to NESTING_LIMIT. */
static void skip_value(Text *bytes, const JfrType *type, unsigned depth)
{
    if (type->form == FORM_INTEGER)
        take_integer(bytes);
    else if (type->form == FORM_STRING)
        take_string(bytes);
    else if (type->form == FORM_FIXED)
        take_bytes(bytes, type->size);
    else if (depth == NESTING_LIMIT || type->field_count == 0)
        take_bytes(bytes, bytes->size);
    for (size_t i = 0; i < type->field_count && bytes->size; i++)
        skip_field(bytes, &type->fields[i], depth);
}

static JfrValue *constant_slot(Map *constants, const JfrType *type, uint64_t id)
{
    const uint64_t key[] = {(uintptr_t)type, id};
    return map_get(constants, BYTES_OF(key), sizeof(JfrValue));
}

static JfrValue own_field(const JfrChunk *chunk, JfrValue value, Text name)
{
    for (size_t i = 0; value.type && i < value.type->field_count; i++) {
        const JfrField *field = &value.type->fields[i];
        if (!text_same(field->name, name)) {
            skip_field(&value.bytes, field, 0);
        } else if (field->is_constant && !field->is_array) {
            const uint64_t key[] = {(uintptr_t)field->type, take_integer(&value.bytes)};
            const JfrValue *constant = map_find(&chunk->constants, BYTES_OF(key));
            return constant ? *constant : (JfrValue){0};
        } else {
            return (JfrValue){field->type, value.bytes};
        }
    }
    return (JfrValue){0};
}

JfrValue jfr_field(const JfrChunk *chunk, JfrValue value, const char *path)
{
    for (Text rest = text_of(path); rest.size;)
        value = own_field(chunk, value, text_take_field(&rest, '.'));
    return value;
}

bool jfr_is(JfrValue value, const char *type)
{
    return value.type && text_is(value.type->name, type);
}

uint64_t jfr_number(JfrValue value)
{
    return value.type ? take_integer(&value.bytes) : 0;
}

bool jfr_flag(JfrValue value)
{
    return value.type && take_big_endian(&value.bytes, 1);
}

Text jfr_text(JfrValue value)
{
    return value.type && value.type->form == FORM_STRING ? take_string(&value.bytes) : text_of("");
}

size_t jfr_items(JfrValue array, JfrValue *items, size_t most)
{
    uint64_t count = array.type ? take_integer(&array.bytes) : 0;
    size_t taken = 0;
    for (; taken < count && taken < most && array.bytes.size; taken++) {
        items[taken] = array;
        skip_value(&array.bytes, array.type, 0);
    }
    return taken;
}

uint64_t jfr_time(const JfrChunk *chunk, JfrValue event)
{
    int64_t ticks =
        (int64_t)(jfr_number(jfr_field(chunk, event, "startTime")) - chunk->start_ticks);
    double microseconds = (double)chunk->start_nanoseconds / 1e3 +
                          (double)ticks * 1e6 / (double)chunk->ticks_per_second;
    return microseconds > 0 && microseconds < 1e18 ? (uint64_t)microseconds : 0;
}

/* ---- Metadata: a list of strings, and a tree of elements that refer to them ---- */

typedef struct {
    JfrChunk *chunk;
    Text bytes;
    LIST(Text) strings;
} Metadata;

static JfrType *type_of(JfrChunk *chunk, uint64_t id)
{
    return map_get(&chunk->types, BYTES_OF(id), sizeof(JfrType));
}

static Text take_listed_string(Metadata *metadata)
{
    uint64_t index = take_integer(&metadata->bytes);
    return index < metadata->strings.count ? metadata->strings.items[index] : text_of("");
}

static void set_name(JfrType *type, Text name)
{
    static const struct {
        const char *name;
        Form form;
        size_t size;
    } primitives[] = {
        {"long", FORM_INTEGER, 0}, {"int", FORM_INTEGER, 0},  {"short", FORM_INTEGER, 0},
        {"char", FORM_INTEGER, 0}, {"byte", FORM_FIXED, 1},   {"boolean", FORM_FIXED, 1},
        {"float", FORM_FIXED, 4},  {"double", FORM_FIXED, 8}, {"java.lang.String", FORM_STRING, 0}};
    *type = (JfrType){.name = name};
    for (size_t i = 0; i < COUNT_OF(primitives); i++) {
        if (text_is(name, primitives[i].name))
            *type = (JfrType){name, primitives[i].form, .size = primitives[i].size};
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): up to NESTING_LIMIT. */
static void take_element(Metadata *metadata, JfrType *parent, unsigned depth)
{
    Text tag = take_listed_string(metadata);
    JfrField field = {.name = text_of("")};
    uint64_t id = 0;
    for (uint64_t n = take_integer(&metadata->bytes); n && metadata->bytes.size; n--) {
        Text name = take_listed_string(metadata);
        Text value = take_listed_string(metadata);
        if (text_is(name, "name"))
            field.name = value;
        else if (text_is(name, "id") || text_is(name, "class"))
            text_to_number(value, &id);
        field.is_constant |= text_is(name, "constantPool");
        field.is_array |= text_is(name, "dimension");
    }
    JfrType *type = text_is(tag, "class") ? type_of(metadata->chunk, id) : NULL;
    if (type)
        set_name(type, field.name);
    if (text_is(tag, "field") && parent && parent->form == FORM_RECORD &&
        parent->field_count < FIELD_LIMIT) {
        field.type = type_of(metadata->chunk, id);
        parent->fields[parent->field_count++] = field;
    }
    for (uint64_t n = take_integer(&metadata->bytes);
         n && metadata->bytes.size && depth < NESTING_LIMIT; n--)
        take_element(metadata, type, depth + 1);
}

/* ---- Events ---- */

enum { EVENT_METADATA, EVENT_CONSTANTS };

/* Gives what follows its size and type. */
static bool take_event(Text *events, uint64_t *type, Text *body)
{
    Text start = *events;
    uint64_t size = take_integer(&start);
    if (size < 2 || size > events->size)
        return false;
    *body = take_bytes(events, size);
    take_integer(body);
    *type = take_integer(body);
    return true;
}

static void skip_integers(Text *bytes, size_t count)
{
    while (count--)
        take_integer(bytes);
}

static void read_metadata(JfrChunk *chunk, Text events)
{
    Metadata metadata = {.chunk = chunk};
    uint64_t type = 0;
    if (!take_event(&events, &type, &metadata.bytes) || type != EVENT_METADATA)
        return;
    skip_integers(&metadata.bytes, 3); /* its time, duration and id */
    for (uint64_t n = take_integer(&metadata.bytes); n && metadata.bytes.size; n--)
        *LIST_APPEND(metadata.strings) = take_string(&metadata.bytes);
    take_element(&metadata, NULL, 0);
    free(metadata.strings.items);
}

static void read_constants(JfrChunk *chunk, Text bytes)
{
    skip_integers(&bytes, 3); /* its time, duration and distance from the last */
    take_bytes(&bytes, 1);    /* why it was written */
    for (uint64_t pools = take_integer(&bytes); pools && bytes.size; pools--) {
        uint64_t id = take_integer(&bytes);
        const JfrType *type = map_find(&chunk->types, BYTES_OF(id));
        if (!type)
            return;
        for (uint64_t n = take_integer(&bytes); n && bytes.size; n--) {
            JfrValue *constant = constant_slot(&chunk->constants, type, take_integer(&bytes));
            *constant = (JfrValue){type, bytes};
            skip_value(&bytes, type, 0);
        }
    }
}

bool jfr_take_event(JfrChunk *chunk, JfrValue *event)
{
    uint64_t id = 0;
    if (!take_event(&chunk->events, &id, &event->bytes))
        return false;
    event->type = id > EVENT_CONSTANTS ? map_find(&chunk->types, BYTES_OF(id)) : NULL;
    return true;
}

static void jfr_release(JfrChunk *chunk)
{
    map_release(&chunk->types);
    map_release(&chunk->constants);
    *chunk = (JfrChunk){0};
}

bool jfr_take_chunk(Text *file, JfrChunk *chunk)
{
    enum { HEADER_SIZE = 68 };
    jfr_release(chunk);
    Text header = *file;
    if (header.size < HEADER_SIZE || !text_take(&header, "FLR"))
        return false;
    take_bytes(&header, 5); /* a NUL and the version */
    uint64_t size = take_big_endian(&header, 8);
    take_bytes(&header, 8); /* where the last constants are */
    uint64_t metadata = take_big_endian(&header, 8);
    chunk->start_nanoseconds = take_big_endian(&header, 8);
    take_bytes(&header, 8); /* the duration */
    chunk->start_ticks = take_big_endian(&header, 8);
    chunk->ticks_per_second = take_big_endian(&header, 8);
    if (size > file->size || metadata < HEADER_SIZE || metadata >= size || !chunk->ticks_per_second)
        return false;

    Text whole = take_bytes(file, size);
    read_metadata(chunk, text_after(whole, metadata));
    chunk->events = text_after(whole, HEADER_SIZE);
    uint64_t type = 0;
    for (Text rest = chunk->events, body; take_event(&rest, &type, &body);) {
        if (type == EVENT_CONSTANTS)
            read_constants(chunk, body);
    }
    return true;
}
