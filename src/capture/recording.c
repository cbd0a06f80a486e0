#include "launch.h"
#include "private_folder.h"
#include "process.h"

#include <dirent.h>
#include <errno.h>
#include <glob.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

struct Recording {
    RecordingPlan plan;
    Arena arena;
    Target target;
    PrivateFolder private;
    Launch launch;
    StderrFilter filter;

    const char *version; /* empty if it is not known */
    const char *folder;  /* where the dumps end up */
    size_t runs, dumps;
    off_t input_start; /* negative unless standard input is a file */
};

/* Lists the names in a folder, but for those that start with a dot. */
static bool list_folder(Arena *arena, const char *path, Strings *names)
{
    DIR *folder = opendir(path);
    if (!folder)
        return false;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (entry->d_name[0] != '.')
            *LIST_APPEND(*names) = arena_copy(arena, text_of(entry->d_name));
    }
    closedir(folder);
    return true;
}

/* Whatever else is in the folder would be read with the dumps, now or later. */
static bool check_kept_folder(Recording *recording, Error *error)
{
    const char *path = recording->folder;
    Strings names = {0};
    if (!list_folder(&recording->arena, path, &names) || access(path, W_OK) != 0)
        error_set(error, "--keep %s: %s; name a new folder", path, strerror(errno));
    else if (names.count)
        error_set(error,
                  "--keep %s: this folder is not empty, and its files would be read with "
                  "the dumps; name a new one",
                  path);
    free(names.items);
    return !error->failed;
}

static bool is_same_file(int a, int b)
{
    struct stat first;
    struct stat second;
    return fstat(a, &first) == 0 && fstat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static void prepare_filter(Recording *recording)
{
    const int *streams = recording->plan.streams;
    bool would_show = isatty(streams[STDERR_FILENO]) ||
                      is_same_file(streams[STDOUT_FILENO], streams[STDERR_FILENO]);
    const Registry *vms = &recording->target.related;
    for (size_t i = 0; i < vms->count; i++) {
        const Recorder *recorder = vms->items[i]->recorder;
        if (!recorder)
            recording->filter.copies_all = true;
        else if (recorder->on_stderr.start && !(recorder->on_stderr.is_rare && would_show))
            *LIST_APPEND(recording->filter.kinds) = &recorder->on_stderr;
    }
}

/* The first number with a dot in it, as in "Welcome to Rakudo v2022.12." It may be empty. */
static Text find_version(Text answer)
{
    while (answer.size) {
        Text number = {answer.at, is_digit(answer.at[0]) ? strspn(answer.at, "0123456789.") : 0};
        answer = text_after(answer, number.size ? number.size : 1);
        text_take_suffix(&number, ".");
        if (text_find(number, "."))
            return number;
    }
    return answer;
}

static bool prepare(Recording *recording, Error *error)
{
    const RecordingPlan *plan = &recording->plan;
    if (!target_find(&recording->target, plan, error) ||
        !private_folder_make(&recording->private, error))
        return false;
    Text version = find_version(text_of(recording->target.answer));
    recording->version = arena_copy(&recording->arena, version);
    recording->input_start = lseek(plan->streams[STDIN_FILENO], 0, SEEK_CUR);
    prepare_filter(recording);

    const char *private = recording->private.path;
    recording->folder =
        plan->keep ? plan->keep : arena_format(&recording->arena, "%s/runs", private);
    return folder_make(recording->folder, error) && check_kept_folder(recording, error) &&
           launch_prepare(&recording->launch, &recording->target, plan->command, private, error);
}

Recording *recording_new(const RecordingPlan *plan, Error *error)
{
    Recording *recording = memory_new(1, sizeof *recording);
    recording->plan = *plan;
    /* If our parent had it ignored, no child's status could be learnt. */
    signal(SIGCHLD, SIG_DFL);
    if (prepare(recording, error))
        return recording;
    recording_free(recording);
    return NULL;
}

const char *recording_announcement(const Recording *recording)
{
    return buffer_string(&recording->launch.announcement);
}

static void add_version(const Recording *recording, Run *run)
{
    const char *vm = recording->target.vms.items[0]->schema->id;
    const VmData *total = repetition_find(run->total, vm);
    if (!total || !*recording->version)
        return;
    if (vm_data_version(total)) {
        run_add_tag(run, text_of("version"), text_of(recording->version));
        return;
    }
    vm_data_add_version(repetition_data(run->total, vm), recording->version);
    for (size_t i = 0; i < run->repetitions.count; i++) {
        if (repetition_find(run->repetitions.items[i], vm))
            vm_data_add_version(repetition_data(run->repetitions.items[i], vm), recording->version);
    }
}

void recording_complete_run(const Recording *recording, Run *run)
{
    add_version(recording, run);
    for (size_t i = 0; i < run->warnings.list.count && !recording->plan.keep; i++) {
        InputPosition *position = &run->warnings.list.items[i].first;
        Text file = text_of(position->file ? position->file : "");
        if (text_take(&file, recording->folder) && text_take(&file, "/"))
            position->file = file.at;
    }
}

const char *recording_folder(const Recording *recording)
{
    return recording->folder;
}

bool recording_has_dumps(const Recording *recording)
{
    return recording->dumps > 0;
}

/* Adds the files that a killed process, known by the name of its dump, left elsewhere. */
static void add_leftovers(Arena *arena, const Recorder *recorder, const char *dump, Strings *paths)
{
    Fields fields = {0};
    uint64_t pid = 0;
    if (!recorder || !recorder->leftovers ||
        !pattern_matches(recorder->dump_name, text_of(dump), &fields) ||
        !text_to_number(fields.items[0].value, &pid))
        return;
    Buffer pattern = {0};
    buffer_add_replacing(&pattern, text_of(recorder->leftovers), "{pid}",
                         arena_copy(arena, fields.items[0].value));
    glob_t found = {0};
    glob(buffer_string(&pattern), 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        *LIST_APPEND(*paths) = arena_copy(arena, text_of(found.gl_pathv[i]));
    globfree(&found);
    buffer_release(&pattern);
}

/* An older file is that of an earlier process with the same pid. */
static bool is_new_dump(const char *path, time_t start)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0 &&
           status.st_mtime >= start;
}

static bool collect_dumps(Recording *recording, const Ending *ending, time_t start, Error *error)
{
    Arena *arena = &recording->arena;
    const Registry *vms = &recording->target.vms;
    Strings names = {0};
    Strings paths = {0};
    list_folder(arena, recording->launch.dumps, &names);
    for (size_t i = 0; i < names.count; i++) {
        *LIST_APPEND(paths) = arena_format(arena, "%s/%s", recording->launch.dumps, names.items[i]);
        /* A process that still runs still needs its files. */
        for (size_t vm = 0; vm < vms->count && !ending->left_processes; vm++)
            add_leftovers(arena, vms->items[vm]->recorder, names.items[i], &paths);
    }
    const char *folder = recording->plan.repeats
                             ? arena_format(arena, "%s/%zu", recording->folder, recording->runs)
                             : recording->folder;
    for (size_t i = 0; i < paths.count && !error->failed; i++) {
        const char *path = paths.items[i];
        if (is_new_dump(path, start) && folder_make(folder, error))
            recording->dumps +=
                file_move(path, arena_format(arena, "%s/%s", folder, base_name(path)), error);
    }
    free(names.items);
    free(paths.items);
    return !error->failed;
}

bool recording_run(Recording *recording, Ending *ending, Error *error)
{
    const Launch *launch = &recording->launch;
    StderrFilter *filter = &recording->filter;
    const int *streams = recording->plan.streams;
    Process process = {.path = launch->path,
                       .arguments = launch->arguments.items,
                       .environment = launch->environment.items,
                       .streams = {streams[0], streams[1], streams[2]},
                       .filter = filter->kinds.count || filter->copies_all ? filter : NULL,
                       .dump_path =
                           arena_format(&recording->arena, "%s/stderr.log", launch->dumps)};
    if (recording->runs++ && recording->input_start >= 0)
        lseek(streams[STDIN_FILENO], recording->input_start, SEEK_SET);

    /* A file's time comes from a coarser clock, which may lag. */
    time_t start = time(NULL) - 1;
    folder_remove(launch->dumps);
    if (!folder_make(launch->dumps, error) || !process_run(&process, ending, error))
        return false;
    /* Among whole repetitions, a part of one would bend the medians. */
    bool is_wanted = ending_is_success(ending) || recording->runs == 1;
    return !is_wanted || collect_dumps(recording, ending, start, error);
}

void recording_explain_nothing(const Recording *recording, Buffer *into)
{
    const Registry *vms = &recording->target.vms;
    for (size_t i = 0; i < vms->count; i++) {
        const Vm *vm = vms->items[i];
        if (vm->recorder && vm->recorder->requirement)
            buffer_format(into, " %s", vm->recorder->requirement);
        buffer_format(into, " %s",
                      vm->recorder ? vm->recorder->if_nothing
                                   : "Its standard error held none. If it writes them elsewhere, "
                                     "give that file to `vmstats summarize`.");
    }
}

void recording_free(Recording *recording)
{
    if (!recording)
        return;
    private_folder_remove(&recording->private);
    stderr_filter_release(&recording->filter);
    launch_release(&recording->launch);
    target_release(&recording->target);
    arena_release(&recording->arena);
    free(recording);
}
