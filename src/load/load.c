/* Hands the inputs' files to the threads, and finishes the runs once all are read. */
#include "assign.h"
#include "json_input.h"
#include "suites.h"
#include "vmstats/base/map.h"
#include "vmstats/base/parallel.h"
#include "worker.h"

#include <errno.h>

typedef struct {
    bool is_directory;
    bool has_siblings; /* other inputs go into the same run */
    bool is_repeat;    /* an earlier one had some of its files */
} InputFacts;

typedef struct {
    WorkerPool pool;
    const Input *inputs;
    size_t input_count;
    InputFacts *facts;

    pthread_mutex_t lock; /* guards the rest */
    size_t next_input;
    Walk *walk;       /* of the input before `next_input` */
    Map first_inputs; /* by run and file: the first to lead to it */
    Error *error;
    size_t failed_input;
    Buffer failed_path;
} Queue;

/* Of several failures the first in the inputs is told, whichever thread met its own first. */
static bool precedes_failure(const Queue *queue, size_t input, const char *path)
{
    InputPosition position = {input, path, 0};
    InputPosition failure = {queue->failed_input, buffer_string(&queue->failed_path), 0};
    return !queue->error->failed || position_compare(&position, &failure) < 0;
}

static void fail(Queue *queue, size_t input, const char *path, const Error *error)
{
    if (!precedes_failure(queue, input, path))
        return;
    *queue->error = *error;
    queue->failed_input = input;
    buffer_truncate(&queue->failed_path, 0);
    buffer_add_string(&queue->failed_path, path);
}

static const char *next_path(Queue *queue)
{
    for (;;) {
        if (queue->walk) {
            Error error;
            error.failed = false;
            const char *path = walk_next(queue->walk, &error);
            if (path)
                return path;
            if (error.failed)
                fail(queue, queue->next_input - 1, "", &error);
            walk_free(queue->walk);
            queue->walk = NULL;
        }
        if (queue->next_input == queue->input_count || queue->error->failed)
            return NULL;
        size_t number = queue->next_input++;
        const Input *input = &queue->inputs[number];
        if (!queue->facts[number].is_directory)
            return input->path;
        queue->walk = walk_new((InputPosition){number, input->path, 0}, &input->run->warnings);
    }
}

/* Inputs are taken in order, so it is the later one that gives way. A walk sees to its own links.
 */
static bool is_repeated(Queue *queue, size_t number, const char *path)
{
    const Input *input = &queue->inputs[number];
    struct stat status;
    if (!queue->facts[number].has_siblings || stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    const uint64_t key[] = {(uintptr_t)input->run, (uint64_t)status.st_dev, status.st_ino};
    const Input **first = map_get(&queue->first_inputs, BYTES_OF(key), sizeof(const Input *));
    *first = *first ? *first : input;
    if (*first == input)
        return false;
    warnings_add(&input->run->warnings, (InputPosition){number, path, 0},
                 "an earlier input leads to this file too, and it is counted once");
    queue->facts[number].is_repeat = true;
    return true;
}

static bool take_job(Queue *queue, Job *job, Buffer *path)
{
    pthread_mutex_lock(&queue->lock);
    const char *next = next_path(queue);
    while (next && (!precedes_failure(queue, queue->next_input - 1, next) ||
                    is_repeated(queue, queue->next_input - 1, next)))
        next = next_path(queue);
    if (next) {
        buffer_truncate(path, 0);
        buffer_add_string(path, next);
        size_t input = queue->next_input - 1;
        const char *below = path->bytes + strlen(queue->inputs[input].path);
        *job = (Job){input, path->bytes, below + (*below == '/')};
    }
    pthread_mutex_unlock(&queue->lock);
    return next != NULL;
}

static void *work(void *context)
{
    Queue *queue = context;
    Worker *worker = NULL;
    Buffer path = {0};
    Error error = {0};
    for (Job job; take_job(queue, &job, &path); error.failed = false) {
        worker = worker ? worker : worker_new(&queue->pool);
        if (worker_read(worker, &job, &error))
            continue;
        pthread_mutex_lock(&queue->lock);
        fail(queue, job.input, job.path, &error);
        pthread_mutex_unlock(&queue->lock);
    }
    if (worker)
        worker_free(worker);
    buffer_release(&path);
    return NULL;
}

static void find_siblings(Queue *queue)
{
    Names runs = {0};
    size_t *first = memory_new(queue->input_count, sizeof *first);
    for (size_t i = 0; i < queue->input_count; i++) {
        size_t known = runs.keys.count;
        size_t run =
            names_intern(&runs, (Text){(const char *)&queue->inputs[i].run, sizeof(Run *)});
        if (run == known)
            first[run] = i;
        else
            queue->facts[i].has_siblings = queue->facts[first[run]].has_siblings = true;
        queue->pool.first_of_run[i] = first[run];
    }
    free(first);
    names_release(&runs);
}

/* A misspelt path is told at once, not after the inputs before it were read. */
static bool survey(Queue *queue, size_t *thread_count)
{
    const Gathering *gathering = queue->pool.gathering;
    size_t most_files = 0;
    find_siblings(queue);
    for (size_t i = 0; i < queue->input_count; i++) {
        const char *path = queue->inputs[i].path;
        struct stat status = {0};
        if (strcmp(path, "-") != 0 && stat(path, &status) != 0)
            return error_set(queue->error, "%s: %s; check the path", path, strerror(errno));
        queue->facts[i].is_directory = S_ISDIR(status.st_mode);
        most_files += queue->facts[i].is_directory ? gathering->jobs : 1;
    }
    *thread_count = most_files < gathering->jobs ? most_files : gathering->jobs;
    queue->pool.may_read_ahead = most_files < gathering->jobs;
    return true;
}

bool input_can_be_read_again(const Input *input)
{
    struct stat status;
    return strcmp(input->path, "-") != 0 && stat(input->path, &status) == 0 &&
           (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode));
}

static const char *name_of(const Input *input)
{
    return strcmp(input->path, "-") == 0 ? STANDARD_INPUT : input->path;
}

/* A warning about a line shows that the counters were on, and is the better explanation. */
static bool explain_by_warning(const Input *input, Error *error)
{
    const Warnings *warnings = &input->run->warnings;
    Warning *sorted = warnings_sorted(warnings);
    for (size_t i = 0; i < warnings->list.count && !error->failed; i++) {
        if (sorted[i].first.line == 0)
            continue;
        Buffer text = {0};
        warning_describe(&sorted[i], &text);
        error_set(error, "%s; no counters are left", buffer_string(&text));
        buffer_release(&text);
    }
    free(sorted);
    return error->failed;
}

static GatherResult explain_nothing(const Input *input, const Outcome *outcome, Error *error)
{
    if (explain_by_warning(input, error))
        return GATHER_FAILED;
    if (outcome->files_hidden && outcome->files_found + outcome->files_without == 0) {
        error_set(error,
                  "%s: all its files are passed over, as a name in their path starts with a dot; "
                  "pack them from inside that folder",
                  name_of(input));
        return GATHER_FAILED;
    }
    const char *why = outcome->files_found          ? "its dumps hold only zeros"
                      : outcome->files_without == 0 ? "it holds no files"
                      : outcome->files_without == 1 ? outcome->why_not
                                                    : "";
    error_set(error, "%s: no counters found%s%s; switch them on, and give vmstats the output:",
              name_of(input), *why ? ", as " : "", why);
    return GATHER_FOUND_NOTHING;
}

static bool finish_runs(const Input *input, const Gathering *gathering, size_t *sample_count,
                        Error *error)
{
    if (!input->run->total && !run_finish(input->run, error))
        return false;
    *sample_count = input->run->repetitions.count;
    for (size_t i = 0; gathering->children && i < gathering->children->count; i++) {
        if (!run_finish(gathering->children->items[i], error))
            return false;
        *sample_count += gathering->children->items[i]->repetitions.count;
    }
    return true;
}

static GatherResult finish_inputs(const Queue *queue)
{
    const Gathering *gathering = queue->pool.gathering;
    for (size_t i = 0; i < queue->input_count; i++) {
        const Input *input = &queue->inputs[i];
        const Outcome *outcome = &queue->pool.outcomes[i];
        size_t sample_count = 0;
        if (!finish_runs(input, gathering, &sample_count, queue->error))
            return GATHER_FAILED;
        bool is_gap = gathering->is_history && gathering->part_globs.count && outcome->files_found;
        if (sample_count == 0 && !is_gap)
            return explain_nothing(input, outcome, queue->error);
        if (outcome->files_found + outcome->files_without == 0 && !queue->facts[i].is_repeat)
            warnings_add(&input->run->warnings, (InputPosition){i, name_of(input), 0},
                         "an input holds no files; check the path");
    }
    return GATHERED;
}

static bool read_inputs(Queue *queue)
{
    enum { FEW_INPUTS = 4 };
    WorkerPool *pool = &queue->pool;
    /* Sharing costs a pass over the names, which only pays where there are many repetitions. */
    pool->pending.names = shared_names_new();
    pool->pending.shares = queue->input_count > FEW_INPUTS || levels_wanted(pool->gathering);
    pool->pending.packs = pool->gathering->is_history || levels_wanted(pool->gathering);
    size_t thread_count = 0;
    if (survey(queue, &thread_count))
        run_on_threads(thread_count, work, queue);
    return !queue->error->failed;
}

static void queue_init(Queue *queue, const Input *inputs, size_t count, const Gathering *gathering,
                       Error *error)
{
    *queue = (Queue){.pool = {.gathering = gathering,
                              .inputs = inputs,
                              .outcomes = memory_new(count, sizeof(Outcome)),
                              .first_of_run = memory_new(count, sizeof(size_t))},
                     .inputs = inputs,
                     .input_count = count,
                     .facts = memory_new(count, sizeof(InputFacts)),
                     .error = error};
    pthread_mutex_init(&queue->lock, NULL);
    pthread_mutex_init(&queue->pool.lock, NULL);
}

static void queue_release(Queue *queue)
{
    WorkerPool *pool = &queue->pool;
    for (size_t i = 0; i < queue->input_count; i++)
        free(pool->outcomes[i].why_not);
    free(pool->outcomes);
    free(pool->first_of_run);
    free(queue->facts);
    pending_release(&pool->pending);
    names_release(&pool->hard_links);
    map_release(&queue->first_inputs);
    buffer_release(&queue->failed_path);
    pthread_mutex_destroy(&queue->lock);
    pthread_mutex_destroy(&pool->lock);
}

static bool compile_part_name(regex_t *compiled, const char *expression, Error *error)
{
    char why[ERROR_SIZE / 2];
    int status = regcomp(compiled, expression, REG_EXTENDED);
    if (status != 0) {
        regerror(status, compiled, why, sizeof why);
        return error_set(error, "--part-name %s: %s; give a POSIX extended expression", expression,
                         why);
    }
    if (compiled->re_nsub > 0)
        return true;
    regfree(compiled);
    return error_set(error,
                     "--part-name %s: it has no group; put the part's name in parentheses, as in "
                     "'.*-pystats-(.*)'",
                     expression);
}

GatherResult gather(const Input *inputs, size_t count, const Gathering *gathering, Error *error)
{
    regex_t part_name;
    if (gathering->part_name && !compile_part_name(&part_name, gathering->part_name, error))
        return GATHER_FAILED;
    json_input_prepare();
    Gathering layout = *gathering;
    Queue queue;
    queue_init(&queue, inputs, count, &layout, error);
    if (read_inputs(&queue) && suites_adopt_layout(&queue.pool.pending, inputs, count, &layout)) {
        queue_release(&queue);
        for (size_t i = 0; i < count; i++)
            warnings_release(&inputs[i].run->warnings);
        queue_init(&queue, inputs, count, &layout, error);
        read_inputs(&queue);
    }
    GatherResult result = GATHER_FAILED;
    if (!error->failed && assign_to_runs(&queue.pool.pending, inputs, &layout,
                                         gathering->part_name ? &part_name : NULL, error))
        result = finish_inputs(&queue);
    queue_release(&queue);
    if (gathering->part_name)
        regfree(&part_name);
    return result;
}
