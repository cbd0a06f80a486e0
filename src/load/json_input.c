/* Parses a JSON input, and hands it to the reader of saved runs or to the VMs that claim it. */
#include "json_input.h"

#include "vmstats/profile/timings.h"
#include "vmstats/vm/hash.h"

enum { ALWAYS_FITTING_DIGITS = 18 };

/* A document is thousands of small blocks that end together, and much of the time of reading it
 * would go into malloc() and free(). While a thread sets this, jansson allocates from it. */
static _Thread_local Arena *document_arena;

static void *allocate(size_t size)
{
    return document_arena ? arena_new(document_arena, size, 1) : memory_resize(NULL, size, 1);
}

static void deallocate(void *memory)
{
    if (!document_arena)
        free(memory);
}

void json_input_prepare(void)
{
    json_set_alloc_funcs(allocate, deallocate);
}

bool json_input_suspected(Text head)
{
    text_take(&head, BYTE_ORDER_MARK);
    head = text_trim_start(head);
    Text members = head;
    if (text_take(&members, "["))
        members = text_trim_start(members);
    if (!text_take(&members, "{") || !text_starts(text_trim_start(members), "\""))
        return false;
    Text first_line = text_take_field(&head, '\n');
    if (text_trim(head).size == 0)
        return true;
    json_t *whole_line = json_loadb(first_line.at, first_line.size, 0, NULL);
    json_decref(whole_line);
    return whole_line == NULL;
}

/* jansson refuses a whole document for one integer beyond 63 bits, so those become strings. */
static void quote_large_integers(Text text, Buffer *into)
{
    bool in_string = false;
    while (text.size) {
        Text token = {text.at, in_string && text.at[0] == '\\' && text.size > 1 ? 2 : 1};
        in_string ^= text.at[0] == '"';
        bool integer = !in_string && (is_digit(text.at[0]) || text.at[0] == '-');
        for (bool number = integer; number && token.size < text.size; token.size += number) {
            char next = text.at[token.size];
            number = is_digit(next) || (next && strchr(".eE+-", next));
            integer &= !number || is_digit(next);
        }
        uint64_t value = 0;
        bool large = integer && token.size > ALWAYS_FITTING_DIGITS &&
                     !(text_to_number(token, &value) && value <= INT64_MAX);
        buffer_add_string(into, large ? "\"" : "");
        buffer_add(into, token);
        buffer_add_string(into, large ? "\"" : "");
        text = text_after(text, token.size);
    }
}

static json_t *parse(Text text, json_error_t *failure)
{
    json_t *document = json_loadb(text.at, text.size, JSON_REJECT_DUPLICATES, failure);
    if (document || json_error_code(failure) != json_error_numeric_overflow)
        return document;
    Buffer quoted = {0};
    quote_large_integers(text, &quoted);
    document = json_loadb(quoted.bytes, quoted.size, JSON_REJECT_DUPLICATES, failure);
    buffer_release(&quoted);
    return document;
}

static bool has_a_marker(const Registry *registry, Text text)
{
    bool found = text_find(text, "\"" REPORT_FORMAT "\"");
    for (size_t vm = 0; vm < registry->count; vm++) {
        const NativeJson *native = registry->items[vm]->native_json;
        for (size_t i = 0; native && native->markers && native->markers[i] && !found; i++)
            found = text_find(text, native->markers[i]);
    }
    return found;
}

/* One document may hold the figures of several VMs. */
static bool read_native(const Gathering *gathering, json_t *document, InputPosition position,
                        Run *run, Error *error)
{
    const Registry *registry = gathering->registry;
    bool claimed = false;
    timings_choose(document, run->label ? run->label : "");
    for (size_t i = 0; i < registry->count; i++) {
        const Vm *vm = registry->items[i];
        const NativeJson *native = vm->native_json;
        if (!native ||
            !(native->hash ? hash_is_in_json(native->hash, document) : native->claims(document)))
            continue;
        Reader reader = {.vm = vm,
                         .root = gathering->root,
                         .error = error,
                         .warnings = &run->warnings,
                         .run = run,
                         .position = position};
        reader_enter_repetition(&reader, NULL, NULL);
        if (native->hash)
            hash_read_json(native->hash, &reader, document);
        else
            native->read(&reader, document);
        claimed = true;
    }
    return claimed && !error->failed;
}

static bool read_document(const Gathering *gathering, Text text, InputPosition position, Run *run,
                          Buffer *why_not, Error *error)
{
    json_error_t failure;
    Buffer skimmed = {0};
    json_t *document =
        parse(saved_run_skim(text, &skimmed) ? buffer_text(&skimmed) : text, &failure);
    buffer_release(&skimmed);
    if (!document) {
        if (has_a_marker(gathering->registry, text))
            return error_set(error, "%s:%d: broken JSON (%s); fetch or make the file again",
                             position.file, failure.line, failure.text);
        buffer_format(why_not, "it is broken JSON (line %d: %s)", failure.line, failure.text);
        return false;
    }
    return saved_run_claims(document) ? saved_run_load(document, text, position, run, error)
                                      : read_native(gathering, document, position, run, error);
}

bool json_input_load(const Gathering *gathering, Text text, InputPosition position, Run *run,
                     Buffer *why_not, Error *error)
{
    Arena arena = {0};
    text_take(&text, BYTE_ORDER_MARK);
    document_arena = &arena;
    bool read = read_document(gathering, text, position, run, why_not, error);
    document_arena = NULL;
    arena_release(&arena);
    return read;
}
