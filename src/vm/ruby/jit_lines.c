/* Parses the single lines of what --yjit-stats and --zjit-stats print. */
#include "jit.h"

#include "vmstats/base/pattern.h"

enum { SHORTEST_ADDRESS = 8 };

static const char gauges[] =
    "max_*|live_*|*_size|*_bytes|freed_page_count|object_shape_count|code_region_overhead";
static const char ratios[] =
    "ratio_in_*|*_ratio|avg_len_in_yjit|versions_per_block|bytes_per_context";

/* Both JITs group digits with commas, so a dot makes a decimal, which is never a counter. */
static bool to_count(Text digits, uint64_t *count)
{
    return !text_find(digits, ".") && text_to_grouped_number(text_trim(digits), count);
}

static bool take_share(Text *text)
{
    Text share;
    if (!text_ends(*text, "%)") || !text_split_last(*text, "(", text, &share))
        return false;
    *text = text_trim_end(*text);
    return true;
}

static bool starts_in_lower_case(Text text)
{
    return text.size && text.at[0] >= 'a' && text.at[0] <= 'z';
}

/* "leave exit reasons:", or "Top-2 side exit reasons (100.0% of total 1,200):". */
bool jit_parse_title(Text line, JitTitle *title)
{
    *title = (JitTitle){.name = line, .is_counted = text_starts(line, "Top-")};
    if (!text_take(&line, "Top-"))
        return starts_in_lower_case(line) && text_take_suffix(&title->name, " reasons:");
    Text remark;
    if (!text_take_number(&line, &title->announced) || !text_take_suffix(&line, "):") ||
        !text_split_last(line, " (", &line, &remark))
        return false;
    title->name = text_trim(line);
    if (text_split(remark, " of total ", &line, &remark) && !to_count(remark, &title->total))
        title->total = 0;
    return true;
}

/* "95,942 (40.7%): name" or "name: 95,942 (29.4%)". The share, and in 3.1 the colon, may lack. */
bool jit_parse_row(Text line, JitRow *row)
{
    Text figures;
    if (text_split(line, ": ", &figures, &row->name)) {
        row->has_share = take_share(&figures);
        if (to_count(figures, &row->count))
            return true;
    }
    row->has_share = take_share(&line);
    if (!text_split_last(line, " ", &row->name, &figures) || !to_count(figures, &row->count))
        return false;
    row->name = text_trim(row->name);
    return (text_take_suffix(&row->name, ":") || row->has_share) && row->name.size;
}

/* "num_send_polymorphic:  317,959 (40.6%)", "compile_time:  3ms" or "ratio_in_yjit:  99.5%". */
bool jit_parse_scalar(Text line, JitScalar *scalar)
{
    take_share(&line);
    scalar->width = line.size;
    line = text_trim_start(line);
    scalar->name = text_take_word(&line);
    if (!starts_in_lower_case(scalar->name) || !text_take(&line, ":"))
        return false;
    scalar->form = text_take_suffix(&line, "ms") ? SCALAR_MILLISECONDS : SCALAR_COUNT;
    if (pattern_matches(ratios, scalar->name, NULL) || text_find(line, "."))
        scalar->form = SCALAR_RATIO;
    else if (!to_count(line, &scalar->value))
        scalar->form = SCALAR_DAMAGED;
    return true;
}

bool jit_ends_like_a_count(Text line)
{
    bool has_share = take_share(&line);
    Text name;
    Text digits;
    uint64_t count = 0;
    text_take_suffix(&line, "ms");
    return text_split_last(line, ":", &name, &digits) && to_count(digits, &count) &&
           (has_share || (text_starts(digits, "  ") && text_find(name, "_")));
}

void jit_add_scalar(Counters *counters, Text name, const char *suffix, uint64_t value)
{
    Buffer full = {0};
    buffer_format(&full, "%.*s%s", TEXT_ARGS(name), suffix);
    if (!glob_matches_any(ratios, buffer_string(&full)))
        COUNTERS_ADD(counters, value,
                     glob_matches_any(gauges, buffer_string(&full)) ? MERGE_MAX : MERGE_SUM,
                     text_of("scalar"), buffer_text(&full));
    buffer_release(&full);
}

void jit_add_row(Counters *counters, Text list, Text name, uint64_t value)
{
    /* Addresses differ from run to run: #<Class:0x00007f15c4d96198> becomes #<Class:0x>. */
    Buffer stable = {0};
    for (Text before; text_split(name, "0x", &before, &name);) {
        size_t digits = 0;
        while (digits < name.size && name.at[digits] && strchr("0123456789abcdef", name.at[digits]))
            digits++;
        buffer_format(&stable, "%.*s0x", TEXT_ARGS(before));
        name = text_after(name, digits >= SHORTEST_ADDRESS ? digits : 0);
    }
    buffer_add(&stable, name);
    COUNTERS_ADD(counters, value, MERGE_SUM, text_of("row"), list, buffer_text(&stable));
    buffer_release(&stable);
}
