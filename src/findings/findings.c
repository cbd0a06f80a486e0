/* Picks a report's findings from those of all its VMs, runs and parts. */
#include "vmstats/findings/findings.h"

#include "vmstats/tables/opportunities.h"
#include "vmstats/tables/time_change.h"

typedef struct {
    Finding finding;
    size_t group; /* scores compare only within one VM and run */
    size_t place; /* in the group, or at first in the order of arrival */
} Entry;

static int by_score_in_group(const void *left, const void *right)
{
    const Entry *a = left;
    const Entry *b = right;
    if (a->group != b->group)
        return ORDER_OF(a->group, b->group);
    int order = ORDER_OF(a->finding.rank_class, b->finding.rank_class);
    order = order ? order : ORDER_OF(b->finding.score, a->finding.score);
    return order ? order : ORDER_OF(a->place, b->place);
}

/* Measured time comes first, except for those who built a VM in order to count. */
static int precedence(const Finding *finding)
{
    const Table *table = finding->cited->table;
    if (table_lists_opportunities(table) && table->section->schema->needs_own_build)
        return 0;
    return finding->rank_class == RANK_TIMED ? 1 : 2;
}

static int by_place(const void *left, const void *right)
{
    const Entry *a = left;
    const Entry *b = right;
    int order = ORDER_OF(precedence(&a->finding), precedence(&b->finding));
    return order                  ? order
           : a->place != b->place ? ORDER_OF(a->place, b->place)
                                  : ORDER_OF(a->group, b->group);
}

static size_t group_of(const Report *report, const Finding *finding)
{
    Text table = text_of(finding->table);
    Text vm = text_take_field(&table, '.');
    size_t section = 0;
    while (!text_is(vm, report->sections.items[section]->schema->id))
        section++;
    return finding->run * report->sections.count + section;
}

/* Says what a finding is about, where a report has more than one run, VM or part. */
static void add_context(Report *report, Finding *finding, size_t group)
{
    Buffer text = {0};
    if (report->runs.count > 2)
        buffer_format(&text, NAME("%s") ": ", report->runs.items[finding->run].label);
    if (report->sections.count - (report_time_section(report) != NULL) > 1 &&
        finding->rank_class != RANK_TIMED)
        buffer_format(&text,
                      "%s: ", report->sections.items[group % report->sections.count]->schema->name);
    bool is_of_whole = finding->parts && !finding->cited->table->section->part;
    if (finding->part && !is_of_whole)
        buffer_format(&text, NAME("%s") ": ", finding->part);
    buffer_add_string(&text, finding->is_lead ? "Lead: " : "");
    /* An edited saved run can bring the tabs of counters' names into a sentence. */
    buffer_add_printable(&text, text_of(finding->text), PROSE_MARKS);
    buffer_add_string(&text, text_ends(text_of(finding->text), ".") ? "" : ".");
    finding->text = buffer_move_to(&text, &report->arena);
}

static void doubt_if_not_reached(Report *report, Finding *finding)
{
    const Schema *schema = finding->cited->table->section->schema;
    if (finding->tone != TONE_BETTER || finding->is_minor || !schema->reached ||
        schema->reached(finding->cited, finding->run))
        return;
    finding->tone = TONE_NEUTRAL;
    finding->is_lead = true;
    finding->text =
        arena_format(&report->arena, "%s, but this run may only be shorter", finding->text);
}

/* Each group gets its best in before any gets its second best. */
void findings_pick(Report *report, Findings *findings)
{
    for (size_t i = 0; i < findings->count && !report_time_section(report); i++)
        doubt_if_not_reached(report, &findings->items[i]);
    LIST(Entry) entries = {0};
    for (size_t i = 0; i < findings->count; i++) {
        if (!findings->items[i].is_minor)
            *LIST_APPEND(entries) =
                (Entry){findings->items[i], group_of(report, &findings->items[i]), i};
    }
    LIST_SORT(entries, by_score_in_group);
    for (size_t i = 0; i < entries.count; i++) {
        Entry *entry = &entries.items[i];
        entry->place = i > 0 && entry[-1].group == entry->group ? entry[-1].place + 1 : 0;
    }
    LIST_SORT(entries, by_place);
    entries.count = entries.count < FINDING_LIMIT ? entries.count : FINDING_LIMIT;
    for (size_t i = 0; i < entries.count; i++) {
        add_context(report, &entries.items[i].finding, entries.items[i].group);
        *LIST_APPEND(report->findings) = entries.items[i].finding;
    }
    free(entries.items);
}
