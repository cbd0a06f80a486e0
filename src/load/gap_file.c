/* Reads a file of gaps, a line for each. */
#include "gap_file.h"

enum { GAP_FILE_LIMIT = 16 << 20 };

static void add_gap(const Registry *registry, Text vm, Gap gap, Repetition *repetition)
{
    bool is_general = text_is(vm, "*");
    for (size_t i = 0; i < registry->count; i++) {
        const char *id = registry->items[i]->schema->id;
        if (is_general || text_is(vm, id))
            gaps_add(&repetition_data(repetition, id)->gaps, gap, is_general ? GAP_ALL_DUMPS : 1);
    }
}

void gap_file_read(const Registry *registry, Stream *text, size_t input, Repetition *repetition,
                   Warnings *warnings)
{
    Buffer whole = {0};
    Buffer why = {0};
    stream_read_all(text, GAP_FILE_LIMIT, &whole);
    for (Text rest = buffer_text(&whole); rest.size;) {
        Text line = text_trim(text_take_field(&rest, '\n'));
        if (line.size == 0)
            continue;
        bool is_valid = text_take(&line, GAP_LINE_START);
        Text vm = text_take_field(&line, ' ');
        Gap gap;
        /* A line that cannot be read still says that something is missing. */
        if (!is_valid || !gap_parse(line, &gap)) {
            vm = text_of("*");
            gap = (Gap){TEXT(ASPECT_ALL), GAP_SHORT, TEXT("a note of what is missing is damaged")};
        }
        add_gap(registry, vm, gap, repetition);
        buffer_truncate(&why, 0);
        buffer_add_printable(&why, gap.why, "");
        warnings_add(warnings, (InputPosition){.input = input}, "%s, so counts are missing",
                     why.bytes);
    }
    buffer_release(&why);
    buffer_release(&whole);
}
