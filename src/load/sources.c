/* Keeps a set of readers for each writer whose lines a log holds, and offers them lines. */
#include "sources.h"

enum { MOST_SOURCES = 256 };

typedef struct {
    const char *at;
    uint64_t line;
} Offer;

struct LogSource {
    Buffer name;
    Reader **readers;     /* by VM; each is made at its first marker */
    Offer *declined;      /* by VM: the last line that its reader would not take */
    LIST(size_t) in_dump; /* the VMs that want every line, the last to take one first */
    uint64_t last_line;
};

static LogSource *add_source(LogSources *sources)
{
    LogSource *source = memory_new(1, sizeof *source);
    source->readers = memory_new(sources->registry->count, sizeof(Reader *));
    source->declined = memory_new(sources->registry->count, sizeof(Offer));
    return *LIST_APPEND(sources->list) = source;
}

void sources_init(LogSources *sources, const Registry *registry, const char *root, bool is_recorded)
{
    *sources = (LogSources){.registry = registry, .root = root, .is_recorded = is_recorded};
    sources->latest = add_source(sources);
}

void sources_start_file(LogSources *sources, InputPosition position, Repetition *repetition,
                        Warnings *warnings, Error *error)
{
    const VmData *time = repetition_find(repetition, TIME_VM);
    sources->samples_before = time ? time->profile.total.samples : 0;
    sources->profiles_before = time ? time->dumps : 0;
    sources->error = error;
    sources->position = position;
    sources->repetition = repetition;
    sources->warnings = warnings;
    sources->found = false;
    sources->full = NULL;
}

static Reader *reader_of(LogSources *sources, LogSource *source, size_t vm)
{
    const Vm *kind = sources->registry->items[vm];
    if (!source->readers[vm])
        source->readers[vm] = memory_new(1, kind->reader_size);
    Reader *reader = source->readers[vm];
    if (!reader->data)
        *reader = (Reader){.vm = kind,
                           .data = repetition_data(sources->repetition, kind->schema->id),
                           .repetition = sources->repetition,
                           .root = sources->root,
                           .is_recorded = sources->is_recorded,
                           .warnings = sources->warnings};
    reader->position = sources->position;
    reader->error = sources->error;
    return reader;
}

static void end_readers(LogSources *sources, LogSource *source, uint64_t last_line)
{
    for (size_t vm = 0; vm < sources->registry->count; vm++) {
        if (!source->readers[vm] || !source->readers[vm]->data)
            continue;
        Reader *reader = reader_of(sources, source, vm);
        reader->position.line = last_line;
        reader->vm->end_file(reader);
        source->declined[vm] = (Offer){0};
        sources->found |= reader->found;
        reader->found = reader->in_dump = reader->refused = reader->follows = reader->owns_file =
            false;
        if (reader->data->counters.full)
            sources->full = reader->data;
    }
    sources->in_dump -= source->in_dump.count > 0;
    source->in_dump.count = 0;
    buffer_truncate(&source->name, 0);
}

static void close_reader(Reader **reader)
{
    if (*reader && (*reader)->vm->close)
        (*reader)->vm->close(*reader);
    free(*reader);
    *reader = NULL;
}

static void drop_last_source(LogSources *sources)
{
    LogSource *source = sources->list.items[--sources->list.count];
    for (size_t vm = 0; vm < sources->registry->count; vm++)
        close_reader(&source->readers[vm]);
    buffer_release(&source->name);
    free(source->readers);
    free(source->declined);
    free(source->in_dump.items);
    free(source);
}

LogSource *sources_find(const LogSources *sources, Text name)
{
    if (name.size == 0)
        return sources->latest->in_dump.count ? sources->latest : sources->list.items[0];
    for (size_t i = 0; i < sources->list.count; i++) {
        if (text_same(buffer_text(&sources->list.items[i]->name), name))
            return sources->list.items[i];
    }
    return NULL;
}

/* Beyond MOST_SOURCES, the one that has been silent for longest ends and makes room. */
LogSource *sources_open(LogSources *sources, Text name)
{
    LogSource *source = sources->list.items[0];
    if (source->name.size && sources->list.count < MOST_SOURCES) {
        source = add_source(sources);
    } else if (source->name.size) {
        for (size_t i = 1; i < sources->list.count; i++) {
            if (sources->list.items[i]->last_line < source->last_line)
                source = sources->list.items[i];
        }
        end_readers(sources, source, source->last_line);
    }
    buffer_add(&source->name, name);
    return source;
}

static void list_in_dump(LogSources *sources, LogSource *source, size_t vm, bool took_a_line)
{
    size_t at = 0;
    while (at < source->in_dump.count && source->in_dump.items[at] != vm)
        at++;
    bool was_listed = at < source->in_dump.count;
    sources->in_dump -= source->in_dump.count > 0;
    if (!source->readers[vm]->in_dump) {
        if (was_listed)
            source->in_dump.items[at] = source->in_dump.items[--source->in_dump.count];
    } else {
        if (!was_listed)
            *LIST_APPEND(source->in_dump) = vm;
        if (took_a_line) {
            source->in_dump.items[at] = source->in_dump.items[0];
            source->in_dump.items[0] = vm;
        }
    }
    sources->in_dump += source->in_dump.count > 0;
}

void sources_offer_file(LogSources *sources, Text head)
{
    for (size_t vm = 0; vm < sources->registry->count; vm++) {
        const Vm *kind = sources->registry->items[vm];
        if (!kind->claims_file || !kind->claims_file(sources->position.file, head))
            continue;
        Reader *reader = reader_of(sources, sources->list.items[0], vm);
        reader->owns_file = reader->in_dump = reader->takes_long_lines = true;
        list_in_dump(sources, sources->list.items[0], vm, true);
        return;
    }
}

bool source_has_found(const LogSource *source, size_t vm)
{
    return source->readers[vm] && source->readers[vm]->found;
}

bool sources_offer(LogSources *sources, LogSource *source, size_t vm, Block *block)
{
    Reader *reader = reader_of(sources, source, vm);
    const char *start = block->rest.at;
    if (source->declined[vm].at == start && source->declined[vm].line == block->line)
        return false;
    reader->position.line = block->line;
    reader->unterminated = block->unterminated;
    reader->shortened = block->shortened;
    reader->vm->read(reader, block);
    source->declined[vm] = (Offer){block->rest.size ? block->rest.at : NULL, block->line};
    reader->follows &= reader->in_dump && block->rest.size == 0;
    if (reader->data->counters.full)
        sources->full = reader->data;
    bool took_a_line = block->rest.at != start;
    list_in_dump(sources, source, vm, took_a_line);
    if (took_a_line) {
        sources->latest = source;
        source->last_line = block->line;
    }
    return took_a_line;
}

bool sources_offer_to_open_dumps(LogSources *sources, LogSource *source, Block *block)
{
    for (size_t i = 0; i < source->in_dump.count;) {
        size_t vm = source->in_dump.items[i];
        if (sources_offer(sources, source, vm, block))
            return true;
        i += source->readers[vm]->in_dump;
    }
    return false;
}

bool sources_take_long_lines(const LogSources *sources)
{
    const LogSource *source = sources->latest;
    bool takes = false;
    for (size_t i = 0; i < source->in_dump.count; i++)
        takes |= source->readers[source->in_dump.items[i]]->takes_long_lines;
    return takes;
}

void sources_end_file(LogSources *sources, uint64_t last_line)
{
    for (size_t i = 0; i < sources->list.count; i++)
        end_readers(sources, sources->list.items[i], last_line);
    while (sources->list.count > 1)
        drop_last_source(sources);
    sources->latest = sources->list.items[0];

    /* A VM's log with stacks in it is a dump of the time too. */
    for (size_t i = 0; i < sources->repetition->vms.count; i++) {
        VmData *data = sources->repetition->vms.items[i];
        data->dumps += data->profile.total.samples > sources->samples_before &&
                       data->dumps == sources->profiles_before;
    }
}

void sources_flush(LogSources *sources)
{
    for (size_t vm = 0; vm < sources->registry->count; vm++) {
        Reader **reader = &sources->list.items[0]->readers[vm];
        if (!*reader || !(*reader)->vm->flush) {
            close_reader(reader);
        } else if ((*reader)->data) {
            (*reader)->vm->flush(*reader);
            (*reader)->data = NULL;
        }
    }
}

void sources_release(LogSources *sources)
{
    drop_last_source(sources);
    free(sources->list.items);
}
