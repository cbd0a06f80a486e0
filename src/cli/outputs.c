/* Writes all reports or none, and checks beforehand that it can. */
#include "outputs.h"

#include "vmstats/base/compress.h"
#include "vmstats/load/load.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <strings.h>
#include <unistd.h>

enum { NEW_FILE_MODE = 0666, PERMISSION_BITS = 0777 };

static bool same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool fail(const char *path, Error *error)
{
    const char *remedy = errno == ENOSPC || errno == EDQUOT || errno == EFBIG ? "make room for it"
                         : errno == ENOENT ? "make its folder first"
                                           : "check the path and its permissions";
    return error_set(error, "%s: cannot be written (%s); %s", path, strerror(errno), remedy);
}

static Format format_of(const char *path, Format fallback)
{
    Text name = path_without_compression(text_of(path));
    const char *dot = text_find_last(name, ".");
    size_t size = dot ? (size_t)(text_end(name) - dot) : 0;
    for (Format format = 0; dot && format < FORMAT_COUNT; format++) {
        const char *extension = format_specs[format].extension;
        if (strlen(extension) == size && strncasecmp(dot, extension, size) == 0)
            return format;
    }
    return fallback;
}

/* realpath(), for a file that need not exist. A link to such a file leads to where it will be.
 * NOLINTNEXTLINE(misc-no-recursion): links in a circle end it with ELOOP. */
static char *resolve(const char *path)
{
    char *real = realpath(path, NULL);
    if (real || errno != ENOENT)
        return real;
    Text folder = text_of(".");
    Text name = text_of(path);
    text_split_last(name, "/", &folder, &name);
    Buffer joined = {0};
    buffer_format(&joined, "%.*s/", TEXT_ARGS(folder));
    char target[PATH_MAX] = "";
    if (readlink(path, target, sizeof target - 1) > 0) {
        buffer_truncate(&joined, *target == '/' ? 0 : joined.size);
        buffer_add_string(&joined, target);
        real = resolve(joined.bytes);
        buffer_release(&joined);
        return real;
    }
    real = realpath(joined.bytes, NULL);
    buffer_release(&joined);
    if (!real)
        return NULL;
    buffer_format(&joined, "%s/%s", real, name.at);
    free(real);
    return buffer_detach(&joined);
}

static bool prepare_file(Outputs *outputs, Output *output, const struct stat *existing,
                         Error *error)
{
    mode_t mask = umask(0);
    umask(mask);
    output->mode = existing ? existing->st_mode & PERMISSION_BITS : NEW_FILE_MODE & ~mask;
    output->real_path = resolve(output->path);
    if (!output->real_path || (existing && access(output->real_path, W_OK) != 0))
        return fail(output->path, error);
    /* The file is staged in its folder, so that must be writable too. */
    char *last_slash = strrchr(output->real_path, '/');
    *last_slash = '\0';
    bool can_stage = access(*output->real_path ? output->real_path : "/", W_OK) == 0;
    *last_slash = '/';
    if (!can_stage)
        return fail(output->path, error);
    for (const Output *other = outputs->list.items; other < output; other++) {
        if (other->real_path && strcmp(other->real_path, output->real_path) == 0)
            return error_set(error,
                             "%s: is named as an output twice; give each report its own file",
                             output->path);
    }
    if (existing)
        *LIST_APPEND(outputs->existing) = *existing;
    return true;
}

Output *outputs_add(Outputs *outputs, const char *path, Format fallback, FILE *out, Error *error)
{
    Output *output = LIST_APPEND(outputs->list);
    *output = (Output){.path = path, .format = format_of(path, fallback), .destination = TO_FILE};
    struct stat status;
    struct stat standard;
    bool exists = stat(path, &status) == 0;
    /* /dev/stdout may lead to a file that the shell is appending to, which must not be replaced. */
    if (strcmp(path, "-") == 0 ||
        (exists && fstat(fileno(out), &standard) == 0 && same_file(&status, &standard)))
        output->destination = TO_STANDARD_OUTPUT;
    else if (exists && S_ISDIR(status.st_mode))
        error_set(error, "%s: is a directory; name a file in it", path);
    else if (exists && (!S_ISREG(status.st_mode) || glob_matches_any("/dev/std*|/dev/fd/*", path)))
        output->destination = TO_DEVICE;
    else
        prepare_file(outputs, output, exists ? &status : NULL, error);
    return error->failed ? NULL : output;
}

bool outputs_spare(const Outputs *outputs, const Strings *paths, Error *error)
{
    for (size_t i = 0; i < paths->count; i++) {
        struct stat status;
        bool exists = stat(paths->items[i], &status) == 0;
        for (size_t output = 0; exists && output < outputs->existing.count; output++) {
            if (same_file(&status, &outputs->existing.items[output]))
                return error_set(error, "%s: " INPUT_IS_OUTPUT, paths->items[i]);
        }
    }
    return true;
}

const char *outputs_find_json_in(const Outputs *outputs, const char *directory)
{
    const char *found = NULL;
    char *real = realpath(directory, NULL);
    for (size_t i = 0; real && i < outputs->list.count; i++) {
        const Output *output = &outputs->list.items[i];
        Text path = text_of(output->real_path ? output->real_path : "");
        if ((output->format == FORMAT_JSON || output->is_native_json) && text_take(&path, real) &&
            text_starts(path, "/") && !text_find(path, "/."))
            found = output->path;
    }
    free(real);
    return found;
}

/* ---- While files are staged, a signal removes them before it ends the process ---- */

static const int ending_signals[] = {SIGHUP, SIGINT, SIGTERM};
static const Outputs *staging;

static void remove_staged(const Outputs *outputs)
{
    for (size_t i = 0; i < outputs->list.count; i++) {
        if (outputs->list.items[i].staged_path)
            unlink(outputs->list.items[i].staged_path);
    }
}

static void end_by_signal(int number)
{
    remove_staged(staging);
    signal(number, SIG_DFL);
    raise(number);
}

static void hold_signals(bool held)
{
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++)
        sigaddset(&set, ending_signals[i]);
    pthread_sigmask(held ? SIG_BLOCK : SIG_UNBLOCK, &set, NULL);
}

static bool write_and_close(int descriptor, Text content)
{
    while (descriptor >= 0 && content.size) {
        ssize_t written = write(descriptor, content.at, content.size);
        if (written < 0 && errno != EINTR)
            break;
        content = text_after(content, written > 0 ? (size_t)written : 0);
    }
    int cause = errno;
    if (descriptor < 0 || close(descriptor) != 0)
        return false;
    errno = cause;
    return content.size == 0;
}

static bool stage(Output *output, Error *error)
{
    /* A dot file, so that no other vmstats takes it for a dump. */
    Buffer path = {0};
    const char *name = strrchr(output->real_path, '/');
    buffer_format(&path, "%.*s/.vmstats-XXXXXX", (int)(name - output->real_path),
                  output->real_path);
    hold_signals(true);
    int descriptor = mkstemp(path.bytes);
    if (descriptor >= 0) {
        output->staged_path = buffer_detach(&path);
        fchmod(descriptor, output->mode); /* some file systems have no modes, and that is fine */
    }
    bool written =
        write_and_close(descriptor, buffer_text(&output->content)) || fail(output->path, error);
    hold_signals(false);
    buffer_release(&path);
    return written;
}

static bool write_in_place(const Output *output, FILE *out, Error *error)
{
    Text content = buffer_text(&output->content);
    bool written =
        output->destination == TO_DEVICE
            ? write_and_close(open(output->path, O_WRONLY | O_APPEND | O_CLOEXEC), content)
            : fwrite(content.at, 1, content.size, out) == content.size && fflush(out) == 0;
    return written || errno == EPIPE ||
           fail(output->destination == TO_DEVICE ? output->path : "standard output", error);
}

static void commit(Outputs *outputs, Error *error)
{
    for (size_t i = 0; i < outputs->list.count && !error->failed; i++) {
        Output *output = &outputs->list.items[i];
        if (output->staged_path && rename(output->staged_path, output->real_path) != 0)
            fail(output->path, error);
    }
    if (error->failed)
        remove_staged(outputs);
}

bool outputs_write(Outputs *outputs, FILE *out, Error *error)
{
    for (size_t i = 0; i < outputs->list.count; i++)
        compress_as_named(outputs->list.items[i].path, &outputs->list.items[i].content);
    struct sigaction before[COUNT_OF(ending_signals)];
    staging = outputs;
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++) {
        sigaction(ending_signals[i], NULL, &before[i]);
        if (before[i].sa_handler != SIG_IGN)
            signal(ending_signals[i], end_by_signal);
    }
    /* Files come first, since they can still be removed if a later output fails. Standard output is
     * last. */
    for (int destination = TO_FILE; destination >= TO_STANDARD_OUTPUT; destination--) {
        for (size_t i = 0; i < outputs->list.count && !error->failed; i++) {
            Output *output = &outputs->list.items[i];
            if ((int)output->destination == destination && destination == TO_FILE)
                stage(output, error);
            else if ((int)output->destination == destination)
                write_in_place(output, out, error);
        }
    }
    hold_signals(true);
    commit(outputs, error);
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++)
        sigaction(ending_signals[i], &before[i], NULL);
    staging = NULL;
    hold_signals(false);
    return !error->failed;
}

void outputs_release(Outputs *outputs)
{
    for (size_t i = 0; i < outputs->list.count; i++) {
        buffer_release(&outputs->list.items[i].content);
        free(outputs->list.items[i].real_path);
        free(outputs->list.items[i].staged_path);
    }
    free(outputs->list.items);
    free(outputs->existing.items);
}
