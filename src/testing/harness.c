#include "harness.h"

#include "vmstats/cli/cli.h"

#include <fcntl.h>
#include <ftw.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

static void require(bool condition, const char *what)
{
    if (!condition) {
        perror(what);
        abort();
    }
}

static Result run_line(char *line)
{
    static char *out_bytes;
    static char *err_bytes;
    free(out_bytes);
    free(err_bytes);
    LIST(char *) arguments = {0};
    *LIST_APPEND(arguments) = "vmstats";
    for (char *word = NULL; (word = strsep(&line, " "));) {
        if (*word)
            *LIST_APPEND(arguments) = word;
    }
    *LIST_APPEND(arguments) = NULL;

    Result result = {0};
    Console console = {open("/dev/null", O_RDONLY | O_CLOEXEC),
                       open_memstream(&out_bytes, &result.out.size),
                       open_memstream(&err_bytes, &result.err.size)};
    require(console.in >= 0 && console.out && console.err, "console");
    result.status = vmstats_main((int)arguments.count - 1, arguments.items, &console);
    require(close(console.in) == 0 && fclose(console.out) == 0 && fclose(console.err) == 0,
            "console");
    result.out.at = out_bytes;
    result.err.at = err_bytes;
    free(arguments.items);
    return result;
}

PRINTF_LIKE(2, 0)
static Result run_formatted(const char *more, const char *format, va_list arguments)
{
    Buffer line = {0};
    buffer_vformat(&line, format, arguments);
    buffer_add_string(&line, more);
    Result result = run_line(line.bytes);
    buffer_release(&line);
    return result;
}

Result run(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Result result = run_formatted("", format, arguments);
    va_end(arguments);
    return result;
}

json_t *run_for_json(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Result result = run_formatted(" -f json", format, arguments);
    va_end(arguments);
    if (result.status == STATUS_TROUBLE)
        return NULL;
    json_t *report = json_loads(result.out.at, JSON_REJECT_DUPLICATES, NULL);
    require(report, "the report is no JSON");
    return report;
}

static char *project;
static Buffer scratch;

void scratch_enter(void)
{
    const char *temporary = getenv("TMPDIR");
    project = memory_require(getcwd(NULL, 0));
    buffer_format(&scratch, "%s/vmstats-test-XXXXXX", temporary ? temporary : "/tmp");
    Buffer testdata = {0};
    buffer_format(&testdata, "%s/testdata", project);
    require(mkdtemp(scratch.bytes) && chdir(scratch.bytes) == 0 &&
                symlink(testdata.bytes, "testdata") == 0,
            scratch.bytes);
    buffer_release(&testdata);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status;
    (void)type;
    (void)place;
    return remove(path);
}

void scratch_leave(void)
{
    enum { OPEN_FOLDERS = 16 };
    require(chdir(project) == 0 &&
                nftw(scratch.bytes, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) == 0,
            scratch.bytes);
    free(project);
    buffer_release(&scratch);
}

void write_file(const char *path, Text content)
{
    char *folder = memory_copy_string(path);
    for (char *slash = folder; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(folder, S_IRWXU);
    }
    free(folder);
    FILE *file = fopen(path, "wb");
    require(file && (content.size == 0 || fwrite(content.at, content.size, 1, file) == 1) &&
                fclose(file) == 0,
            path);
}

Buffer read_file(const char *path)
{
    enum { CHUNK = 64 << 10 };
    Buffer content = {0};
    gzFile file = gzopen(path, "rb");
    for (int got = 0; file && (got = gzread(file, buffer_reserve(&content, CHUNK), CHUNK)) > 0;)
        buffer_truncate(&content, content.size + (size_t)got);
    gzclose(file);
    return content;
}
