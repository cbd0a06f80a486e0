/* Gives each run of a command the same standard input. */
#include "running.h"
#include "vmstats/capture/folders.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { PIECE_SIZE = 1 << 16 };

struct Replay {
    int source;
    off_t start; /* in a source that can be rewound */

    /* For a pipe. The command reads another pipe, which we feed from a file of all that came. */
    int copy, ends[2];
    off_t copied, fed;
    bool source_ended;
};

Replay *replay_new(int input, Error *error)
{
    Replay replay = {input, lseek(input, 0, SEEK_CUR), .copy = -1, .ends = {-1, -1}};
    if (replay.start < 0 && errno == ESPIPE && !isatty(input)) {
        char *folder = folder_make_temporary("vmstats", error);
        if (!folder)
            return NULL;
        Buffer path = {0};
        buffer_format(&path, "%s/input", folder);
        replay.copy = open(path.bytes, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
        if (replay.copy < 0)
            error_set(error, "%s: %s", path.bytes, strerror(errno));
        folder_remove(folder);
        buffer_release(&path);
        free(folder);
    }
    return error->failed ? NULL : memcpy(memory_new(1, sizeof replay), &replay, sizeof replay);
}

static void end_input_if_all_fed(Replay *replay)
{
    if (replay->source_ended && replay->fed == replay->copied) {
        close(replay->ends[1]);
        replay->ends[1] = -1;
    }
}

bool replay_start(Replay *replay, int *input, int *feed, Error *error)
{
    *input = replay->source;
    *feed = -1;
    if (replay->start >= 0)
        lseek(replay->source, replay->start, SEEK_SET);
    if (replay->copy < 0)
        return true;
    if (!pipe_open(replay->ends, error))
        return false;
    fcntl(replay->ends[1], F_SETFL, O_NONBLOCK);
    replay->fed = 0;
    end_input_if_all_fed(replay);
    *input = replay->ends[0];
    *feed = replay->ends[1];
    return true;
}

struct pollfd replay_wait(const Replay *replay)
{
    if (!replay || replay->ends[1] < 0)
        return (struct pollfd){.fd = -1};
    return replay->fed < replay->copied ? (struct pollfd){replay->ends[1], POLLOUT, 0}
                                        : (struct pollfd){replay->source, POLLIN, 0};
}

void replay_step(Replay *replay, Error *error)
{
    char bytes[PIECE_SIZE];
    if (replay->fed < replay->copied) {
        ssize_t size = pread(replay->copy, bytes, sizeof bytes, replay->fed);
        size = size > 0 ? write(replay->ends[1], bytes, (size_t)size) : 0;
        replay->fed += size > 0 ? size : 0;
    } else {
        ssize_t size = read(replay->source, bytes, sizeof bytes);
        if (size > 0 && descriptor_write(replay->copy, bytes, (size_t)size)) {
            replay->copied += size;
        } else if (size >= 0 || errno != EAGAIN) {
            replay->source_ended = true;
            if (size)
                error_set(error, "cannot keep standard input for the next run: %s",
                          strerror(errno));
        }
    }
    end_input_if_all_fed(replay);
}

void replay_stop(Replay *replay)
{
    for (size_t i = 0; i < COUNT_OF(replay->ends); i++) {
        if (replay->ends[i] >= 0)
            close(replay->ends[i]);
        replay->ends[i] = -1;
    }
}

void replay_free(Replay *replay)
{
    if (replay && replay->copy >= 0)
        close(replay->copy);
    free(replay);
}
