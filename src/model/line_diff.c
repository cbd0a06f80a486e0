/* A patience diff of two files' hashes: lines that stand once on each side are paired where they
 * keep their order, and what lies between them is diffed in the same way. */
#include "vmstats/model/fingerprint.h"

/* Each level looks at a line once, so this bounds the time. */
enum { MOST_LEVELS = 16, HASH_COUNT = UINT16_MAX + 1 };

#define SEVERAL UINT32_MAX

typedef struct {
    uint32_t first[2], end[2]; /* lines; the end is not part of it */
} Stretch;

typedef LIST(Stretch) Stretches;

typedef struct {
    const uint16_t *hashes[2];
    uint32_t *only[2]; /* by hash: its one line in the stretch, 0 or SEVERAL */
    LineDiff diff;
} Differ;

static uint16_t hash_at(const Differ *differ, size_t side, uint32_t line)
{
    return differ->hashes[side][line - 1];
}

static void pair_lines(Differ *differ, uint32_t base, uint32_t head)
{
    differ->diff.partners[0][base] = head;
    differ->diff.partners[1][head] = base;
}

static bool has_both_sides(const Stretch *stretch)
{
    return stretch->first[0] < stretch->end[0] && stretch->first[1] < stretch->end[1];
}

/* Takes the equal lines off both ends, and passes over those that hold no code. */
static void trim(Differ *differ, Stretch *stretch)
{
    while (has_both_sides(stretch)) {
        uint16_t base = hash_at(differ, 0, stretch->first[0]);
        uint16_t head = hash_at(differ, 1, stretch->first[1]);
        if (base == head)
            pair_lines(differ, stretch->first[0]++, stretch->first[1]++);
        else if (base && head)
            break;
        else
            stretch->first[base != 0]++;
    }
    while (has_both_sides(stretch)) {
        uint16_t base = hash_at(differ, 0, stretch->end[0] - 1);
        uint16_t head = hash_at(differ, 1, stretch->end[1] - 1);
        if (base == head)
            pair_lines(differ, --stretch->end[0], --stretch->end[1]);
        else if (base && head)
            break;
        else
            stretch->end[base != 0]--;
    }
}

typedef struct {
    uint32_t lines[2];
    size_t previous; /* in the longest run that ends here, or NAME_ABSENT */
} Anchor;

typedef LIST(Anchor) Anchors;

static Anchors lines_that_stand_once(Differ *differ, const Stretch *stretch)
{
    for (size_t side = 0; side < 2; side++) {
        for (uint32_t line = stretch->first[side]; line < stretch->end[side]; line++) {
            uint32_t *only = &differ->only[side][hash_at(differ, side, line)];
            *only = *only ? SEVERAL : line;
        }
    }
    Anchors anchors = {0};
    for (uint32_t line = stretch->first[0]; line < stretch->end[0]; line++) {
        uint16_t hash = hash_at(differ, 0, line);
        uint32_t head = differ->only[1][hash];
        if (hash && differ->only[0][hash] == line && head && head != SEVERAL)
            *LIST_APPEND(anchors) = (Anchor){{line, head}, NAME_ABSENT};
    }
    for (size_t side = 0; side < 2; side++) {
        for (uint32_t line = stretch->first[side]; line < stretch->end[side]; line++)
            differ->only[side][hash_at(differ, side, line)] = 0;
    }
    return anchors;
}

/* Links the longest run of anchors whose lines rise on both sides, and returns its last. */
static size_t longest_run(const Anchors *anchors)
{
    size_t *ends = memory_new(anchors->count, sizeof *ends); /* of the best run of each length */
    size_t longest = 0;
    for (size_t i = 0; i < anchors->count; i++) {
        size_t low = 0;
        for (size_t high = longest; low < high;) {
            size_t middle = (low + high) / 2;
            if (anchors->items[ends[middle]].lines[1] < anchors->items[i].lines[1])
                low = middle + 1;
            else
                high = middle;
        }
        anchors->items[i].previous = low ? ends[low - 1] : NAME_ABSENT;
        ends[low] = i;
        longest += low == longest;
    }
    size_t last = longest ? ends[longest - 1] : NAME_ABSENT;
    free(ends);
    return last;
}

static void split(Differ *differ, Stretch stretch, Stretches *next)
{
    trim(differ, &stretch);
    if (!has_both_sides(&stretch))
        return;
    Anchors anchors = lines_that_stand_once(differ, &stretch);
    for (size_t at = longest_run(&anchors); at < anchors.count; at = anchors.items[at].previous) {
        const uint32_t *lines = anchors.items[at].lines;
        pair_lines(differ, lines[0], lines[1]);
        *LIST_APPEND(*next) =
            (Stretch){{lines[0] + 1, lines[1] + 1}, {stretch.end[0], stretch.end[1]}};
        memcpy(stretch.end, lines, sizeof stretch.end);
    }
    if (anchors.count)
        *LIST_APPEND(*next) = stretch;
    free(anchors.items);
}

/* changes[2 * line] counts up to that line, and changes[2 * line - 1] up to the gap before it. */
static uint32_t *count_changes(const Differ *differ, size_t side)
{
    const LineDiff *diff = &differ->diff;
    uint32_t *changes = memory_new(2 * (size_t)diff->counts[side] + 1, sizeof *changes);
    for (size_t line = 1, other = 1; line <= diff->counts[side]; line++) {
        uint32_t partner = diff->partners[side][line];
        bool is_code = hash_at(differ, side, (uint32_t)line);
        bool lost_code = false;
        for (; is_code && other <= partner; other++)
            lost_code |= other < partner && hash_at(differ, !side, (uint32_t)other);
        changes[2 * line - 1] = changes[2 * line - 2] + lost_code;
        changes[2 * line] = changes[2 * line - 1] + (is_code && !partner);
    }
    return changes;
}

LineDiff line_diff(const SourceFile *base, const SourceFile *head)
{
    Differ differ = {.hashes = {base->line_hashes, head->line_hashes},
                     .diff.counts = {base->line_count, head->line_count}};
    for (size_t side = 0; side < 2; side++)
        differ.diff.partners[side] = memory_new(differ.diff.counts[side] + 1UL, sizeof(uint32_t));
    Stretches level = {0};
    *LIST_APPEND(level) = (Stretch){{1, 1}, {base->line_count + 1, head->line_count + 1}};
    trim(&differ, level.items);
    level.count = has_both_sides(level.items);
    for (size_t side = 0; side < 2; side++)
        differ.only[side] = memory_new(level.count * HASH_COUNT, sizeof(uint32_t));
    for (size_t depth = 0; depth < MOST_LEVELS && level.count; depth++) {
        Stretches next = {0};
        for (size_t i = 0; i < level.count; i++)
            split(&differ, level.items[i], &next);
        free(level.items);
        level = next;
    }
    free(level.items);
    for (size_t side = 0; side < 2; side++) {
        differ.diff.changes[side] = count_changes(&differ, side);
        free(differ.only[side]);
    }
    return differ.diff;
}

uint32_t line_diff_count_changes(const LineDiff *diff, size_t side, uint32_t first, uint32_t last)
{
    last = last < diff->counts[side] ? last : diff->counts[side];
    if (first == 0 || first > last)
        return 0;
    return diff->changes[side][2 * (size_t)last] - diff->changes[side][2 * (size_t)first - 1];
}

void line_diff_release(LineDiff *diff)
{
    for (size_t side = 0; side < 2; side++) {
        free(diff->partners[side]);
        free(diff->changes[side]);
    }
    *diff = (LineDiff){0};
}
