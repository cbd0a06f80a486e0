/* A dump reads the same whatever a terminal, an editor or a CI service did to its lines. */
#include "testing/testing.h"
#include "vmstats/input/lines.h"

#define STAMP "2026-05-25T01:35:35.2997019Z "
#define GITLAB "2026-08-19T19:55:53.482413Z "
#define WITHOUT_LAST_NEWLINE "{ printf %s \"$(cat)\"; }"
#define EACH_LINE(expression) "awk '{ print " expression " }'"
#define EACH_SECOND(stamp) "awk '{ printf \"" stamp " %s\\n\", NR % 60, $0 }'"

/* Filters that make of a clean dump what people really have. */
static const char *const resavings[] = {
    EACH_LINE("$0 \"\\r\""),
    EACH_LINE("$0 \"\\r\\r\""),
    EACH_LINE("$0 \"  \""),
    "tr '\\n' '\\r'",
    "expand",
    "{ printf '\\357\\273\\277'; cat; }",
    WITHOUT_LAST_NEWLINE,
    "awk '{ gsub(/  /, \"\\302\\240 \"); print }'",
    "{ printf '\\377\\376'; " EACH_LINE("$0 \"\\r\"") " | iconv -f UTF-8 -t UTF-16LE; }",
    "{ printf '\\376\\377'; iconv -f UTF-8 -t UTF-16BE; }",
    EACH_LINE("\"\\033[0K\\033[1;31m\" $0 \"\\033[0m\""),
    EACH_LINE("(NR % 50 == 1 ? \"\\357\\273\\277\" : \"\") \"" STAMP "\" $0"),
    EACH_LINE("\"test (3.13)\\tUNKNOWN STEP\\t" STAMP "\" $0"),
    EACH_LINE("\"[2026-05-25T01:35:35.299Z] \" $0"),
    EACH_SECOND("2026-05-25T03:35:%02d.299701900+02:00"),
    EACH_SECOND("app-1  | 2026-05-25T03:35:%02d.299701900-07:00"),
    EACH_SECOND("2026-05-25 01:35:%02d,299"),
    EACH_SECOND("2026/05/25 01:35:%02d"),
    EACH_SECOND("[2026-05-25 01:35:%02d +0200]"),
    EACH_SECOND("May  5 01:35:%02d"),
    EACH_SECOND("01:35:%02d"),
    EACH_SECOND(STAMP "[01:35:%02d]"),
    "awk '{ printf \"\\033_bk;t=%d\\007%s\\n\", 1700000000 + NR, $0 }'",
    "awk '{ printf \"#12 %.3f %s\\n\", NR / 97, $0 }'",
    "awk '{ printf \"[%12.6f] host vm[412]: %s\\n\", NR / 7, $0 }'",
    EACH_SECOND("May  5 01:35:%02d host vm[412]:"),
    EACH_SECOND("12-26 10:00:%02d.120   412   415 I vm      :"),
    EACH_SECOND("01:35:%02d \\033[36mweb.1  |\\033[0m"),
    EACH_LINE("\"[pod/shop-5d4f/app] \" $0"),
    EACH_LINE("\"" GITLAB "01E \" substr($0, 1, 11) \"\\n" GITLAB "01E+\" substr($0, 12)"),
    "{ echo 'make: entering a folder'; echo '{\"level\": 1}'; cat; echo; echo 'Done in 3 s.'; }",
    "gzip",
    "zstd -q",
    "xz",
    "{ cat >in; tar cf - in; }",
    "zip -q - -",
    "{ cat >in; tar czf in.tar.gz in; zip -q - in.tar.gz; }",
};

/* In such a log, only the last newline shows that the last line is whole. */
static bool has_no_end_mark(const char *vm)
{
    Buffer cuts = shell("cat testdata/samples/%s/unnoticed-cuts 2>&1 || :", vm);
    bool ends_anywhere = text_find(buffer_text(&cuts), "\n~<cut>\n");
    buffer_release(&cuts);
    return ends_anywhere;
}

SAMPLED_TEST_EACH(a_dump_saved_in_another_way_gives_the_same_tables,
                  EXAMPLE_COUNT *COUNT_OF(resavings), 7)
{
    const char *filter = resavings[each / EXAMPLE_COUNT];
    Buffer dump = example_dump(each % EXAMPLE_COUNT);
    write_file("clean", buffer_text(&dump));
    Buffer ignored = shell("cat clean | %s | cat >saved", filter);
    json_t *clean = run_for_json("summarize clean");
    json_t *saved = run_for_json("summarize saved");
    const char *vm = example_pairs[each % EXAMPLE_COUNT].vm;
    bool warns = json_array_size(json_object_get(saved, "warnings")) !=
                 json_array_size(json_object_get(clean, "warnings"));
    if (warns) {
        ck_assert_msg(strcmp(filter, WITHOUT_LAST_NEWLINE) == 0 && has_no_end_mark(vm),
                      "a warning about %s after %s", vm, filter);
        json_decref(clean);
        json_decref(saved);
    } else {
        assert_same_tables(clean, saved);
    }
    buffer_release(&ignored);
    buffer_release(&dump);
}

/* The prefixes of two sources, as awk's printf takes them, with a number that changes. */
static const char *const sources[][2] = {
    {"web-1  | %.0s", "web-2  | %.0s"},
    {"web-1  | 2026-05-25T01:35:35.%03dZ ", "jobs-1 | 2026-05-25T01:35:35.%03dZ "},
    {"[pod/shop-5d4f/app] %.0s", "[pod/shop-77c1/app] %.0s"},
    {"#7 0.%03d ", "#12 3.%03d "},
    {"May  5 01:35:35.%d host vm[412]: ", "May  5 01:35:35.%d host vm[413]: "},
    {"12-26 10:00:00.%03d   412   412 I vm: ", "12-26 10:00:00.%03d 10413 10413 I vm: "},
    {"test\\tRun\\t2026-05-25T01:35:35.%03dZ ", "bench\\tRun\\t2026-05-25T01:35:35.%03dZ "},
};

SAMPLED_TEST_EACH(two_sources_in_one_log_give_the_tables_of_two_files,
                  EXAMPLE_COUNT *COUNT_OF(sources), 7)
{
    const ExamplePair *pair = &example_pairs[each % EXAMPLE_COUNT];
    const char *const *prefixes = sources[each / EXAMPLE_COUNT];
    Buffer ignored = shell("set -- %s/*; zstd -dcqf \"$1\" >a; set -- %s/*; zstd -dcqf \"$1\" >b\n"
                           "awk '{ printf \"%s%%s\\n\", NR, $0 }' a >one\n"
                           "awk '{ printf \"%s%%s\\n\", NR, $0 }' b >two\n"
                           "paste -d '\\n' one two | grep -a . >log",
                           pair->base, pair->head, prefixes[0], prefixes[1]);
    assert_same_tables(run_for_json("summarize a b"), run_for_json("summarize log"));
    buffer_release(&ignored);
}

/* Gives a few bytes at a time, as a pipe may. */
typedef struct {
    TextStream text;
    size_t (*fill)(Stream *, char *, size_t);
    uint64_t seed;
} Trickle;

static size_t fill_slowly(Stream *stream, char *into, size_t size)
{
    Trickle *trickle = (Trickle *)stream;
    size_t some = 1 + random_below(&trickle->seed, 9);
    return trickle->fill(stream, into, some < size ? some : size);
}

TEST(lines_and_their_numbers_do_not_depend_on_how_bytes_arrive)
{
    Text input = text_of("one\r\n\ttwo\n" STAMP "three\r\n\n\033[1mfive\033[0m\rsix");
    Lines *lines = lines_new();
    for (uint64_t seed = 1; seed < 200; seed++) {
        Error error = {0};
        Warnings warnings = {0};
        Trickle trickle = {.seed = seed};
        text_stream_init(&trickle.text, input, "input", &error);
        trickle.fill = trickle.text.stream.fill;
        trickle.text.stream.fill = fill_slowly;
        Buffer seen = {0};
        lines_start(lines, &trickle.text.stream, 0, &warnings);
        for (Block block = {.line = 1}; lines_next(lines, (LinesWanted){0}, &block);) {
            for (; block.rest.size; block.line++) {
                Text line = text_take_field(&block.rest, '\n');
                buffer_format(&seen, "%d:%.*s|", (int)block.line, TEXT_ARGS(line));
            }
        }
        ck_assert_str_eq(buffer_string(&seen), "1:one|2: two|3:three|4:|5:five|6:six|");
        buffer_release(&seen);
    }
    lines_free(lines);
}

TEST(a_second_thread_changes_no_table)
{
    Buffer ignored = shell("zstd -dc <testdata/examples/spesh-base.log.zst >log\n"
                           "{ cat log; sed 's/$/\r/' log; cat log log; head -c 99999 log; } >long\n"
                           "test $(wc -c <long) -gt 4000000");
    assert_same_tables(run_for_json("summarize -j1 long"), run_for_json("summarize -j2 long"));
    buffer_release(&ignored);
}

TEST_EACH(a_long_line_is_emptied_with_a_warning_or_shortened_on_request, 2)
{
    Buffer input = {0};
    buffer_add_string(&input, "one\nstart");
    buffer_add_repeated(&input, "x", 3 * (size_t)LINE_LIMIT);
    buffer_add_string(&input, "\nthree\n");
    Error error = {0};
    Warnings warnings = {0};
    TextStream stream;
    text_stream_init(&stream, buffer_text(&input), "input", &error);
    Lines *lines = lines_new();
    lines_start(lines, &stream.stream, 0, &warnings);
    Buffer seen = {0};
    for (Block block = {.line = 1}; lines_next(lines, (LinesWanted){.long_lines = each}, &block);) {
        for (; block.rest.size; block.line++) {
            Text line = text_take_field(&block.rest, '\n');
            buffer_format(&seen, "%.*s %zu%s|", line.size < 5 ? (int)line.size : 5, line.at,
                          line.size, block.shortened ? "+" : "");
        }
    }
    ck_assert_str_eq(seen.bytes, each ? "one 3|start 1048576+|three 5|" : "one 3| 0|three 5|");
    ck_assert_uint_eq(warnings.list.count, !each);
    lines_free(lines);
    warnings_release(&warnings);
    buffer_release(&seen);
    buffer_release(&input);
}

TEST_EACH(a_marker_of_any_length_is_found_at_every_offset, 12)
{
    const char *const words[] = {"another word", &"<[TRACE-1234"[each]};
    Markers *markers = markers_new(words, COUNT_OF(words));
    MarkerHits hits = {0};
    for (size_t offset = 0; offset < 60; offset++) {
        Buffer text = {0};
        buffer_add_repeated(&text, "*", offset);
        buffer_add_string(&text, words[1]);
        markers_list(markers, buffer_text(&text), &hits);
        ck_assert_uint_eq(hits.count, 1);
        ck_assert_uint_eq(hits.items[0].word, 1);
        ck_assert_ptr_eq(hits.items[0].at, text.bytes + offset);
        ck_assert_ptr_nonnull(markers_find(markers, buffer_text(&text)));
        ck_assert_ptr_null(markers_find(markers, (Text){text.bytes, text.size - 1}));
        buffer_release(&text);
    }
    free(hits.items);
    markers_free(markers);
}
