#include "vmstats/findings/verdict.h"

#include "vmstats/findings/work_change.h"

#include <math.h>

enum { TONE_COUNT = TONE_WORSE + 1, MOST_PARTS_NAMED = 5 };

typedef struct {
    const Report *report;
    const Findings *findings;
    size_t run;
    Buffer *text;
    bool seen[TONE_COUNT]; /* what the outcome is made of */
} Verdict;

static const char *label_of(const Verdict *verdict, size_t run)
{
    return verdict->report->runs.items[run].label;
}

/* ---- The work ---- */

static void add_comparative(Buffer *into, const WorkChange *work, const Schema *schema)
{
    double size = fabs(work->change);
    const char *more = work->change > 0 ? "more" : "less";
    bool is_small = size < floors_of(schema)->of_total;
    if (schema->measure == MEASURE_SIZE && size == 0)
        buffer_add_string(into, "has as much code as");
    else if (schema->measure == MEASURE_SIZE)
        buffer_format(into, "has %s %s code than", figure_of_fraction(size).text, more);
    else if (is_small)
        buffer_add_string(into, "does about as much work as");
    else if (work->change >= 1)
        buffer_format(into, "does about %.*f times as much work as", size < 9, 1 + size);
    else
        buffer_format(into, "does about %.0f%% %s work than", fmin(99, 100 * size), more);
}

/* A row that only one run's cut list has is in that run's total, but hardly in the change. */
static bool differs_from_total(const Section *section, size_t run, const WorkChange *work)
{
    const double noticeable = 0.01;
    const Row *total = section_find_row(section, "overview", WORK_KEY);
    return total &&
           fabs(cell_change(&total->cells[0], &total->cells[run]) - work->change) >= noticeable;
}

static void add_work(Verdict *verdict, const Section *section, const WorkChange *work)
{
    const Schema *schema = section->schema;
    Buffer *text = verdict->text;
    const char *head = label_of(verdict, verdict->run);
    const char *base = label_of(verdict, 0);
    static const char *const doubts[] = {[WORK_CHANGED_TIER] = "work moved between tiers",
                                         [WORK_IS_HIDDEN] =
                                             "some of it runs where nothing counts it",
                                         [WORK_HAS_GAP] = "counts are missing"};
    if (work->doubt != WORK_COMPARES) {
        buffer_format(text, "The counters cannot say whether " NAME("%s") " does more work than " NAME("%s") ", as %s", head, base,
                                                                   doubts[work->doubt]);
        return;
    }
    if (!work->is_significant && fabs(work->change) >= floors_of(schema)->of_total) {
        buffer_format(text, "The estimated work of " NAME("%s") " against " NAME("%s") " is %+.0f%%, not significant", head, base,
                                100 * work->change);
        return;
    }
    buffer_format(text, NAME("%s") " ", head);
    add_comparative(text, work, schema);
    buffer_format(text, " " NAME("%s"), base);
    if (work_change_tone(work, schema) != TONE_NEUTRAL && work->part_in_area >= 1.0 / 3)
        buffer_format(text, ", %s in %s", work->part_in_area > 0.5 ? "mostly" : "above all",
                      work->area);
    if (schema->measure == MEASURE_SIZE)
        return;
    bool differs = work->is_partial || differs_from_total(section, verdict->run, work);
    buffer_format(text, ", by an estimate%s", differs ? " from the counters that both have" : "");
    if (schema->unseen_work)
        buffer_format(text, "%s cannot see %s", differs ? ", which" : " that", schema->unseen_work);
}

/* Adds "; instructions executed +5.2%". */
static void add_yardstick(const Verdict *verdict, const Row *yardstick)
{
    const Cell *base = &yardstick->cells[0];
    const Cell *head = &yardstick->cells[verdict->run];
    const char *title = yardstick->metric->title;
    bool is_same = cell_change(base, head) == 0;
    bool is_acronym = title[0] && title[1] >= 'A' && title[1] <= 'Z';
    buffer_format(verdict->text, "; %c%s %s%s",
                  is_letter(title[0]) && !is_acronym ? title[0] | ('a' - 'A') : title[0], title + 1,
                  is_same ? "unchanged" : figure_of_change(base, head).text,
                  is_same || cell_changed(base, head) ? "" : ", not significant");
}

/* ---- The findings ---- */

static void add_tally(Verdict *verdict)
{
    static const char *const phrases[] = {
        [TONE_WORSE] = "for the worse", [TONE_BETTER] = "for the better"};
    size_t counts[TONE_COUNT] = {0};
    size_t all = 0;
    for (size_t i = 0; i < verdict->findings->count; i++) {
        const Finding *finding = &verdict->findings->items[i];
        counts[finding->tone] += finding->run == verdict->run && !finding->is_minor;
        all += finding->run == verdict->run && !finding->is_minor;
    }
    if (all == 0)
        buffer_add_string(verdict->text, "no notable change");
    else
        buffer_format(verdict->text, "%s%zu notable change%s",
                      all >= FINDING_LIMIT ? "at least " : "", all, plural((double)all));
    for (Tone tone = TONE_WORSE; tone > TONE_NEUTRAL; tone--) {
        verdict->seen[tone] |= counts[tone] > 0;
        if (counts[tone] && counts[tone] == all)
            buffer_format(verdict->text, ", %s%s", all > 1 ? "all " : "", phrases[tone]);
        else if (counts[tone])
            buffer_format(verdict->text, ", %zu %s", counts[tone], phrases[tone]);
    }
}

/* ---- The parts ---- */

typedef struct {
    const char *name;
    double change; /* of its work; 0 if that did not rise, and a finding is what is worse */
} WorsePart;

typedef LIST(WorsePart) WorseParts;

static int compare_worse_parts(const void *left, const void *right)
{
    const WorsePart *a = left;
    const WorsePart *b = right;
    return a->change != b->change ? ORDER_OF(b->change, a->change) : strcmp(a->name, b->name);
}

static void name_worse_parts(Buffer *into, WorseParts worse)
{
    LIST_SORT(worse, compare_worse_parts);
    for (size_t i = 0; i < worse.count && i < MOST_PARTS_NAMED; i++) {
        buffer_format(into, "%s" NAME("%s"), i ? ", " : " Worse: ", worse.items[i].name);
        if (worse.items[i].change > 0)
            buffer_format(into, " (%+.*f%%)", worse.items[i].change < 0.02,
                          100 * worse.items[i].change);
    }
    if (worse.count > MOST_PARTS_NAMED)
        buffer_format(into, " and %zu more", worse.count - MOST_PARTS_NAMED);
    buffer_add_string(into, worse.count ? "." : "");
}

static void add_worse_parts(Verdict *verdict, const Section *section)
{
    const Table *parts = section_find_table(section, PARTS_TABLE);
    if (!parts)
        return;
    Names with_findings = {0};
    for (size_t i = 0; i < verdict->findings->count; i++) {
        const Finding *finding = &verdict->findings->items[i];
        if (finding->run == verdict->run && finding->tone == TONE_WORSE && finding->part &&
            !finding->is_minor && finding->cited->table->section->schema == section->schema)
            names_intern(&with_findings, text_of(finding->part));
    }
    const Row *size =
        section->schema->measure == MEASURE_SIZE ? yardstick_of(section, verdict->run) : NULL;
    size_t column = table_column(parts, size ? size->key : WORK_KEY);
    if (work_change_of(section, verdict->run).doubt != WORK_COMPARES)
        column = NAME_ABSENT;
    WorseParts worse = {0};
    for (size_t i = 0; i < parts->rows.count; i++) {
        const Row *row = parts->rows.items[i];
        const Cell *cells = column == NAME_ABSENT ? NULL : row_cells(row, column);
        double change = cells && cell_changed(cells, &cells[verdict->run]) &&
                                !cells[verdict->run].rise_is_unsure &&
                                !cells[verdict->run].fall_is_unsure
                            ? cell_change(cells, &cells[verdict->run])
                            : 0;
        Tone tone = fabs(change) >= floors_of(section->schema)->of_total
                        ? tone_of(BETTER_LOWER, change)
                        : TONE_NEUTRAL;
        verdict->seen[tone] = true;
        if (tone == TONE_WORSE ||
            (tone == TONE_NEUTRAL && names_has(&with_findings, text_of(row->key))))
            *LIST_APPEND(worse) = (WorsePart){row->key, tone == TONE_WORSE ? change : 0};
    }
    name_worse_parts(verdict->text, worse);
    free(worse.items);
    names_release(&with_findings);
}

static void add_dumps(const Verdict *verdict, const Section *section)
{
    Buffer numbers = {0};
    if (dumps_differ(section, verdict->run, &numbers))
        buffer_format(verdict->text, " " NAME("%s") " has %s, which changes every sum.",
                                              label_of(verdict, verdict->run), numbers.bytes);
    buffer_release(&numbers);
}

/* Returns the run's outcome. */
static const char *add_run(Verdict *verdict)
{
    const Report *report = verdict->report;
    size_t with_work = 0;
    for (size_t i = 0; i < report->sections.count; i++) {
        const Section *section = report->sections.items[i];
        WorkChange work = work_change_of(section, verdict->run);
        if (work.base == 0)
            continue;
        buffer_add_string(verdict->text, with_work++ ? ". " : "");
        if (report->sections.count > 1)
            buffer_format(verdict->text, "%s: ", section->schema->name);
        add_work(verdict, section, &work);
        verdict->seen[work_change_tone(&work, section->schema)] = true;
        verdict->seen[TONE_WORSE] |= work.doubt == WORK_CHANGED_TIER;
        verdict->seen[TONE_BETTER] |= work.doubt == WORK_CHANGED_TIER;
    }
    if (with_work == 0)
        buffer_format(verdict->text, NAME("%s") " against " NAME("%s"),
                                                                 label_of(verdict, verdict->run),
                                                                 label_of(verdict, 0));
    buffer_add_string(verdict->text, with_work && report->sections.count > 1 ? ". In all: " : ": ");
    add_tally(verdict);
    const Row *yardstick = yardstick_of(report->sections.items[0], verdict->run);
    if (yardstick && with_work == 0 && report->sections.count == 1)
        add_yardstick(verdict, yardstick);
    buffer_add_string(verdict->text, ".");
    bool is_known = false;
    for (size_t i = 0; i < report->sections.count; i++) {
        add_worse_parts(verdict, report->sections.items[i]);
        add_dumps(verdict, report->sections.items[i]);
        is_known |=
            !coverage_describe(report, report->sections.items[i], verdict->run, verdict->text);
    }
    if (!is_known && !verdict->seen[TONE_WORSE])
        return "unknown";
    static const char *const outcomes[2][2] = {{"same", "better"}, {"worse", "mixed"}};
    return outcomes[verdict->seen[TONE_WORSE]][verdict->seen[TONE_BETTER]];
}

void verdict_conclude(Report *report, const Findings *findings)
{
    Buffer text = {0};
    for (size_t run = 1; run < report->runs.count; run++) {
        buffer_add_string(&text, run > 1 ? " " : "");
        report->runs.items[run].outcome = add_run(&(Verdict){report, findings, run, .text = &text});
    }
    for (size_t i = 0; i < report->sections.count; i++) {
        const Section *section = report->sections.items[i];
        const char *note =
            section->schema->comparison_note ? section->schema->comparison_note(section) : NULL;
        if (note)
            buffer_format(&text, " Note: %s.", note);
    }
    report_tell_of_summed_parts(report, &text);
    report->verdict = buffer_move_to(&text, &report->arena);
}
