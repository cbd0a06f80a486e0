/* The tables of a code-source-info entry, as LogSourceCodeInformation() in V8's log.cc writes them:
 *   C<offset in the code>O<offset in the script>[I<call>]...   for instructions, in their order
 *   F<inlined function>O<offset in the script>[I<call>]...     for inlined calls, numbered from 0
 * With I, the offset lies in the function that that call inlined. */
#include "positions.h"

typedef struct {
    int64_t subject; /* the offset in the code, or the number of the inlined function */
    int64_t offset;
    int64_t call; /* -1 in the compiled function itself */
} Mapping;

typedef LIST(Mapping) Mappings;

struct Positions {
    Mappings instructions, calls;
    LIST(JsFunction *) inlined;
    bool is_parsed;
    size_t instructions_size, calls_size;
    char text[];
};

Positions *positions_new(const SourceInfo *info)
{
    size_t size = sizeof(Positions) + info->instructions.size + info->calls.size;
    Positions *positions = memory_resize(NULL, 1, size);
    *positions =
        (Positions){.instructions_size = info->instructions.size, .calls_size = info->calls.size};
    memcpy(positions->text, info->instructions.at, info->instructions.size);
    memcpy(positions->text + info->instructions.size, info->calls.at, info->calls.size);
    return positions;
}

void positions_add_inlined(Positions *positions, JsFunction *function)
{
    *LIST_APPEND(positions->inlined) = function;
}

static void parse_table(Text text, const char *letter, Mappings *into)
{
    while (text_take(&text, letter)) {
        Mapping row = {-1, -1, -1};
        v8_take_offset(&text, &row.subject);
        if (!text_take(&text, "O") || !v8_take_offset(&text, &row.offset) ||
            (text_take(&text, "I") && !v8_take_offset(&text, &row.call)))
            return;
        *LIST_APPEND(*into) = row;
    }
}

static const Mapping *find_instruction(Positions *positions, uint64_t code_offset)
{
    if (!positions->is_parsed) {
        Text instructions = {positions->text, positions->instructions_size};
        parse_table(instructions, "C", &positions->instructions);
        parse_table((Text){text_end(instructions), positions->calls_size}, "F", &positions->calls);
        positions->is_parsed = true;
    }
    size_t low = 0;
    for (size_t high = positions->instructions.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if ((uint64_t)positions->instructions.items[middle].subject <= code_offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &positions->instructions.items[low - 1] : NULL;
}

size_t positions_frames(Positions *positions, JsFunction *compiled, uint64_t code_offset,
                        SourceFrame *frames, size_t room)
{
    const Mapping *at = positions ? find_instruction(positions, code_offset) : NULL;
    size_t count = 0;
    while (at && (uint64_t)at->call < positions->calls.count && count + 1 < room) {
        const Mapping *call = &positions->calls.items[at->call];
        bool is_listed = (uint64_t)call->subject < positions->inlined.count;
        frames[count++] =
            (SourceFrame){is_listed ? positions->inlined.items[call->subject] : NULL, at->offset};
        at = call;
    }
    frames[count++] = (SourceFrame){compiled, at && at->call < 0 ? at->offset : -1};
    return count;
}

void positions_free(Positions *positions)
{
    if (!positions)
        return;
    free(positions->instructions.items);
    free(positions->calls.items);
    free((void *)positions->inlined.items);
    free(positions);
}
