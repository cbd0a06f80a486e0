/* What all readers do alike: warn, fail, and find where their counts go. */
#include "vmstats/vm/vm.h"

void reader_warn(Reader *reader, const char *prose)
{
    warnings_add(reader->warnings, reader->position, "%s", prose);
}

void reader_warn_of_damage(Reader *reader)
{
    reader_warn(reader, "a damaged line of a dump was skipped, so its count is missing; "
                        "keep other output apart from the dump");
}

void reader_refuse(Reader *reader, const char *prose)
{
    if (!reader->refused)
        reader_warn(reader, prose);
    reader->refused = true;
}

bool reader_fail(Reader *reader, const char *why)
{
    if (reader->position.line)
        error_set(reader->error, "%s:%llu: %s", reader->position.file,
                  (unsigned long long)reader->position.line, why);
    else
        error_set(reader->error, "%s: %s", reader->position.file, why);
    return true;
}

Profile *reader_profile(Reader *reader)
{
    return &repetition_data(reader->repetition, TIME_VM)->profile;
}

FileId reader_source_file(Reader *reader, Text path)
{
    Buffer name = {0};
    if (path.size)
        file_name_add(&name, path, reader->root);
    FileId file = places_file(&reader_profile(reader)->places, buffer_text(&name), path);
    buffer_release(&name);
    return file;
}

void vm_name_files(const Vm *vm, Counters *counters, const char *root)
{
    if (!vm->file_counters || counters->full || counters->overflowed)
        return;
    Counters named = {0};
    Buffer name = {0};
    for (size_t i = 0; i < counters_count(counters); i++) {
        Text rest = counters_name(counters, i);
        Fields fields;
        buffer_truncate(&name, 0);
        if (pattern_matches(vm->file_counters, rest, &fields) &&
            !text_starts(fields.items[0].value, "./")) {
            Text path = fields.items[0].value;
            buffer_add(&name, text_between(rest.at, path.at));
            file_name_add(&name, path, root);
            rest = text_between(text_end(path), text_end(rest));
        }
        buffer_add(&name, rest);
        counters_add(&named, buffer_text(&name), counters_value(counters, i),
                     counters->values.items[i].rule);
    }
    buffer_release(&name);
    counters_release(counters);
    *counters = named;
}

void reader_enter_repetition(Reader *reader, const char *part, const char *repetition)
{
    reader->repetition = run_repetition(reader->run, part, repetition);
    reader->data = repetition_data(reader->repetition, reader->vm->schema->id);
}
