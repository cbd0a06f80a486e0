/* Runs the examples of the manual, and the golden transcripts. In a `console` block, or a literal
 * one of the man page, "$ " starts a command, "> " continues it, and the rest is what it must
 * print on both streams. There "..." stands for any lines, and "[2]" for a status other than 0.
 * One file's commands share a shell, which starts among copies of testdata/examples.
 * With UPDATE_TRANSCRIPTS=1, output that differs is written back into the file.
 * With TRANSCRIPTS=PATTERN, such as 'man/{v8,ci}.md', only the files that match are run. */
#include "testing/testing.h"

#define FILES "{README.md,man/*.md,man/vmstats.1,testdata/transcripts/*.md}"
#define SLOW_FILES "testdata/transcripts/slow/*.md"
#define END_OF_COMMAND "} 2>&1 || echo \"[$?]\"; echo '\001'\n"
#define END_OF_OUTPUT "\001\n"

typedef struct {
    Text command, expected;
} Example;

typedef LIST(Example) Examples;

static Examples examples_in(Text file, Buffer *script)
{
    Examples examples = {0};
    bool in_block = false;
    Example *open = NULL;
    while (file.size) {
        Text line = text_take_field(&file, '\n');
        if (text_starts(line, "```") || text_starts(line, ".Bd") || text_is(line, ".Ed")) {
            in_block = text_is(line, "```console") || text_starts(line, ".Bd -literal");
            open = NULL;
        } else if (in_block && text_take(&line, "$ ")) {
            buffer_format(script, "%s{ %.*s\n", examples.count ? END_OF_COMMAND : "",
                          TEXT_ARGS(line));
            open = LIST_APPEND(examples);
            *open = (Example){line, {file.at, 0}};
        } else if (open && open->expected.size == 0 && text_take(&line, "> ")) {
            buffer_format(script, "%.*s\n", TEXT_ARGS(line));
            open->expected.at = file.at;
        } else if (open) {
            open->expected = text_between(open->expected.at, file.at);
        }
    }
    buffer_add_string(script, examples.count ? END_OF_COMMAND : "");
    return examples;
}

/* NOLINTNEXTLINE(misc-no-recursion): once for each "...". */
static bool matches(Text expected, Text got)
{
    while (expected.size) {
        Text line = text_take_field(&expected, '\n');
        if (text_is(line, "...")) {
            while (got.size && !matches(expected, got))
                text_take_field(&got, '\n');
            return matches(expected, got);
        }
        if (got.size == 0 || !text_same(line, text_take_field(&got, '\n')))
            return false;
    }
    return got.size == 0;
}

static void check_transcript(const char *name)
{
    Buffer path = {0};
    Buffer script = {0};
    Buffer updated = {0};
    buffer_format(&path, "%s/%s", testing_project, name);
    Buffer file = read_file(path.bytes);
    Examples examples = examples_in(buffer_text(&file), &script);
    /* A reader of the manual has these two as relative links, which a plain `cp -R` breaks. */
    const char *links = text_starts(text_of(name), "testdata/")
                            ? ""
                            : "for run in base head; do mv $run .$run; ln -s .$run $run; done";
    Buffer output = shell("cp -RL testdata/examples/. .; %s\n%s", links, buffer_string(&script));
    Text outputs = buffer_text(&output);
    const char *copied = file.bytes;
    for (size_t i = 0; i < examples.count; i++) {
        const Example *example = &examples.items[i];
        Text got;
        ck_assert_msg(text_split(outputs, END_OF_OUTPUT, &got, &outputs), "%s ends early",
                      path.bytes);
        if (matches(example->expected, got))
            continue;
        ck_assert_msg(getenv("UPDATE_TRANSCRIPTS"), "%s: `%.*s` printed:\n%.*s", path.bytes,
                      TEXT_ARGS(example->command), got.size < 1500 ? (int)got.size : 1500, got.at);
        buffer_add(&updated, text_between(copied, example->expected.at));
        buffer_add(&updated, got);
        copied = text_end(example->expected);
    }
    if (updated.size) {
        buffer_add_string(&updated, copied);
        write_file(path.bytes, buffer_text(&updated));
    }
    free(examples.items);
    Buffer *buffers[] = {&path, &script, &updated, &file, &output};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffer_release(buffers[i]);
}

static const Strings *chosen_files(void)
{
    const char *pattern = getenv("TRANSCRIPTS");
    return testing_paths(pattern ? pattern : FILES);
}

TEST_EACH(commands_print_what_their_transcripts_show, chosen_files()->count)
{
    check_transcript(chosen_files()->items[each]);
}

SLOW_TEST_EACH(slow_commands_print_what_their_transcripts_show, testing_paths(SLOW_FILES)->count)
{
    check_transcript(testing_paths(SLOW_FILES)->items[each]);
}
