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

void reader_enter_repetition(Reader *reader, const char *part, const char *repetition)
{
    reader->data =
        repetition_data(run_repetition(reader->run, part, repetition), reader->vm->schema->id);
}
