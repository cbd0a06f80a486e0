/* Runs a command as launch.c has prepared it, and gathers each run's dumps and time in a folder. */
#include "descendants.h"
#include "dumps.h"
#include "launch.h"
#include "running.h"
#include "source_files.h"
#include "speed.h"
#include "stderr_filter.h"
#include "vmstats/capture/folders.h"
#include "vmstats/load/load.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

#define USAGE_DUMP "usage.txt"

struct Recording {
    RecordingPlan plan;
    Arena arena;
    Target target;
    Registry reported;
    PrivateFolder private;
    Launch launch;
    StderrFilter filter;
    Descendants descendants;

    char *folder; /* where the dumps end up */
    Strings run_folders;
};

/* Whatever else is in the folder would be read with the dumps, now or later. */
static bool make_kept_folder(Recording *recording, Error *error)
{
    const char *path = recording->folder = memory_copy_string(recording->plan.keep);
    Strings names = {0};
    if (!folder_make(path, error))
        return false;
    if (!folder_list(&recording->arena, path, &names) || access(path, W_OK) != 0)
        error_set(error, "--keep %s: %s; name a new folder", path, strerror(errno));
    else if (names.count)
        error_set(error,
                  "--keep %s: this folder is not empty, and its files would be read with "
                  "the dumps; name a new one",
                  path);
    free(names.items);
    return !error->failed;
}

static void prepare_watching(Recording *recording)
{
    const char *dumps = recording->descendants.dumps = recording->launch.dumps;
    recording->filter.dump_path = arena_format(&recording->arena, "%s/stderr.log", dumps);
    recording->filter.link_path =
        arena_format(&recording->arena, "%s/stderr", recording->launch.probes);
    const Registry *related = &recording->target.related;
    for (size_t i = 0; i < related->count; i++) {
        const Recorder *recorder = related->items[i]->recorder;
        if (!recorder)
            recording->filter.copies_all = true;
        else if (recorder->on_stderr.start)
            *LIST_APPEND(recording->filter.kinds) = &recorder->on_stderr;
    }
    const Registry *vms = &recording->target.vms;
    for (size_t i = 0; i < vms->count; i++) {
        const Recorder *recorder = vms->items[i]->recorder;
        if (recorder && recorder->sampler)
            *LIST_APPEND(recording->descendants.samplers) = recorder->sampler;
    }
}

static void list_reported_vms(Recording *recording)
{
    const Registry *all = recording->plan.registry;
    for (size_t i = 0; i < all->count; i++) {
        const char *id = all->items[i]->schema->id;
        if (registry_find(&recording->target.vms, id) ||
            registry_find(&recording->target.related, id) || strcmp(id, TIME_VM) == 0)
            *LIST_APPEND(recording->reported) = all->items[i];
    }
}

static bool prepare(Recording *recording, Error *error)
{
    const RecordingPlan *plan = &recording->plan;
    if (!target_find(&recording->target, plan, error) ||
        (plan->keep && !make_kept_folder(recording, error)) ||
        !private_folder_make(&recording->private, error))
        return false;
    const char *folder = dumps_make_folders(&recording->arena, recording->private.path, error);
    if (!folder ||
        !launch_prepare(&recording->launch, &recording->target, plan->command, folder, error))
        return false;
    prepare_watching(recording);
    list_reported_vms(recording);
    return true;
}

Recording *recording_new(const RecordingPlan *plan, Error *error)
{
    Recording *recording = memory_new(1, sizeof *recording);
    recording->plan = *plan;
    if (prepare(recording, error))
        return recording;
    recording_free(recording);
    return NULL;
}

const char *recording_announcement(const Recording *recording)
{
    return buffer_string(&recording->launch.announcement);
}

const Registry *recording_vms(const Recording *recording)
{
    return &recording->reported;
}

const char *recording_folder(const Recording *recording)
{
    return recording->folder;
}

/* ---- One run ---- */

static void convert_dumps(Recording *recording)
{
    const Registry *vms = &recording->target.vms;
    for (size_t i = 0; i < vms->count; i++) {
        const Recorder *recorder = vms->items[i]->recorder;
        if (recorder && recorder->convert)
            recorder->convert(recording->launch.dumps, recording->launch.root);
    }
}

static bool write_time(Recording *recording, const Usage *usage, Error *error)
{
    const Registry *vms = &recording->target.vms;
    bool is_distorted = false;
    bool is_blind = false;
    for (size_t i = 0; i < vms->count; i++) {
        const Recorder *recorder = vms->items[i]->recorder;
        is_distorted |= recorder && recorder->distorts_time;
        is_blind |= recorder && recorder->sampler && !recorder->dumps_stacks &&
                    recording->descendants.is_blind;
    }
    Arena *arena = &recording->arena;
    const char *text = arena_format(
        arena,
        TIME_DUMP_START "\ncpu %" PRIu64 "\nwall %" PRIu64 "\nmemory %" PRIu64 "\nspeed %" PRIu64
                        "\nspeed_readings %" PRIu64 "\nspeed_scale %" PRIu32 "\n%s%s" TIME_DUMP_END
                        "\n",
        usage->cpu, usage->wall, usage->memory, usage->speed.sum, usage->speed.readings,
        speed_scale(), is_distorted ? "counted\n" : "",
        is_blind ? "unsampled this system does not list a process's children in /proc\n" : "");
    return file_write_new(arena_format(arena, "%s/" USAGE_DUMP, recording->launch.dumps), text,
                          0600, error);
}

/* So that the figures of a part of the work never read as an improvement. */
static bool write_gaps(Recording *recording, const Ending *ending, bool lacked_room, Error *error)
{
    Buffer failure = {0};
    buffer_add_string(&failure, "the command ");
    ending_describe(ending, &failure);
    const char *reasons[] = {ending_is_success(ending) ? NULL : failure.bytes,
                             ending->left_processes ? "the command left processes running" : NULL,
                             ending->lost_dumps ? "dumps on standard error were lost" : NULL,
                             lacked_room ? "dumps were lost for lack of room in TMPDIR" : NULL};
    Buffer text = {0};
    for (size_t i = 0; i < COUNT_OF(reasons); i++) {
        if (reasons[i])
            buffer_format(&text, GAP_LINE_START "* " ASPECT_ALL " short %s\n", reasons[i]);
    }
    if (text.size)
        file_write_new(arena_format(&recording->arena, "%s/gaps.txt", recording->launch.dumps),
                       text.bytes, 0600, error);
    buffer_release(&text);
    buffer_release(&failure);
    return !error->failed;
}

/* Returns NULL on failure. */
static const char *folder_of_run(Recording *recording, const Ending *ending, Error *error)
{
    if (!recording->folder)
        recording->folder = recording->plan.scratch ? memory_copy_string(recording->plan.scratch)
                                                    : folder_make_temporary("vmstats-dumps", error);
    if (!recording->folder || !recording->plan.repeats)
        return recording->folder;
    /* Among whole repetitions, a part of one would bend the medians. */
    size_t number = recording->run_folders.count + 1;
    return arena_format(&recording->arena, "%s/%s%zu", recording->folder,
                        ending_is_success(ending) || number == 1 ? "" : ".failed-", number);
}

/* The private folder is about to go, so what does not fit into a kept one goes to another. */
static bool move_dumps(Recording *recording, const char *folder, Error *error)
{
    const char *dumps = recording->launch.dumps;
    Error failure = {0};
    if (dumps_move(dumps, folder, &failure)) {
        *LIST_APPEND(recording->run_folders) = folder;
        return file_replace(arena_format(&recording->arena, "%s/" ROOT_NOTE, folder),
                            recording->launch.root, error);
    }
    char *spare = recording->plan.keep ? folder_make_temporary("vmstats-dumps", &failure) : NULL;
    if (spare && dumps_move(dumps, spare, &(Error){0}))
        error_set(error, "%s; it and the dumps that follow it are in %s", failure.text, spare);
    free(spare);
    return error_set(error, "%s", failure.text);
}

static bool collect(Recording *recording, Ending *ending, time_t start, Error *error)
{
    const char *dumps = recording->launch.dumps;
    /* A process that still runs still needs its files. */
    if (!ending->left_processes)
        dumps_fetch_leftovers(dumps, &recording->target.vms, start);
    bool lacked_room = recording->descendants.saw_full_disk || dumps_lacked_room(dumps);
    convert_dumps(recording);
    lacked_room = lacked_room || dumps_lacked_room(dumps);
    dumps_free_reserve(dumps);
    for (int number; (number = signals_take());)
        ending->interrupted |= signal_asks_to_stop(number);
    if (!write_time(recording, &ending->usage, error) ||
        !write_gaps(recording, ending, lacked_room, error))
        return false;
    const char *folder = folder_of_run(recording, ending, error);
    return folder && move_dumps(recording, folder, error);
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
                       .input = recording->plan.input,
                       .filter = filter->kinds.count || filter->copies_all ? filter : NULL,
                       .descendants = &recording->descendants};
    /* A file's time comes from a coarser clock, which may lag. */
    time_t start = time(NULL) - 1;
    recording->descendants.saw_full_disk = false;
    /* A signal that ended us now would take the private folder along, and the dumps in it. */
    if (!dumps_reserve_room(launch->dumps, error) || !process_run(&process, ending, error) ||
        signals_watch(error) < 0)
        return false;
    collect(recording, ending, start, error);
    signals_restore();
    return !error->failed;
}

/* ---- What the dumps do not say ---- */

static void add_version(Run *run, const char *vm, const char *version)
{
    vm_data_add_version(repetition_data(run->total, vm), version);
    for (size_t i = 0; i < run->repetitions.count; i++) {
        if (repetition_find(run->repetitions.items[i], vm))
            vm_data_add_version(repetition_data(run->repetitions.items[i], vm), version);
    }
}

static void add_versions(Recording *recording, Run *run)
{
    const char *vm = recording->target.vms.items[0]->schema->id;
    const VmData *total = repetition_find(run->total, vm);
    bool is_in_dumps = !total || vm_data_version(total);
    Strings versions = {0};
    target_versions(&recording->target, &recording->descendants.programs, &versions);
    for (size_t i = 0; i < versions.count; i++) {
        if (is_in_dumps)
            run_add_tag(run, text_of("version"), text_of(versions.items[i]));
        else
            add_version(run, vm, versions.items[i]);
    }
    free(versions.items);
}

static void warn_of_no_counters(const Recording *recording, Run *run)
{
    const Registry *related = &recording->target.related;
    for (size_t i = 0; i < related->count; i++) {
        if (repetition_find(run->total, related->items[i]->schema->id))
            return;
    }
    Buffer why = {0};
    const Registry *vms = &recording->target.vms;
    for (size_t i = 0; i < vms->count; i++) {
        const Recorder *recorder = vms->items[i]->recorder;
        if (recorder && recorder->requirement)
            buffer_format(&why, " %s", recorder->requirement);
        buffer_format(&why, " %s",
                      recorder ? recorder->if_nothing
                               : "Its standard error held none. If it writes them elsewhere, "
                                 "give that file to `vmstats summarize`.");
    }
    warnings_add(&run->warnings, (InputPosition){0}, "the command gave no counters.%s", why.bytes);
    buffer_release(&why);
}

static void keep_sources(Recording *recording, Run *run, const Places *places)
{
    const Registry *vms = &recording->target.vms;
    bool needs_line_ends = false;
    for (size_t i = 0; i < vms->count; i++)
        needs_line_ends |= vms->items[i]->recorder && vms->items[i]->recorder->needs_line_ends;
    Error error = {0};
    for (size_t i = 0; i < recording->run_folders.count && !error.failed; i++) {
        const char *folder = recording->run_folders.items[i];
        const char *dump = arena_format(&recording->arena, "%s/" USAGE_DUMP, folder);
        if (sources_keep_fingerprints(places, dump, &error) && needs_line_ends)
            sources_keep_line_ends(places, recording->launch.root, folder, &error);
    }
    if (error.failed)
        warnings_add(&run->warnings, (InputPosition){0},
                     "the kept dumps will not tell which lines changed: %s", error.text);
}

void recording_complete_run(Recording *recording, Run *run)
{
    if (repetition_find(run->total, TIME_VM)) {
        Places *places = &repetition_data(run->total, TIME_VM)->profile.places;
        sources_fingerprint(places, recording->launch.root);
        if (recording->plan.keep)
            keep_sources(recording, run, places);
    }
    if (recording->target.vms.count) {
        add_versions(recording, run);
        warn_of_no_counters(recording, run);
    } else if (!recording->plan.is_chosen) {
        warnings_add(&run->warnings, (InputPosition){0},
                     "the command was not seen to run one VM, so only its time is known; to learn "
                     "where that goes, name the VM with --vm");
    }
    /* The arguments may hold secrets, so only the name is kept. */
    run_add_tag(run, text_of("command"), text_of(base_name(recording->plan.command->items[0])));
    for (size_t i = 0; i < run->warnings.list.count; i++) {
        InputPosition *position = &run->warnings.list.items[i].first;
        Text file = text_of(position->file ? position->file : "");
        if (path_take_folder(&file, recording->folder))
            position->file = file.at;
    }
}

void recording_free(Recording *recording)
{
    if (!recording)
        return;
    private_folder_release(&recording->private);
    descendants_release(&recording->descendants);
    stderr_filter_release(&recording->filter);
    launch_release(&recording->launch);
    registry_release(&recording->reported);
    target_release(&recording->target);
    arena_release(&recording->arena);
    free(recording->folder);
    free(recording->run_folders.items);
    free(recording);
}
