/* After a recording: turns what each JVM left beside its log into text that the readers know, which
 * is its profile, and the lines that extras.c reads. */
#include "extras.h"
#include "flight.h"

#include "element.h"

#include <fcntl.h>
#include <glob.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Logs and recordings grow with the run. Writing to the result changes the file. */
static Text map_file(const char *path)
{
    struct stat status;
    int descriptor = open(path, O_RDWR | O_CLOEXEC | O_NOFOLLOW);
    size_t size = descriptor >= 0 && fstat(descriptor, &status) == 0 ? (size_t)status.st_size : 0;
    void *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    if (descriptor >= 0)
        close(descriptor);
    return bytes == MAP_FAILED ? text_of("") : (Text){bytes, size};
}

static void unmap_file(Text text)
{
    if (text.size)
        munmap((void *)text.at, text.size);
}

/* What stands between the next `start` and an `end`. Moves `text` on. */
static Text take_between(Text *text, const char *start, char end)
{
    Text before;
    if (!text_split(*text, start, &before, text))
        *text = text_of("");
    return text_take_field(text, end);
}

/* A JVM that ends joins its chunks into one file. Of one that was killed, the chunks are left. */
static bool read_flight(Flight *flight, const char *dumps, uint64_t pid, Text log)
{
    Buffer pattern = {0};
    glob_t found = {0};
    buffer_format(&pattern, "%s/hotspot-pid-%" PRIu64 "-id-*.jfr", dumps, pid);
    bool has_ended = glob(pattern.bytes, 0, NULL, &found) == 0;
    if (!has_ended) {
        buffer_truncate(&pattern, 0);
        buffer_format(&pattern, "%s/" FLIGHT_REPOSITORY "/*_%" PRIu64 "/*.jfr", dumps, pid);
        glob(pattern.bytes, 0, NULL, &found);
    }
    for (size_t i = 0; i < found.gl_pathc; i++) {
        Text file = map_file(found.gl_pathv[i]);
        flight_read(flight, file);
        unmap_file(file);
        if (has_ended)
            unlink(found.gl_pathv[i]);
    }
    if (found.gl_pathc == 0)
        flight->samples.unsampled =
            text_find(log, "-XX:StartFlightRecording")
                ? "a JVM was killed, or still ran, before its Flight Recorder had started"
                : "sampling needs Java 17 or later, with the module jdk.jfr";
    globfree(&found);
    buffer_release(&pattern);
    return has_ended;
}

/* ---- Places ---- */

/* By a line that was seen, or else only if the method has no overloads. */
static uint32_t first_line_of(const Outline *source, Text method, uint32_t seen_line)
{
    const Declaration *found = flight_declaration(source, method, seen_line);
    for (size_t i = 0; found && !seen_line && i < source->methods.count; i++) {
        const Declaration *other = &source->methods.items[i];
        if (other != found && strcmp(other->name, found->name) == 0)
            return 0;
    }
    return found ? found->first_line : seen_line;
}

static void write_method(FILE *file, Flight *flight, Names *written, Text method, uint32_t line)
{
    Text class_name;
    Text name;
    if (is_class_of_jdk(method) || !text_split_last(method, "::", &class_name, &name) ||
        names_has(written, method))
        return;
    names_intern(written, method);
    const Outline *source = source_tree_find(flight->sources, class_name);
    if (!source || strchr(source->path, '\n'))
        return;
    places_file(&flight->samples.profile.places, text_of(source->path), (Text){0});
    fprintf(file, EXTRAS_MARKER "method %" PRIu32 " %.*s | %s\n",
            first_line_of(source, method, line), TEXT_ARGS(method), source->path);
}

/* Of the methods that were sampled or compiled. */
static void write_places(FILE *file, Flight *flight, Text log)
{
    Names written = {0};
    for (size_t i = 0; i < flight->lines.values.count; i++) {
        uint32_t line = *(const uint32_t *)flight->lines.values.items[i];
        Text index = map_key(&flight->lines, i);
        Text method = text_take_field(&index, '\t');
        write_method(file, flight, &written, method, line);
        fprintf(file, EXTRAS_MARKER "bytecode %" PRIu32 " %.*s | %s\n", line, TEXT_ARGS(method),
                index.at);
    }
    Buffer method = {0};
    for (Text events = log; events.size;) {
        Text value = take_between(&events, " method='", '\'');
        if (!value.size || is_digit(value.at[0]) || is_class_of_jdk(value))
            continue;
        buffer_truncate(&method, 0);
        hotspot_add_method(&method, value);
        write_method(file, flight, &written, buffer_text(&method), 0);
    }
    buffer_release(&method);
    names_release(&written);
}

/* ---- One JVM ---- */

/* The Flight Recorder is written in Java, and its start compiles a thousand of the JDK's methods.
 * The log's first tag is told when that was over, in place of an attribute of the same length. */
static void mark_start(Text log, uint64_t moment)
{
    enum { LATEST = 9999999 }; /* milliseconds */
    const char replaced[] = "version='160 1'";
    Text rest = log;
    Text tag = take_between(&rest, "<hotspot_log ", '>');
    Text attributes = tag;
    uint64_t began = 0;
    if (!text_starts(tag, replaced) ||
        !text_to_number(take_between(&attributes, "time_ms='", '\''), &began) ||
        moment / 1000 - began > LATEST)
        return;
    char attribute[sizeof replaced];
    snprintf(attribute, sizeof attribute, "since='%07" PRIu64 "'", moment / 1000 - began);
    memcpy((char *)tag.at, attribute, strlen(replaced));
}

static void convert_jvm(const char *dumps, const char *log_path, SourceTree *sources)
{
    Text log = map_file(log_path);
    Text rest = log;
    uint64_t pid = 0;
    text_to_number(take_between(&rest, " process='", '\''), &pid);
    source_tree_set_class_path(sources, take_between(&rest, "\njava.class.path=", '\n'));

    Flight flight = {.sources = sources};
    cpu_log_load(&flight.cpu, dumps, pid);
    bool has_ended = read_flight(&flight, dumps, pid, log);
    mark_start(log, flight.start);
    flight.samples.overhead = flight.start ? cpu_log_of_all(&flight.cpu, flight.start) : 0;

    FILE *file = dump_create(dumps, "extras");
    if (file) {
        if (has_ended && flight.has_exceptions)
            fprintf(file, EXTRAS_MARKER "exceptions %" PRIu64 "\n",
                    flight.last_exceptions - flight.first_exceptions);
        write_places(file, &flight, log);
        fclose(file);
    }
    samples_finish(&flight.samples, dumps);
    flight_release(&flight);
    unmap_file(log);
}

void hotspot_convert(const char *dumps, const char *root)
{
    Buffer text = {0};
    glob_t logs = {0};
    buffer_format(&text, "%s/hotspot-pid[0-9]*.log", dumps);
    if (glob(text.bytes, 0, NULL, &logs) == 0) {
        SourceTree sources;
        source_tree_init(&sources, root);
        for (size_t i = 0; i < logs.gl_pathc; i++)
            convert_jvm(dumps, logs.gl_pathv[i], &sources);
        source_tree_release(&sources);
    }
    globfree(&logs);
    buffer_release(&text);
}
