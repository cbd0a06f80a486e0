/* Reads the lines that probe/record.rb writes. */
#include "probe.h"

#include "vmstats/model/file_names.h"

/* vmstats-yjit-allocations 4012345 */
static void take_allocations(Reader *reader, Text digits)
{
    uint64_t count = 0;
    if (!reader->unterminated && text_to_number(digits, &count))
        counters_add(&reader->data->counters, text_of(ALLOCATIONS_COUNTER), count, MERGE_SUM);
    else
        reader_warn_of_damage(reader);
}

/* vmstats-yjit-exit 14999 opt_plus | Object#total | shop.rb:10
 * vmstats-yjit-traced 8876 send_megamorphic | Object#total | shop.rb:3 */
static void take_place(Reader *reader, const char *kind, Text line)
{
    Fields fields = {0};
    uint64_t count = 0;
    if (reader->unterminated || !text_take_number(&line, &count) ||
        !pattern_matches(" {what} \\| {function} \\| {file}:{line}", line, &fields)) {
        reader_warn_of_damage(reader);
        return;
    }
    Buffer file = {0};
    file_name_add(&file, fields.items[2].value, reader->root);
    COUNTERS_ADD(&reader->data->counters, count, MERGE_SUM, text_of(kind), fields.items[0].value,
                 fields.items[1].value, buffer_text(&file), fields.items[3].value);
    buffer_release(&file);
}

static bool take_line(Reader *reader, Text line)
{
    if (!text_take(&line, "vmstats-") || !text_take(&line, reader->vm->schema->id))
        return false;
    if (text_take(&line, "-allocations "))
        take_allocations(reader, line);
    else if (text_is(line, "-exits"))
        counters_add(&reader->data->counters, text_of(EXITS_TRACED_COUNTER), 1, MERGE_SUM);
    else if (text_take(&line, "-exit "))
        take_place(reader, "exit_place", line);
    else if (text_take(&line, "-traced "))
        take_place(reader, "traced", line);
    else if (text_starts(line, "-exit"))
        reader_warn_of_damage(reader);
    else
        return false;
    reader->found = true;
    return true;
}

void ruby_read_probe_lines(Reader *reader, Block *block)
{
    reader_take_lines(reader, block, take_line);
}
