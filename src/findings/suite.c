/* One change is one finding, however many parts of a suite it touches. The parts have been ranked
 * by themselves, since in the sums a regression in a small one would not show. */
#include "ranking.h"

typedef struct {
    Finding *finding;
    double change; /* of its part's work */
} Sharer;

typedef LIST(Sharer) Sharers;

static Section *section_of(const Finding *finding)
{
    return finding->cited->table->section;
}

static int best_first(const void *left, const void *right)
{
    const Finding *a = ((const Sharer *)left)->finding;
    const Finding *b = ((const Sharer *)right)->finding;
    int order = ORDER_OF(a->rank_class, b->rank_class);
    order = order ? order : ORDER_OF(b->score, a->score);
    return order ? order : ORDER_OF(a, b);
}

static int most_changed_first(const void *left, const void *right)
{
    const Sharer *a = left;
    const Sharer *b = right;
    int order = ORDER_OF(fabs(b->change), fabs(a->change));
    return order ? order : strcmp(a->finding->part, b->finding->part);
}

/* The parts' findings that are told, the best first. The caller frees `items`. */
static Sharers findings_of_parts(const Section *whole, size_t run, const Findings *findings)
{
    Sharers all = {0};
    for (Finding *finding = findings->items; finding < LIST_END(*findings); finding++) {
        if (finding->part && !finding->is_minor && finding->run == run &&
            section_of(finding)->schema == whole->schema)
            *LIST_APPEND(all) = (Sharer){.finding = finding};
    }
    LIST_SORT(all, best_first);
    return all;
}

static bool rose(const Finding *finding)
{
    const Cell *cells = row_cell(finding->cited, finding->column);
    return cell_ceiling(&cells[finding->run]) > fmax(0, cell_number(cells));
}

/* A patch shows in each part by whichever row of its topic that part uses most. */
static bool is_same_change(const Finding *of_part, const Finding *finding)
{
    if (!section_of(finding)->part)
        return same_topic(of_part->cited, finding->cited);
    return strcmp(of_part->row, finding->row) == 0 && strcmp(of_part->table, finding->table) == 0 &&
           strcmp(of_part->column, finding->column) == 0 && rose(of_part) == rose(finding);
}

/* The parts that have the same change, whose own findings of it are then hidden. */
static Sharers take_sharers(const Finding *finding, const Sharers *all)
{
    Sharers sharers = {0};
    Names parts = {0};
    for (const Sharer *other = all->items; other < LIST_END(*all); other++) {
        if (other->finding == finding || other->finding->is_minor ||
            !is_same_change(other->finding, finding))
            continue;
        other->finding->is_minor = true;
        const Section *part = section_of(other->finding);
        if (names_intern(&parts, text_of(part->part)) < sharers.count)
            continue;
        WorkChange work = work_change_of(part, finding->run);
        bool is_notable = work_change_tone(&work, part->schema) != TONE_NEUTRAL;
        *LIST_APPEND(sharers) = (Sharer){other->finding, is_notable ? work.change : 0};
    }
    names_release(&parts);
    LIST_SORT(sharers, most_changed_first);
    return sharers;
}

/* Ends a finding with ". In nbody (work +50%), chaos (-3%) and 2 more". */
static void join_parts(Finding *finding, const Sharers *all, Arena *arena)
{
    Sharers sharers = take_sharers(finding, all);
    const char **parts = arena_new(arena, sharers.count + 1, sizeof *parts);
    size_t count = 0;
    if (finding->part)
        parts[count++] = finding->part;
    Buffer text = {0};
    buffer_format(&text, "%s%s", finding->text,
                  !sharers.count ? ""
                  : count        ? ". Likewise in "
                                 : ". In ");
    for (size_t i = 0; i < sharers.count; i++) {
        const Sharer *sharer = &sharers.items[i];
        parts[count++] = arena_copy(arena, text_of(sharer->finding->part));
        if (i < MOST_PARTS_NAMED)
            buffer_format(&text, "%s" NAME("%s"), i ? ", " : "", sharer->finding->part);
        if (i < MOST_PARTS_NAMED && sharer->change != 0)
            buffer_format(&text, " (%s%+.0f%%)", i ? "" : "work ", 100 * sharer->change);
    }
    if (sharers.count > MOST_PARTS_NAMED)
        buffer_format(&text, " and %zu more", sharers.count - MOST_PARTS_NAMED);
    finding->text = buffer_move_to(&text, arena);
    finding->parts = parts;
    finding->part_count = count;
    finding->part = parts[0];
    free(sharers.items);
}

/* What several programs do differently at once is likely the VM's doing. */
static bool is_best_shared(const Sharers *all)
{
    bool is_shared = false;
    for (size_t i = 1; i < all->count; i++)
        is_shared |= is_same_change(all->items[i].finding, all->items[0].finding);
    return is_shared;
}

void rank_suite(const Report *report, Section *whole, size_t run, Findings *findings)
{
    Sharers all = findings_of_parts(whole, run, findings);
    Findings of_whole = {0};
    whole->vm_changed[run] = vm_has_changed(report, whole, run, is_best_shared(&all));
    if (whole->vm_changed[run])
        rank_run(whole, run, &of_whole);
    for (Finding *finding = of_whole.items; finding < LIST_END(of_whole); finding++) {
        finding->is_minor |= finding->rank_class != RANK_OF_THE_VM;
        if (!finding->is_minor)
            join_parts(finding, &all, &whole->arena);
    }
    /* Joining is quadratic, and no later finding could be shown. */
    for (size_t i = 0, told = 0; i < all.count; i++) {
        Finding *finding = all.items[i].finding;
        finding->advice = whole->vm_changed[run] ? NULL : finding->advice;
        if (finding->rank_class == RANK_OF_THE_VM)
            finding->rank_class = RANK_CAUSE;
        if (!finding->is_minor && told++ < FINDING_LIMIT)
            join_parts(finding, &all, &whole->arena);
    }
    for (size_t i = 0; i < of_whole.count; i++) {
        if (!of_whole.items[i].is_minor)
            *LIST_APPEND(*findings) = of_whole.items[i];
    }
    free(of_whole.items);
    free(all.items);
}
