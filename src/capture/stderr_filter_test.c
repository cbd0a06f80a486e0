#include "stderr_filter.h"
#include "testing/testing.h"

static const StderrDump dump = {.start = "[STATS]", .lines = "\\[STATS]*|  *: [0-9]*"};
static const StderrDump remark = {.start = "Picked up", .lines = "Picked up *", .is_noise = true};

static StderrFilter filter_new(void)
{
    StderrFilter filter = {0};
    *LIST_APPEND(filter.kinds) = &dump;
    *LIST_APPEND(filter.kinds) = &remark;
    return filter;
}

TEST_EACH(splits_alike_wherever_the_reads_end, 20)
{
    Text rest = text_of("  early: 1\nPicked up flags\n...[STATS] start\n  calls: 5\nother\r\n"
                        "  misses: 7\nlast");
    StderrFilter filter = filter_new();
    while (rest.size) {
        size_t size = each + 1 < rest.size ? each + 1 : rest.size;
        stderr_filter_add(&filter, (Text){rest.at, size});
        rest = text_after(rest, size);
    }
    stderr_filter_end(&filter);
    ck_assert_str_eq(buffer_string(&filter.passed), "  early: 1\n...other\r\nlast");
    ck_assert_str_eq(buffer_string(&filter.taken), "[STATS] start\n  calls: 5\n  misses: 7\n");
    stderr_filter_release(&filter);
}

TEST(passes_a_prompt_on_but_holds_half_a_line_of_a_dump)
{
    StderrFilter filter = filter_new();
    stderr_filter_add(&filter, text_of("Password: "));
    stderr_filter_pause(&filter);
    ck_assert_str_eq(buffer_string(&filter.passed), "Password: ");
    stderr_filter_add(&filter, text_of("[STATS] sta"));
    stderr_filter_pause(&filter);
    stderr_filter_add(&filter, text_of("rt\n"));
    ck_assert_str_eq(buffer_string(&filter.passed), "Password: ");
    ck_assert_str_eq(buffer_string(&filter.taken), "[STATS] start\n");
    stderr_filter_release(&filter);
}

TEST(takes_nothing_long_after_a_dump)
{
    StderrFilter filter = filter_new();
    stderr_filter_add(&filter, text_of("[STATS]\n"));
    for (size_t i = 0; i < 30; i++)
        stderr_filter_add(&filter, text_of("other\n"));
    stderr_filter_add(&filter, text_of("  rows: 5\n"));
    ck_assert_str_eq(buffer_string(&filter.taken), "[STATS]\n");
    stderr_filter_release(&filter);
}
