/* Times a fixed task. speed.h says why. */
#include "speed.h"

#include "vmstats/base/pattern.h"
#include "vmstats/vm/remote.h"

#include <sched.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <zlib.h>

/* Like an interpreter, this is full of short branches and calls, so a busy core slows both alike.
 * A loop of arithmetic is slowed only half as much. */
static uint64_t nanoseconds_of_task(void)
{
    enum { ROUNDS = 60, BASE = 10 };
    struct timespec start;
    struct timespec end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (int i = 0; i < ROUNDS; i++) {
        char text[sizeof "-2147483648 word ffffffff"];
        snprintf(text, sizeof text, "%d %.4s %x", i * 7919, "word", (unsigned)i);
        volatile long number = strtol(text, NULL, BASE);
        (void)number;
    }
    clock_gettime(CLOCK_MONOTONIC, &end);
    return (uint64_t)((end.tv_sec - start.tv_sec) * 1000000000 + end.tv_nsec - start.tv_nsec);
}

void speed_read(Speed *speed, const LiveThread *thread)
{
#ifdef __linux__
    cpu_set_t before = {0};
    sched_getaffinity(0, sizeof before, &before);
#endif
    thread_displace(thread);
    nanoseconds_of_task(); /* fills the caches, so that the program's use of them does not count */
    speed->sum += 1000000000 / (nanoseconds_of_task() + 1);
    speed->readings++;
#ifdef __linux__
    sched_setaffinity(0, sizeof before, &before); /* or our other jobs would delay the program */
#endif
}

uint32_t speed_scale(void)
{
    struct stat program = {0};
    stat("/proc/self/exe", &program);
    char line[BUFSIZ] = "";
#ifdef _CS_GNU_LIBC_VERSION
    confstr(_CS_GNU_LIBC_VERSION, line, sizeof line);
#endif
    uLong scale = crc32((uLong)program.st_size, (const Bytef *)line, (uInt)strlen(line));
    FILE *processors = fopen("/proc/cpuinfo", "re");
    while (processors && fgets(line, sizeof line, processors) && *line != '\n') {
        if (glob_matches_any("model*|cpu family*|CPU part*", line))
            scale = crc32(scale, (const Bytef *)line, (uInt)strlen(line));
    }
    if (processors)
        fclose(processors);
    return (uint32_t)scale;
}
