/* Reads one file at a time: unpacks it, and adds what each text in it holds to the repetition that
 * its path names. */
#include "worker.h"

#include "gap_file.h"
#include "job_logs.h"
#include "json_input.h"
#include "scanner.h"
#include "sums_file.h"
#include "vmstats/profile/timings.h"

#include <limits.h>
#include <unistd.h>

/* An archive that is being read. */
typedef struct {
    size_t path_size; /* of its path below the input */
    size_t deepest;   /* of its dumps so far; 0 while it has had none */
    Buffer wrappers;  /* the folders around all of those dumps */
} OpenArchive;

struct Worker {
    WorkerPool *pool;
    Scanner *scanner;
    Buffer note, root; /* the path of the last file's ROOT_NOTE, and what that holds if it exists */

    /* Files add up here for as long as their address stays the same. */
    Buffer key;
    Arena strings;
    Address address;
    Repetition repetition;
    Warnings warnings;

    const Job *job;
    const FileStream *file;
    Buffer path;                /* of the text being read, below the input */
    LIST(OpenArchive) archives; /* around that text, outermost first */
};

Worker *worker_new(WorkerPool *pool)
{
    Worker *worker = memory_new(1, sizeof *worker);
    worker->pool = pool;
    worker->scanner = scanner_new(pool->gathering->registry, pool->gathering->root, false);
    return worker;
}

static void name_files(const Worker *worker, const Repetition *repetition)
{
    for (size_t i = 0; worker->root.size && i < repetition->vms.count; i++) {
        VmData *data = repetition->vms.items[i];
        const Vm *vm = registry_find(worker->pool->gathering->registry, data->vm);
        if (vm)
            vm_name_files(vm, &data->counters, worker->root.bytes);
    }
}

static void flush(Worker *worker)
{
    if (worker->key.size == 0)
        return;
    scanner_flush(worker->scanner);
    name_files(worker, &worker->repetition);
    pthread_mutex_lock(&worker->pool->lock);
    PendingRepetition *pending =
        pending_add(&worker->pool->pending, &worker->address, &worker->repetition);
    warnings_merge(&pending->warnings, &worker->warnings);
    pthread_mutex_unlock(&worker->pool->lock);
    warnings_release(&worker->warnings);
    buffer_truncate(&worker->key, 0);
}

/* ---- Addresses ---- */

static Text set_path(Worker *worker, const char *name)
{
    Text inside = text_after(text_of(name), strlen(worker->file->stream.name));
    buffer_truncate(&worker->path, 0);
    buffer_add_string(&worker->path, worker->job->in_directory);
    if (worker->path.size == 0)
        text_take(&inside, "/");
    buffer_add(&worker->path, inside);
    return buffer_text(&worker->path);
}

static Text path_inside(const Worker *worker, const OpenArchive *archive)
{
    Text path = text_after(buffer_text(&worker->path), archive->path_size);
    text_take(&path, "/");
    return path;
}

/* The folders around the current text and every dump before it. They only ever become fewer. */
static Text wrappers_so_far(const Worker *worker, const OpenArchive *archive)
{
    Text path = path_inside(worker, archive);
    return path_common_folders(path, archive->deepest ? buffer_text(&archive->wrappers) : path);
}

static void count_most_wrappers(const void *context, Text path, size_t found, size_t *wrappers)
{
    (void)found;
    const Worker *worker = context;
    for (size_t i = 0; i < worker->archives.count; i++) {
        if (worker->archives.items[i].path_size == path.size)
            *wrappers = path_depth(wrappers_so_far(worker, &worker->archives.items[i]));
    }
}

/* Sets the address to that of the named text. */
static void move_to(Worker *worker, const char *name, bool is_job_log)
{
    Text path = set_path(worker, name);
    size_t wanted = levels_wanted(worker->pool->gathering);
    Levels levels = path_levels(path, wanted, count_most_wrappers, worker);
    if (levels.count == wanted)
        path = text_between(path.at, wanted ? text_end(levels.items[wanted - 1]) : path.at);
    /* Each new address costs a flush of the readers, so a list of files shares one. */
    bool is_loose = wanted == 0 && worker->path.size == 0 && !is_job_log;
    Arena strings = {0};
    Address address = {.input = is_loose ? worker->pool->first_of_run[worker->job->input]
                                         : worker->job->input,
                       .of_loose_files = is_loose,
                       .path = arena_copy(&strings, path),
                       .job_log = arena_copy(&strings, text_of(is_job_log ? name : "")),
                       .sums_file = ""};
    Buffer key = {0};
    address_add_key(&address, &key);
    if (!text_same(buffer_text(&key), buffer_text(&worker->key)))
        flush(worker);
    buffer_release(&worker->key);
    arena_release(&worker->strings);
    worker->key = key;
    worker->strings = strings;
    worker->address = address;
}

static void enter_archive(void *context, const char *name)
{
    Worker *worker = context;
    LIST_APPEND(worker->archives)->path_size = set_path(worker, name).size;
}

static void note_dump_in_archives(Worker *worker)
{
    for (size_t i = 0; i < worker->archives.count; i++) {
        OpenArchive *archive = &worker->archives.items[i];
        Text wrappers = wrappers_so_far(worker, archive);
        buffer_truncate(&archive->wrappers, 0);
        buffer_add(&archive->wrappers, wrappers);
        size_t depth = path_depth(path_inside(worker, archive));
        archive->deepest = depth > archive->deepest ? depth : archive->deepest;
    }
}

static void leave_archive(void *context, const char *name, const ArchiveContents *contents)
{
    Worker *worker = context;
    OpenArchive *archive = &worker->archives.items[--worker->archives.count];
    ArchiveShape shape = {
        .wrappers =
            contents->has_root ? contents->root_depth : path_depth(buffer_text(&archive->wrappers)),
        /* A zip of a folder's contents looks the same, if the folder has one child. */
        .is_certain = contents->has_root && !(contents->is_zip && contents->root_depth == 1),
        .deepest = archive->deepest};
    pthread_mutex_lock(&worker->pool->lock);
    pending_add_archive(&worker->pool->pending, worker->job->input, set_path(worker, name), shape);
    worker->pool->outcomes[worker->job->input].files_hidden += contents->hidden_files;
    pthread_mutex_unlock(&worker->pool->lock);
    buffer_release(&archive->wrappers);
}

/* ---- Texts ---- */

static char *part_named_by(const char *file)
{
    Text path = text_of(file);
    return copy_printable(without_extensions(path_take_last(&path)));
}

static bool add_sums(Worker *worker, Run *loaded, const char *name)
{
    const Gathering *gathering = worker->pool->gathering;
    Address address = worker->address;
    address.input = worker->job->input;
    address.of_loose_files = false;
    address.sums_file = name;
    address.is_saved_run = loaded->saved_version > 0;
    bool found = false;
    pthread_mutex_lock(&worker->pool->lock);
    for (size_t i = 0; i < loaded->repetitions.count; i++) {
        Repetition *repetition = loaded->repetitions.items[i];
        if (!repetition_has_dumps(repetition))
            continue;
        if (!address.is_saved_run)
            name_files(worker, repetition);
        bool is_timing = repetition_is_timing(repetition);
        /* Nameless timings in a folder may each be of another benchmark. */
        if (is_timing && !repetition->part && worker->path.size && !gathering->children &&
            !gathering->parts)
            repetition->part = part_named_by(name);
        PendingRepetition *pending = pending_add(&worker->pool->pending, &address, repetition);
        pending->is_timing |= is_timing;
        if (!found)
            pending_add_tags(&worker->pool->pending, pending, loaded);
        pending->is_later_part |= found && run_starts_part(loaded, i);
        found = true;
    }
    pthread_mutex_unlock(&worker->pool->lock);
    warnings_merge(&worker->warnings, &loaded->warnings);
    return found;
}

/* Returns whether it is JSON of ours, and sets `found` if that has counters. */
static bool read_document(Worker *worker, const Buffer *json, const char *name, bool *found,
                          Buffer *why_not, Error *error)
{
    const Gathering *gathering = worker->pool->gathering;
    InputPosition position = {worker->job->input, name, 0};
    Run loaded = {.label = memory_copy_string(worker->pool->inputs[position.input].run->label)};
    bool is_ours = json_input_load(gathering, buffer_text(json), position, &loaded, why_not, error);
    *found |= is_ours && sums_file_adapt(&loaded, position, gathering, error) &&
              add_sums(worker, &loaded, name);
    run_release(&loaded);
    return is_ours;
}

static bool scan(Worker *worker, Stream *text)
{
    size_t input = worker->job->input;
    if (text_starts(stream_peek(text), GAP_LINE_START)) {
        gap_file_read(worker->pool->gathering->registry, text, input, &worker->repetition,
                      &worker->warnings);
        return true;
    }
    Reports reports = {0};
    bool has_dumps = scanner_read(worker->scanner, text, input, &worker->repetition,
                                  &worker->warnings, &reports);
    bool found = has_dumps;
    for (ReportInLog *report = reports.items; report < LIST_END(reports); report++) {
        /* Beside dumps, a saved run is most likely their sum. */
        Error error = {0};
        Buffer why_not = {0};
        if (!has_dumps &&
            !read_document(worker, &report->json, text->name, &found, &why_not, &error))
            warnings_add(&worker->warnings, (InputPosition){input, text->name, report->line},
                         "this report of vmstats is no saved run, or is cut or mixed with other "
                         "text; save a run with -o FILE.json");
        else if (error.failed)
            error_set(text->error, "%s", error.text);
        buffer_release(&why_not);
        buffer_release(&report->json);
    }
    free(reports.items);
    return found;
}

static bool read_json(Worker *worker, Stream *text, Buffer *why_not)
{
    Buffer whole = {0};
    bool found = false;
    uint64_t size = text == &worker->file->stream ? (uint64_t)worker->file->status.st_size : 0;
    if (sums_file_read(text, size, &whole) &&
        !read_document(worker, &whole, text->name, &found, why_not, text->error) &&
        !text->error->failed) {
        TextStream again;
        text_stream_init(&again, buffer_text(&whole), text->name, text->error);
        found = scan(worker, &again.stream);
    }
    buffer_release(&whole);
    return found;
}

static void visit(void *context, Stream *text)
{
    Worker *worker = context;
    Text head = stream_peek(text);
    bool is_ci_log = text_is_stamped(head);
    move_to(worker, text->name, is_ci_log && job_log_title(text_of(text->name)).size);
    Buffer why_not = {0};
    buffer_add_string(&why_not, head.size ? "" : "it is empty");
    bool found =
        json_input_suspected(head) ? read_json(worker, text, &why_not) : scan(worker, text);

    /* Most logs in a CI download are of other steps, and that is nothing to warn of. */
    bool other_step =
        is_ci_log && (*worker->address.job_log || text_ends(text_of(text->name), "/system.txt"));
    if (found)
        note_dump_in_archives(worker);
    else if (!other_step)
        warnings_add(&worker->warnings, (InputPosition){worker->job->input, text->name, 0},
                     "a file without counters was skipped; keep only dumps among the inputs");

    pthread_mutex_lock(&worker->pool->lock);
    Outcome *outcome = &worker->pool->outcomes[worker->job->input];
    outcome->files_found += found;
    outcome->files_without += !found;
    if (!found && !outcome->why_not)
        outcome->why_not = buffer_detach(&why_not);
    pthread_mutex_unlock(&worker->pool->lock);
    buffer_release(&why_not);
}

/* ---- Files ---- */

static bool check_not_an_output(const Gathering *gathering, const FileStream *file)
{
    for (size_t i = 0; i < gathering->output_count; i++) {
        if (gathering->outputs[i].st_dev == file->status.st_dev &&
            gathering->outputs[i].st_ino == file->status.st_ino)
            return error_set(file->stream.error, "%s: " INPUT_IS_OUTPUT, file->stream.name);
    }
    return true;
}

/* Tools that save space link equal files, so in another part or repetition it is another dump. */
static bool is_second_name(Worker *worker)
{
    const struct stat *status = &worker->file->status;
    if (status->st_nlink < 2)
        return false;
    move_to(worker, worker->file->stream.name, false);
    Buffer key = {0};
    buffer_format(&key, "%ju %ju ", (uintmax_t)status->st_dev, (uintmax_t)status->st_ino);
    buffer_add(&key, buffer_text(&worker->key));
    pthread_mutex_lock(&worker->pool->lock);
    size_t known = worker->pool->hard_links.keys.count;
    bool was_read = names_intern(&worker->pool->hard_links, buffer_text(&key)) < known;
    pthread_mutex_unlock(&worker->pool->lock);
    buffer_release(&key);
    size_t input = worker->job->input;
    if (was_read)
        warnings_add(&worker->warnings, (InputPosition){input, worker->pool->inputs[input].path, 0},
                     "a file here has two names, by a hard link, and is counted once");
    return was_read;
}

/* So that a recording's files have the same names, from wherever it is read. */
static void adopt_root(Worker *worker, const char *path)
{
    Buffer note = {0};
    buffer_format(&note, "%.*s" ROOT_NOTE,
                  TEXT_ARGS(text_between(path, file_base_name(text_of(path)).at)));
    bool is_known = text_same(buffer_text(&note), buffer_text(&worker->note));
    buffer_release(&worker->note);
    worker->note = note;
    Buffer root = {0};
    if (!is_known)
        file_read_text(note.bytes, PATH_MAX, &root, &(Error){0});
    if (is_known || text_same(buffer_text(&root), buffer_text(&worker->root))) {
        buffer_release(&root);
        return;
    }
    flush(worker);
    scanner_free(worker->scanner);
    buffer_release(&worker->root);
    worker->root = root;
    const Gathering *gathering = worker->pool->gathering;
    worker->scanner =
        scanner_new(gathering->registry, root.size ? root.bytes : gathering->root, root.size > 0);
}

bool worker_read(Worker *worker, const Job *job, Error *error)
{
    const Gathering *gathering = worker->pool->gathering;
    bool is_standard_input = strcmp(job->path, "-") == 0;
    int descriptor = is_standard_input ? gathering->standard_input : file_open(job->path, error);
    FileStream file;
    if (!error->failed &&
        file_stream_init(&file, descriptor, is_standard_input ? STANDARD_INPUT : job->path,
                         error) &&
        check_not_an_output(gathering, &file)) {
        file.meter = gathering->meter;
        adopt_root(worker, job->path);
        worker->job = job;
        worker->file = &file;
        Warnings of_file = {0};
        if (!is_second_name(worker))
            unpack(&file, &(Unpacking){.visit = visit,
                                       .enter_archive = enter_archive,
                                       .leave_archive = leave_archive,
                                       .context = worker,
                                       .warnings = &of_file,
                                       .input = job->input,
                                       .may_read_ahead = worker->pool->may_read_ahead});
        if (of_file.list.count) {
            move_to(worker, file.stream.name, false);
            warnings_merge(&worker->warnings, &of_file);
        }
        warnings_release(&of_file);
        worker->file = NULL;
    }
    if (!is_standard_input && descriptor >= 0)
        close(descriptor);
    return !error->failed;
}

void worker_free(Worker *worker)
{
    flush(worker);
    scanner_free(worker->scanner);
    repetition_release(&worker->repetition);
    buffer_release(&worker->key);
    buffer_release(&worker->path);
    buffer_release(&worker->note);
    buffer_release(&worker->root);
    free(worker->archives.items);
    arena_release(&worker->strings);
    free(worker);
}
