/* Follows the processes of a running command through /proc. proc(5) describes the files. */
#include "descendants.h"

#include "speed.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/statvfs.h>
#include <time.h>
#include <unistd.h>

/* How often each job is done at most, in microseconds, and the inverse of the share of a processor
 * that it may take: with many processes and threads, it is done less often. */
enum { SAMPLE_US = 1000, SAMPLE_SHARE = 12 };
enum { SEARCH_US = 5000, SEARCH_SHARE = 40 };
enum { SPEED_US = 5000, SPEED_SHARE = 60 };
enum { WEIGH_US = 50000, WEIGH_SHARE = 100 };

/* Fields of a `stat` file, numbered as in proc(5). */
enum {
    STAT_STATE = 3,
    STAT_USER_TIME = 14,
    STAT_CHILDREN_SYSTEM_TIME = 17,
    STAT_STACK = 28,
    STAT_PROCESSOR = 39
};

enum { PROC_FILE_SIZE = 1 << 14 };
typedef char ProcFile[PROC_FILE_SIZE];

typedef struct {
    const Sampler *sampler; /* NULL once it has lost interest */
    void *state;
} Sampling;

typedef struct Descendant {
    pid_t pid;
    uint64_t stack; /* the address at which its stack starts, which an exec changes */
    bool was_weighed;
    const char *program;
    LIST(LiveThread) threads;
    LIST(Sampling) samplings;
} Descendant;

/* Reads a file of a thread, or with a thread of 0, of the process. It is empty if that has gone. */
static Text read_proc(ProcFile bytes, pid_t pid, pid_t thread, const char *name)
{
    if (thread)
        snprintf(bytes, PROC_FILE_SIZE, "/proc/%d/task/%d/%s", pid, thread, name);
    else
        snprintf(bytes, PROC_FILE_SIZE, "/proc/%d/%s", pid, name);
    int file = open(bytes, O_RDONLY | O_CLOEXEC);
    ssize_t size = file < 0 ? 0 : read(file, bytes, PROC_FILE_SIZE);
    if (file >= 0)
        close(file);
    return (Text){bytes, size > 0 ? (size_t)size : 0};
}

static Text stat_field(Text stat, int number)
{
    /* The second field is a name in brackets, which may hold anything. */
    Text name;
    Text field = {"", 0};
    if (text_split_last(stat, ") ", &name, &stat)) {
        for (int i = STAT_STATE; i <= number; i++)
            field = text_take_field(&stat, ' ');
    }
    return field;
}

static uint64_t leading_number(Text text)
{
    uint64_t number = 0;
    text = text_trim_start(text);
    text_take_number(&text, &number);
    return number;
}

/* ---- Sampling ---- */

static LiveProcess view_of(const Descendants *all, const Descendant *process, void *state)
{
    return (LiveProcess){process->pid,           process->program,       all->dumps,
                         process->threads.items, process->threads.count, state};
}

static void end_sampling(const Descendants *all, const Descendant *process, Sampling *sampling)
{
    LiveProcess view = view_of(all, process, sampling->state);
    if (sampling->state)
        sampling->sampler->end(&view);
    *sampling = (Sampling){0};
}

static void end_program(const Descendants *all, Descendant *process)
{
    for (size_t i = 0; i < process->samplings.count; i++)
        end_sampling(all, process, &process->samplings.items[i]);
    process->samplings.count = 0;
}

static void begin_program(Descendants *all, Descendant *process)
{
    char path[PATH_MAX];
    char link[sizeof "/proc/2147483647/exe"];
    snprintf(link, sizeof link, "/proc/%d/exe", process->pid);
    ssize_t size = readlink(link, path, sizeof path);
    Text program = {path, size > 0 ? (size_t)size : 0};
    size_t number = names_intern(&all->programs, program);
    process->program = all->programs.keys.items[number].at;
    for (size_t i = 0; i < all->samplers.count; i++)
        LIST_APPEND(process->samplings)->sampler = all->samplers.items[i];
}

static bool is_sampled(const Descendant *process)
{
    bool sampled = false;
    for (size_t i = 0; i < process->samplings.count; i++)
        sampled |= process->samplings.items[i].sampler != NULL;
    return sampled;
}

static void update_state(pid_t pid, LiveThread *thread)
{
    ProcFile bytes;
    Text stat = read_proc(bytes, pid, thread->id, "stat");
    thread->is_running = text_is(stat_field(stat, STAT_STATE), "R");
    thread->processor = (int)leading_number(stat_field(stat, STAT_PROCESSOR));
}

static void update_thread(pid_t pid, LiveThread *thread)
{
    ProcFile bytes;
    uint64_t cpu = leading_number(read_proc(bytes, pid, thread->id, "schedstat")) / 1000;
    thread->cpu = cpu > thread->cpu ? cpu : thread->cpu;
    update_state(pid, thread);
}

/* Returns whether any Sampler wants more. */
static bool sample(Descendants *all)
{
    bool any = false;
    for (size_t i = 0; i < all->live.count; i++) {
        Descendant *process = all->live.items[i];
        if (!is_sampled(process))
            continue;
        any = true;
        for (size_t thread = 0; thread < process->threads.count; thread++)
            update_thread(process->pid, &process->threads.items[thread]);
        for (Sampling *each = process->samplings.items; each < LIST_END(process->samplings);
             each++) {
            LiveProcess view = view_of(all, process, each->state);
            bool goes_on = each->sampler && each->sampler->sample(&view);
            each->state = view.state;
            if (!goes_on)
                end_sampling(all, process, each);
        }
    }
    return any;
}

/* ---- Finding the processes ---- */

static void add_children(Descendants *all, pid_t pid, pid_t thread)
{
    ProcFile bytes;
    for (Text rest = read_proc(bytes, pid, thread, "children"); rest.size;) {
        Text number = text_take_field(&rest, ' ');
        pid_t child = (pid_t)leading_number(number);
        /* Each number ends in a blank, unless a very long list was cut there. */
        bool is_known = text_end(number) == rest.at;
        for (size_t i = 0; i < all->live.count && !is_known; i++)
            is_known = all->live.items[i]->pid == child;
        if (!is_known) {
            Descendant *process = *LIST_APPEND(all->live) = memory_new(1, sizeof *process);
            process->pid = child;
        }
    }
}

/* Lists the threads anew, and adds the processes that each has started. */
static void search_threads(Descendants *all, Descendant *process)
{
    char path[sizeof "/proc/2147483647/task"];
    snprintf(path, sizeof path, "/proc/%d/task", process->pid);
    DIR *folder = opendir(path);
    if (!folder)
        return;
    size_t count = 0;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        pid_t id = (pid_t)leading_number(text_of(entry->d_name));
        if (!id)
            continue;
        add_children(all, process->pid, id);
        size_t at = count;
        while (at < process->threads.count && process->threads.items[at].id != id)
            at++;
        if (at == process->threads.count)
            LIST_APPEND(process->threads)->id = id;
        LiveThread found = process->threads.items[at];
        process->threads.items[at] = process->threads.items[count];
        process->threads.items[count++] = found;
    }
    process->threads.count = count;
    closedir(folder);
}

static void forget(const Descendants *all, Descendant *process)
{
    end_program(all, process);
    free(process->threads.items);
    free(process->samplings.items);
    free(process);
}

static void search(Descendants *all, pid_t ancestor)
{
    add_children(all, ancestor, ancestor);
    for (size_t i = 0; i < all->live.count;) {
        Descendant *process = all->live.items[i];
        ProcFile bytes;
        Text stat = read_proc(bytes, process->pid, process->pid, "stat");
        if (!stat.size) {
            forget(all, process);
            all->live.items[i] = all->live.items[--all->live.count];
            continue;
        }
        /* It is 0 during an exec, at the end, and for a process that we may not look into. */
        uint64_t stack = leading_number(stat_field(stat, STAT_STACK));
        if (stack != process->stack) {
            end_program(all, process);
            process->stack = stack;
            if (stack)
                begin_program(all, process);
        }
        search_threads(all, process);
        i++;
    }
}

/* ---- Memory ---- */

/* The kernel keeps the peak of each process, but not of several together. In Pss, a page that
 * processes share counts once in all. */
static void weigh(Descendants *all)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < all->live.count && all->live.count > 1; i++) {
        Descendant *process = all->live.items[i];
        /* Between vfork and exec, a new process shows all of its parent's memory as its own. */
        if (process->was_weighed) {
            ProcFile bytes;
            Text before;
            Text after;
            if (text_split(read_proc(bytes, process->pid, 0, "smaps_rollup"), "\nPss:", &before,
                           &after))
                sum += leading_number(after) * 1024;
        }
        process->was_weighed = true;
    }
    all->peak_memory = sum > all->peak_memory ? sum : all->peak_memory;
}

/* ---- Speed ---- */

/* Of the processor of one running thread. Each reading starts its search at another. */
static void read_speed(Descendants *all)
{
    size_t turn = all->speed.readings;
    for (size_t i = 0; i < all->live.count; i++) {
        Descendant *process = all->live.items[(turn + i) % all->live.count];
        for (size_t at = 0; at < process->threads.count; at++) {
            LiveThread *thread = &process->threads.items[(turn + at) % process->threads.count];
            if (!is_sampled(process))
                update_state(process->pid, thread);
            if (thread->is_running) {
                speed_read(&all->speed, thread);
                return;
            }
        }
    }
}

/* ---- The schedule ---- */

static uint64_t own_cpu(void)
{
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (uint64_t)used.tv_sec * 1000000 + (uint64_t)used.tv_nsec / 1000;
}

/* The pause after a job that began at that CPU time of ours, which is then brought up to date. */
static uint64_t pause_after(uint64_t *cpu, uint64_t shortest, uint64_t share)
{
    uint64_t before = *cpu;
    *cpu = own_cpu();
    /* One slow call, as when a Sampler first meets a process, must not blind us for long. */
    uint64_t pause = (*cpu - before) * share;
    return pause < shortest ? shortest : pause > shortest * share ? shortest * share : pause;
}

int descendants_look(Descendants *all, pid_t ancestor)
{
    uint64_t now = clock_now();
    uint64_t cpu = own_cpu();
    if (now >= all->next_search) {
        search(all, ancestor);
        all->next_search = now + pause_after(&cpu, SEARCH_US, SEARCH_SHARE);
    }
    if (now >= all->next_speed) {
        read_speed(all);
        all->next_speed = now + pause_after(&cpu, SPEED_US, SPEED_SHARE);
    }
    if (now >= all->next_weighing) {
        weigh(all);
        struct statvfs disk;
        all->saw_full_disk |= all->dumps && statvfs(all->dumps, &disk) == 0 && disk.f_blocks &&
                              (geteuid() ? disk.f_bavail : disk.f_bfree) == 0;
        all->next_weighing = now + pause_after(&cpu, WEIGH_US, WEIGH_SHARE);
    }
    uint64_t next = all->next_search;
    if (now >= all->next_sample)
        all->next_sample = sample(all) ? now + pause_after(&cpu, SAMPLE_US, SAMPLE_SHARE) : 0;
    next = all->next_sample && all->next_sample < next ? all->next_sample : next;
    return (int)((next - now + 999) / 1000);
}

void descendants_finish(Descendants *all, Usage *usage)
{
    uint64_t tick = 1000000 / (uint64_t)sysconf(_SC_CLK_TCK);
    for (size_t i = 0; i < all->live.count; i++) {
        ProcFile bytes;
        Text stat = read_proc(bytes, all->live.items[i]->pid, 0, "stat");
        for (int field = STAT_USER_TIME; field <= STAT_CHILDREN_SYSTEM_TIME; field++)
            usage->cpu += leading_number(stat_field(stat, field)) * tick;
        Text before;
        Text after;
        if (text_split(read_proc(bytes, all->live.items[i]->pid, 0, "status"), "VmHWM:", &before,
                       &after) &&
            leading_number(after) * 1024 > all->peak_memory)
            all->peak_memory = leading_number(after) * 1024;
        forget(all, all->live.items[i]);
    }
    usage->memory = all->peak_memory > usage->memory ? all->peak_memory : usage->memory;
    all->is_blind = access("/proc/thread-self/children", R_OK) != 0;
    usage->speed = all->speed;
    all->speed = (Speed){0};
    all->live.count = 0;
    all->peak_memory = all->next_search = all->next_sample = all->next_weighing = all->next_speed =
        0;
}

void descendants_release(Descendants *all)
{
    free(all->samplers.items);
    free(all->live.items);
    names_release(&all->programs);
}
