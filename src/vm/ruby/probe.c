/* Reads the lines that probe/record.rb writes. */
#include "probe.h"

#include "vmstats/model/file_names.h"

/* vmstats-yjit-allocations 4012345 */
static bool take_allocations(Reader *reader, Text digits)
{
    uint64_t count = 0;
    if (!reader->unterminated && text_to_number(digits, &count))
        counters_add(&reader->data->counters, text_of(ALLOCATIONS_COUNTER), count, MERGE_SUM);
    else
        reader_warn_of_damage(reader);
    reader->found = true;
    return true;
}

static void add_exits(Reader *reader, uint64_t count, const Fields *fields)
{
    Buffer file = {0};
    file_name_add(&file, fields->items[2].value, reader->root);
    COUNTERS_ADD(&reader->data->counters, count, MERGE_SUM, TEXT("exit_place"),
                 fields->items[0].value, fields->items[1].value, buffer_text(&file),
                 fields->items[3].value);
    buffer_release(&file);
}

/* vmstats-yjit-exits, and then lines like
 * vmstats-yjit-exit 14999 opt_plus | Object#total | shop.rb:10 */
static bool take_line(Reader *reader, Text line)
{
    if (!text_take(&line, "vmstats-") || !text_take(&line, reader->vm->schema->id))
        return false;
    if (text_take(&line, "-allocations "))
        return take_allocations(reader, line);
    if (!text_take(&line, "-exit"))
        return false;
    Counters *counters = &reader->data->counters;
    Fields fields = {0};
    uint64_t count = 0;
    if (text_is(line, "s"))
        counters_add(counters, text_of(EXITS_TRACED_COUNTER), 1, MERGE_SUM);
    else if (!reader->unterminated && text_take(&line, " ") && text_take_number(&line, &count) &&
             pattern_matches(" {op} \\| {function} \\| {file}:{line}", line, &fields))
        add_exits(reader, count, &fields);
    else
        reader_warn_of_damage(reader);
    reader->found = true;
    return true;
}

void ruby_read_probe_lines(Reader *reader, Block *block)
{
    reader_take_lines(reader, block, take_line);
}
