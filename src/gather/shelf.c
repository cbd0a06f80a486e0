#include "shelf.h"

typedef struct Parcel {
    Address address;
    Sample sample;
    Warnings warnings;
} Parcel;

void address_add_key(const Address *address, Buffer *into)
{
    const char *const fields[] = {address->in_directory, address->archive, address->in_archive,
                                  address->job_log};
    buffer_add(into, (Text){(const char *)&address->input, sizeof address->input});
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        buffer_add(into, (Text){fields[i], strlen(fields[i]) + 1});
}

void shelf_put(Shelf *shelf, const Address *address, Sample *sample, const Warnings *warnings)
{
    Buffer key = {0};
    address_add_key(address, &key);
    buffer_format(&key, "%s\n%s", sample->part ? sample->part : "",
                  sample->repetition ? sample->repetition : "");
    size_t number = names_intern(&shelf->keys, buffer_text(&key));
    buffer_release(&key);
    if (number == shelf->parcels.count) {
        Arena *arena = &shelf->arena;
        Parcel *parcel = arena_new(arena, 1, sizeof *parcel);
        parcel->address =
            (Address){address->input, arena_copy(arena, text_of(address->in_directory)),
                      arena_copy(arena, text_of(address->archive)),
                      arena_copy(arena, text_of(address->in_archive)),
                      arena_copy(arena, text_of(address->job_log))};
        parcel->sample.part = memory_copy_string(sample->part);
        parcel->sample.repetition = memory_copy_string(sample->repetition);
        *LIST_APPEND(shelf->parcels) = parcel;
    }
    sample_absorb(&shelf->parcels.items[number]->sample, sample);
    if (warnings)
        warnings_merge(&shelf->parcels.items[number]->warnings, warnings);
}

void shelf_note_wrappers(Shelf *shelf, const char *archive, size_t wrappers)
{
    if (names_intern(&shelf->archives, text_of(archive)) == shelf->wrappers.count)
        *LIST_APPEND(shelf->wrappers) = wrappers;
}

/* So that nbody/, nbody.txt and nbody.json.gz are the same part. */
static Text without_extensions(Text name)
{
    static const char *const extensions[] = {".gz",  ".zst", ".xz",   ".bz2", ".zip",
                                             ".tgz", ".tar", ".json", ".txt", ".log"};
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        if (name.size > strlen(extensions[i]))
            text_take_suffix(&name, extensions[i]);
    }
    return name;
}

/* ---- GitHub's log zips hold each line twice: in JOB/N_STEP.txt and in N_JOB.txt ---- */

static Text take_last_component(Text *path)
{
    Text last = *path;
    if (!text_split_last(*path, "/", path, &last))
        path->size = 0;
    return last;
}

/* "build" of "0_build.txt", or nothing if the file is not named so. */
static Text log_title(Text name)
{
    uint64_t number = 0;
    text_take(&name, "-");
    bool fits =
        text_take_number(&name, &number) && text_take(&name, "_") && text_find(name, ".txt");
    return fits ? without_extensions(name) : text_of("");
}

bool is_named_like_job_log(const char *path)
{
    Text rest = text_of(path);
    return log_title(take_last_component(&rest)).size > 0;
}

/* The job that a file would be the log of, or a step of. Punctuation in a job's name is not
 * replaced alike in the file's name and the folder's, so it is left out. */
static Text job_of(const Input *inputs, const Address *address, bool as_step, Buffer *job)
{
    Text folder = text_of(address->job_log);
    Text title = take_last_component(&folder);
    title = as_step ? take_last_component(&folder) : log_title(title);
    buffer_truncate(job, 0);
    buffer_format(job, "%s\n%.*s/", inputs[address->input].run->label, TEXT_ARGS(folder));
    for (size_t i = 0; i < title.size; i++) {
        if (is_letter(title.at[i]) || is_digit(title.at[i]) || (unsigned char)title.at[i] >= 0x80)
            buffer_add(job, (Text){title.at + i, 1});
    }
    return buffer_text(job);
}

/* ---- Parts and repetitions ---- */

static void add_path_below_input(const Shelf *shelf, const Address *address, Buffer *path)
{
    Text inside = text_of(address->in_archive);
    size_t archive = names_find(&shelf->archives, text_of(address->archive));
    for (size_t i = 0; archive < shelf->wrappers.count && i < shelf->wrappers.items[archive]; i++)
        text_take_field(&inside, '/');
    buffer_format(path, "%s%s%.*s", address->in_directory,
                  *address->in_directory && inside.size ? "/" : "", TEXT_ARGS(inside));
}

static void deliver(const Shelf *shelf, Parcel *parcel, const Input *input,
                    const Gathering *gathering)
{
    Buffer path = {0};
    Buffer part = {0};
    Buffer repetition = {0};
    add_path_below_input(shelf, &parcel->address, &path);
    Text rest = buffer_text(&path);

    /* A saved run's own parts and repetitions come before those of the folders around it. */
    const Sample *saved = &parcel->sample;
    if (gathering->parts && saved->part) {
        buffer_add_string(&part, saved->part);
    } else if (gathering->parts) {
        Text input_path = text_of(input->path);
        Text name = rest.size ? text_take_field(&rest, '/') : take_last_component(&input_path);
        /* GitHub numbers the same job differently from run to run. */
        bool is_job = *parcel->address.job_log && log_title(name).size;
        buffer_add(&part, is_job ? log_title(name) : without_extensions(name));
    }
    buffer_format(&repetition, "%09zu/%.*s/%s", parcel->address.input, TEXT_ARGS(rest),
                  saved->repetition ? saved->repetition : "");
    sample_absorb(run_sample(input->run, gathering->parts ? buffer_string(&part) : NULL,
                             gathering->repeats ? buffer_string(&repetition) : NULL),
                  &parcel->sample);
    warnings_merge(&input->run->warnings, &parcel->warnings);
    buffer_release(&path);
    buffer_release(&part);
    buffer_release(&repetition);
}

void shelf_deliver(Shelf *shelf, const Input *inputs, const Gathering *gathering)
{
    Names whole_jobs = {0};
    Buffer job = {0};
    for (size_t i = 0; i < shelf->parcels.count; i++) {
        const Parcel *parcel = shelf->parcels.items[i];
        if (*parcel->address.job_log && sample_has_dumps(&parcel->sample))
            names_intern(&whole_jobs, job_of(inputs, &parcel->address, false, &job));
    }
    for (size_t i = 0; i < shelf->parcels.count; i++) {
        Parcel *parcel = shelf->parcels.items[i];
        const Address *address = &parcel->address;
        if (!*address->job_log || !names_has(&whole_jobs, job_of(inputs, address, true, &job)))
            deliver(shelf, parcel, &inputs[address->input], gathering);
    }
    names_release(&whole_jobs);
    buffer_release(&job);
}

void shelf_release(Shelf *shelf)
{
    for (size_t i = 0; i < shelf->parcels.count; i++) {
        sample_release(&shelf->parcels.items[i]->sample);
        warnings_release(&shelf->parcels.items[i]->warnings);
    }
    free(shelf->parcels.items);
    free(shelf->wrappers.items);
    names_release(&shelf->keys);
    names_release(&shelf->archives);
    arena_release(&shelf->arena);
    *shelf = (Shelf){0};
}
