/* Words the verdict: how the work changed, how many findings there are, and which parts got worse.
 */
#include "vmstats/findings/verdict.h"

#include "time_steps.h"
#include "vmstats/findings/timed_parts.h"
#include "vmstats/findings/work_change.h"
#include "vmstats/tables/coverage.h"
#include "vmstats/tables/template.h"
#include "vmstats/tables/thresholds.h"

#include <math.h>

#define CANNOT_SAY "The counters cannot say whether"

enum { TONE_COUNT = TONE_WORSE + 1 };

typedef struct {
    const Report *report;
    const Findings *findings;
    size_t run;
    Buffer *text;
    bool has_told_unseen_work;
    bool is_known;         /* if not, the outcome is worse or unknown */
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
    static const char *const doubts[] = {
        [WORK_CHANGED_TIER] = "work moved between tiers",
        [WORK_IS_HIDDEN] = "some of it runs where nothing counts it",
        [WORK_HAS_GAP] = "counts are missing",
    };
    const Schema *schema = section->schema;
    Buffer *text = verdict->text;
    const char *head = label_of(verdict, verdict->run);
    const char *base = label_of(verdict, 0);
    if (work->doubt != WORK_COMPARES) {
        PROSE_ADD(text, CANNOT_SAY " {@head} does more work than {@base}, as {why}", "head", head,
                  "base", base, "why", doubts[work->doubt]);
        return;
    }
    if (!work->is_significant && fabs(work->change) >= floors_of(schema)->of_total) {
        PROSE_ADD(text, "The estimated work of {@head} against {@base}", "head", head, "base",
                  base);
        buffer_format(text, " is %+.0f%%, not significant", 100 * work->change);
        return;
    }
    Tone tone = work_change_tone(work, schema);
    PROSE_ADD(text, "{@head} ", "head", head);
    add_comparative(text, work, schema);
    PROSE_ADD(text, " {@base}[, {mostly} in {area}]", "base", base, "mostly",
              work->part_in_area > MOSTLY ? "mostly" : "above all", "area",
              tone != TONE_NEUTRAL && work->part_in_area >= LEAST_PART_OF_AN_AREA ? work->area
                                                                                  : NULL);
    if (schema->measure == MEASURE_SIZE)
        return;
    /* Work that no counter sees matters only where the estimate might pass for an all-clear. */
    bool tells_unseen =
        tone != TONE_WORSE && !section->vm_changed[verdict->run] && !verdict->has_told_unseen_work;
    verdict->has_told_unseen_work |= tells_unseen;
    PROSE_ADD(text,
              work->is_partial || differs_from_total(section, verdict->run, work)
                  ? ", by an estimate from the counters that both have[, which cannot see {unseen}]"
                  : ", by an estimate[ that cannot see {unseen}]",
              "unseen", tells_unseen ? schema->unseen_work : NULL);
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

void tone_counts_add(Buffer *into, ToneCounts tally)
{
    const size_t counts[] = {tally.worse, tally.better, tally.mixed};
    static const char *const phrases[] = {"for the worse", "for the better", "with mixed effects"};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        const char *all = tally.all > 2 ? "all " : tally.all == 2 ? "both " : "";
        if (counts[i] && counts[i] == tally.all)
            buffer_format(into, ", %s%s", all, phrases[i]);
        else if (counts[i])
            buffer_format(into, ", %zu %s", counts[i], phrases[i]);
    }
}

static void add_findings(Verdict *verdict)
{
    ToneCounts tally = {0};
    bool has_leads = false;
    const Findings *findings = verdict->findings;
    for (const Finding *finding = findings->items; finding < LIST_END(*findings); finding++) {
        if (finding->run != verdict->run || finding->is_minor)
            continue;
        tally.all++;
        tally.worse += finding->tone == TONE_WORSE;
        tally.better += finding->tone == TONE_BETTER;
        verdict->seen[finding->tone] = true;
        has_leads |= finding->is_lead;
    }
    if (has_leads && tally.better == 0 && !report_time_section(verdict->report))
        verdict->is_known = false;
    if (tally.all == 0)
        buffer_add_string(verdict->text, verdict->is_known ? "no notable change"
                                                           : "no finding in what could be judged");
    else
        buffer_format(verdict->text, "%s%zu notable change%s",
                      tally.all >= FINDING_LIMIT ? "at least " : "", tally.all,
                      plural((double)tally.all));
    tone_counts_add(verdict->text, tally);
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

/* The time and a VM's counters may name the same parts, which are then told once. */
static void name_worse_parts(Buffer *into, WorseParts worse)
{
    Buffer text = {0};
    LIST_SORT(worse, compare_worse_parts);
    for (size_t i = 0; i < worse.count && i < MOST_PARTS_NAMED; i++) {
        buffer_format(&text, "%s" NAME("%s"), i ? ", " : " Worse: ", worse.items[i].name);
        if (worse.items[i].change > 0)
            buffer_format(&text, " (%+.*f%%)", worse.items[i].change < 0.02,
                          100 * worse.items[i].change);
    }
    if (worse.count > MOST_PARTS_NAMED)
        buffer_format(&text, " and %zu more", worse.count - MOST_PARTS_NAMED);
    buffer_add_string(&text, ".");
    if (worse.count && !text_ends(buffer_text(into), text.bytes))
        buffer_add(into, buffer_text(&text));
    buffer_release(&text);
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
        PROSE_ADD(verdict->text, " {@head} has {numbers}, which changes every sum.", "head",
                  label_of(verdict, verdict->run), "numbers", numbers.bytes);
    buffer_release(&numbers);
}

/* Between two builds that count, time is distorted and noisy, while the counts are what the patch
 * did. So time is left out, unless it was measured apart or has a finding. */
static bool leave_time_out(const Verdict *verdict)
{
    const Report *report = verdict->report;
    const Section *time = report_time_section(report);
    if (!time || !time->time_changes)
        return false;
    TimeChange *change = &time->time_changes[verdict->run];
    bool is_of_the_vm = false;
    for (size_t i = 0; i < report->sections.count; i++)
        is_of_the_vm |= report->sections.items[i]->vm_changed[verdict->run];
    change->is_left_out = is_of_the_vm && change->was_counted && change->timing.ratio == 0;
    const Findings *findings = verdict->findings;
    for (const Finding *finding = findings->items; finding < LIST_END(*findings); finding++) {
        if (finding->run == verdict->run && finding->tone != TONE_NEUTRAL && !finding->is_minor)
            change->is_left_out &= finding->cited->table->section->schema != time->schema;
    }
    return change->is_left_out;
}

/* Time decides. The work is told only where it adds to that: it is far less noisy. */
static bool add_time(Verdict *verdict)
{
    const Report *report = verdict->report;
    Tone tone = TONE_NEUTRAL;
    if (!time_add_verdict(report, verdict->run, verdict->findings, verdict->text, &tone))
        return false;
    verdict->seen[tone] = true;
    const TimeChange *change = &report_time_section(report)->time_changes[verdict->run];
    for (size_t i = 0; i < report->sections.count; i++) {
        const Section *section = report->sections.items[i];
        WorkChange work = work_change_of(section, verdict->run);
        bool is_size = section->schema->measure == MEASURE_SIZE && work.base > 0;
        Tone of_work = is_size ? work_change_tone(&work, section->schema)
                               : time_tone_of_work(change, section, verdict->run);
        if (!is_size && of_work == TONE_NEUTRAL)
            continue;
        buffer_add_string(verdict->text, " ");
        add_work(verdict, section, &work);
        buffer_add_string(verdict->text, ".");
        verdict->seen[of_work] = true;
    }
    for (size_t i = 0; i < verdict->findings->count && tone == TONE_NEUTRAL; i++) {
        const Finding *finding = &verdict->findings->items[i];
        verdict->seen[finding->tone] |= finding->run == verdict->run && !finding->is_minor;
    }
    return true;
}

/* For runs without time. */
static void add_counters(Verdict *verdict)
{
    const Report *report = verdict->report;
    bool has_several_vms = report->sections.count - (report_time_section(report) != NULL) > 1;
    size_t with_work = 0;
    for (size_t i = 0; i < report->sections.count; i++) {
        const Section *section = report->sections.items[i];
        WorkChange work = work_change_of(section, verdict->run);
        if (work.base == 0)
            continue;
        buffer_add_string(verdict->text, with_work++ ? ". " : "");
        if (has_several_vms)
            buffer_format(verdict->text, "%s: ", section->schema->name);
        add_work(verdict, section, &work);
        verdict->seen[work_change_tone(&work, section->schema)] = true;
        verdict->seen[TONE_WORSE] |= work.doubt == WORK_CHANGED_TIER;
        verdict->seen[TONE_BETTER] |= work.doubt == WORK_CHANGED_TIER;
    }
    if (with_work == 0)
        PROSE_ADD(verdict->text, "{@head} against {@base}", "head", label_of(verdict, verdict->run),
                  "base", label_of(verdict, 0));
    buffer_add_string(verdict->text, with_work && has_several_vms ? ". In all: " : ": ");
    add_findings(verdict);
    const Row *yardstick = yardstick_of(report->sections.items[0], verdict->run);
    if (yardstick && with_work == 0 && report->sections.count == 1)
        add_yardstick(verdict, yardstick);
    buffer_add_string(verdict->text, ".");
    if (with_work == 0 && verdict->run + 1 == report->runs.count)
        buffer_add_string(
            verdict->text,
            " Cost was not measured; `vmstats record` and `vmstats diff` measure it.");
}

/* A reader who stops after the first sentence must not take an unknown outcome for an all-clear. */
static void open_with_doubt(const Verdict *verdict, size_t start)
{
    Text told = text_after(buffer_text(verdict->text), start);
    if (text_starts(told, CANNOT_SAY))
        return;
    const char *head = label_of(verdict, verdict->run);
    const char *base = label_of(verdict, 0);
    Buffer labels = {0};
    PROSE_ADD(&labels, "{@head} against {@base}: ", "head", head, "base", base);
    const char *joint = text_take(&told, labels.bytes) ? ": " : ". ";
    char *rest = memory_copy_string(told.at);
    buffer_truncate(verdict->text, start);
    PROSE_ADD(verdict->text,
              "These runs cannot tell whether {@head} is better or worse than {@base}", "head",
              head, "base", base);
    buffer_format(verdict->text, "%s%s", joint, rest);
    free(rest);
    buffer_release(&labels);
}

static bool runs_saw_alike(const Report *report, size_t run)
{
    Buffer unused = {0};
    bool are_alike = false;
    for (size_t i = 0; i < report->sections.count; i++)
        are_alike |= !coverage_describe(report, report->sections.items[i], run, &unused);
    buffer_release(&unused);
    return are_alike;
}

/* Returns the run's outcome. */
static const char *add_run(Verdict *verdict)
{
    const Report *report = verdict->report;
    size_t start = verdict->text->size;
    verdict->is_known = runs_saw_alike(report, verdict->run);
    bool has_timings = timed_parts_add_verdict(report, verdict->run, verdict->text, verdict->seen);
    if (!has_timings && (leave_time_out(verdict) || !add_time(verdict)))
        add_counters(verdict);
    for (size_t i = 0; i < report->sections.count; i++) {
        if (!has_timings)
            add_worse_parts(verdict, report->sections.items[i]);
        add_dumps(verdict, report->sections.items[i]);
        coverage_describe(report, report->sections.items[i], verdict->run, verdict->text);
    }
    if (!verdict->is_known && !verdict->seen[TONE_WORSE]) {
        open_with_doubt(verdict, start);
        return "unknown";
    }
    static const char *const outcomes[2][2] = {{"same", "better"}, {"worse", "mixed"}};
    return outcomes[verdict->seen[TONE_WORSE]][verdict->seen[TONE_BETTER]];
}

void verdict_conclude(Report *report, const Findings *findings)
{
    Buffer text = {0};
    Verdict verdict = {report, findings, .text = &text};
    for (verdict.run = 1; verdict.run < report->runs.count; verdict.run++) {
        buffer_add_string(&text, verdict.run > 1 ? " " : "");
        memset(verdict.seen, 0, sizeof verdict.seen);
        report->runs.items[verdict.run].outcome = add_run(&verdict);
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
