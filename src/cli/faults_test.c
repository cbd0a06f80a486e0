/* The faults that a shell cannot bring about. testdata/transcripts/faults.md has the others. */
#include "testing/testing.h"
#include "vmstats/input/input.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#define DUMP "testdata/examples/dump.txt"

static void assert_only_old_report_remains(void)
{
    Buffer listing = shell("ls -A out; cat out/report.md");
    ck_assert_str_eq(listing.bytes, "report.md\nold\n");
    buffer_release(&listing);
}

TEST(an_interrupt_leaves_the_old_report_and_nothing_else)
{
    write_file("out/report.md", text_of("old\n"));
    ck_assert_int_eq(mkfifo("fifo", S_IRWXU), 0);
    pid_t child = fork();
    if (child == 0) {
        signal(SIGINT, SIG_DFL);
        /* Nobody reads the FIFO, so this waits with the new report staged. */
        _exit(run("summarize " DUMP " -o out/report.md -o fifo").status);
    }
    Buffer ignored = shell("until ls -A out | grep vmstats-; do sleep 0.05; done");
    int status = 0;
    ck_assert(kill(child, SIGINT) == 0 && waitpid(child, &status, 0) == child);
    ck_assert(WIFSIGNALED(status) && WTERMSIG(status) == SIGINT);
    assert_only_old_report_remains();
    buffer_release(&ignored);
}

TEST(an_unreadable_file_is_an_error_and_no_shorter_sum)
{
    enum { NOBODY = 65534 };
    write_file("out/report.md", text_of("old\n"));
    Buffer ignored =
        shell("mkdir in; cp " DUMP " in/a; cp in/a in/b; chmod -R a+rwX .; chmod 0 in/b");
    bool is_root = geteuid() == 0;
    ck_assert(!is_root || seteuid(NOBODY) == 0);
    Result result = run("summarize -j1 in -o out/report.md");
    ck_assert(!is_root || seteuid(0) == 0);
    ck_assert_int_eq(result.status, 2);
    ck_assert_str_eq(result.err.at, "vmstats: in/b: Permission denied; check the permissions\n");
    assert_only_old_report_remains();
    buffer_release(&ignored);
}

static void shrink_and_read(void *context, Stream *file)
{
    ck_assert_int_eq(truncate(file->name, STREAM_HEAD + 1), 0);
    stream_read_all(file, SIZE_MAX, context);
}

TEST(a_file_that_shrinks_while_it_is_read_is_an_error)
{
    Buffer content = read_file(DUMP);
    write_file("dump", buffer_text(&content));
    Error error = {0};
    FileStream file;
    ck_assert(file_stream_init(&file, file_open("dump", &error), "dump", &error));
    ck_assert(!unpack(&file, &(Unpacking){.visit = shrink_and_read, .context = &content}));
    ck_assert_str_eq(error.text, "dump: shrank while it was read; wait for its writer to finish");
    close(file.descriptor);
    buffer_release(&content);
}
