/* Keeps gaps as counters, so that they merge as those do. */
#include "vmstats/model/gaps.h"

#include "vmstats/base/printable.h"

static const char *const kind_names[] = {[GAP_SHORT] = "short", [GAP_UNSEEN] = "unseen"};

void gaps_add(Gaps *gaps, Gap gap, uint64_t dumps)
{
    if (dumps == 0)
        return;
    Buffer name = {0};
    buffer_add_printable(&name, gap.aspect, "");
    buffer_format(&name, " %s ", kind_names[gap.kind]);
    buffer_add_printable(&name, gap.why, "");
    counters_add(gaps, buffer_text(&name), dumps, MERGE_SUM);
    buffer_release(&name);
}

bool gap_parse(Text text, Gap *gap)
{
    gap->aspect = text_take_field(&text, ' ');
    Text kind = text_take_field(&text, ' ');
    gap->kind = text_is(kind, kind_names[GAP_UNSEEN]) ? GAP_UNSEEN : GAP_SHORT;
    gap->why = text_trim(text);
    return gap->aspect.size && text_is(kind, kind_names[gap->kind]) && gap->why.size;
}

Gap gaps_get(const Gaps *gaps, size_t number)
{
    Gap gap;
    gap_parse(counters_name(gaps, number), &gap);
    return gap;
}
