/* Finds the commit that brought most of a change.
 *
 * Two commits bracket the change. One between them is run in turn with both, so that the machine's
 * drift cancels, and takes the place of the end to which it is nearer in time. When the ends are
 * neighbours, the step between them is measured afresh, which also exposes a wrong turn.
 *
 * The change may also lie in commits that only the base has. Those are searched in their own order,
 * for the opposite change. */
#include "estimate.h"
#include "git.h"
#include "sides.h"
#include "trees.h"

#include <inttypes.h>
#include <math.h>

/* A wrong turn costs time but gives no wrong answer, so a turn need not be as sure as a verdict. */
#define TURN_RISK 0.02

/* A step with less of the whole change leaves too much to other commits. */
#define LEAST_SHARE_OF_ONE_COMMIT 0.67

enum { FEWEST_ROUNDS_OF_TURN = 3, SHORT_ID = 10 };

typedef struct {
    Side *side;
    bool is_suspect; /* it touched the function of the first finding */
    bool is_broken;
} Commit;

typedef struct {
    Diff *diff;
    Timing whole;
    const char *suspect_lines; /* FIRST,LAST:FILE, or NULL */
    size_t checkouts;
    bool is_reversed; /* among the commits that only the base has */
} Search;

/* A line of commits, oldest first, each the first parent of the next. */
typedef struct {
    LIST(Commit) commits;
    size_t low, high;
} Line;

typedef struct {
    Side *before, *after;
    size_t skipped; /* the commits between them */
    Timing timing;
} Step;

static Side *side_of_commit(Diff *diff, Text id)
{
    Side *side = arena_new(&diff->arena, 1, sizeof *side);
    side->commit = arena_copy(&diff->arena, id);
    side->label = arena_format(&diff->arena, "%.*s", SHORT_ID, side->commit);
    return side;
}

static const char *parent_of(Diff *diff, const Side *side, int number)
{
    if (!side->commit)
        return number == 1 ? git_commit(&diff->arena, diff->top, "HEAD") : NULL;
    return git_commit(&diff->arena, diff->top,
                      arena_format(&diff->arena, "%s^%d", side->commit, number));
}

/* `tip` is the last commit, which is `last` unless that is the working tree or a merge of it. */
static Line list_commits(const Search *search, Side *first, const char *tip, Side *last)
{
    Diff *diff = search->diff;
    Arena *arena = &diff->arena;
    const char *range = arena_format(arena, "%s..%s", first->commit, tip);
    Text ids =
        GIT(arena, diff->top, "rev-list", "--first-parent", "--reverse", "--parents", range, "--");
    Text suspects = search->suspect_lines
                        ? GIT(arena, diff->top, "log", "--first-parent", "--format=%H", "-s", "-L",
                              search->suspect_lines, range)
                        : (Text){0};
    Line line = {0};
    LIST_APPEND(line.commits)->side = first;
    while (ids.size) {
        Text parents = text_take_field(&ids, '\n');
        Text id = text_take_field(&parents, ' ');
        Text parent = text_take_field(&parents, ' ');
        /* The line may start beside the first commit, and not from it. */
        if (line.commits.count == 1 && parent.size && !text_is(parent, first->commit))
            LIST_APPEND(line.commits)->side = side_of_commit(diff, parent);
        Side *side = last->commit && text_is(id, last->commit) ? last : side_of_commit(diff, id);
        *LIST_APPEND(line.commits) =
            (Commit){side, .is_suspect = suspects.size && text_find(suspects, side->commit)};
    }
    if (line.commits.count == 1 && !last->commit && strcmp(tip, first->commit) != 0)
        LIST_APPEND(line.commits)->side = side_of_commit(diff, text_of(tip));
    if (LIST_END(line.commits)[-1].side != last)
        LIST_APPEND(line.commits)->side = last;
    line.high = line.commits.count - 1;
    return line;
}

/* The middle suspect, or the commit before the last one, or else the middle commit; and then the
 * nearest to that which is not broken. Returns 0 if there is none. */
static size_t choose_commit(const Line *line)
{
    const Commit *commits = line->commits.items;
    size_t suspects = 0;
    for (size_t at = line->low + 1; at <= line->high; at++)
        suspects += commits[at].is_suspect;
    size_t wanted = (line->low + line->high) / 2;
    for (size_t at = line->low + 1, seen = 0; at <= line->high; at++) {
        if (commits[at].is_suspect && ++seen == (suspects + 1) / 2)
            wanted = at == line->high ? at - 1 : at;
    }
    for (size_t distance = 0; distance < line->high - line->low; distance++) {
        const size_t tried[] = {wanted + distance, wanted - distance};
        for (size_t i = 0; i < COUNT_OF(tried); i++) {
            if (tried[i] > line->low && tried[i] < line->high && !commits[tried[i]].is_broken)
                return tried[i];
        }
    }
    return 0;
}

/* Whether most of the change between the first and the last of three sides has come by the second.
 */
static bool has_come(const Search *search, const Side *const *sides, Error *error)
{
    CostKind kind = search->whole.is_wall ? COST_WALL : COST_CPU;
    double leanings[MOST_ROUNDS];
    Interval leaning = {0};
    uint64_t start = clock_now();
    for (size_t count = 1; count <= MOST_ROUNDS; count++) {
        Usage usages[3];
        if (!sides_run_round(search->diff, sides, COUNT_OF(usages), count, usages, error))
            return false;
        double costs[COUNT_OF(usages)];
        for (size_t i = 0; i < COUNT_OF(usages); i++)
            costs[i] = usage_cost(&usages[i], kind, &usages[1]);
        leanings[count - 1] = log(2 * costs[1] / (costs[0] + costs[2]));
        leaning = interval_of(leanings, count, TURN_RISK);
        if (count >= FEWEST_ROUNDS_OF_TURN &&
            (leaning.low > 0 || leaning.high < 0 ||
             clock_now() - start >= diff_microseconds(search->diff) / 2))
            break;
    }
    return (leaning.middle > 0) == (search->whole.ratio > 1);
}

static void try_commit(Search *search, Line *line, size_t at)
{
    Diff *diff = search->diff;
    Commit *commits = line->commits.items;
    Side *side = commits[at].side;
    size_t count = line->high - line->low;
    Error failure = {0};
    bool is_after = false;
    if (side_check_out(diff, side, arena_format(&diff->arena, "%04zu", ++search->checkouts),
                       &failure) &&
        side_prepare(diff, side, &failure)) {
        diff_show(diff, "%zu commits left; timing %s", count, side->label);
        is_after = has_come(
            search, (const Side *[]){commits[line->low].side, side, commits[line->high].side},
            &failure);
    }
    size_t unneeded = at;
    if (failure.failed) {
        commits[at].is_broken = !diff_was_interrupted();
    } else {
        size_t *end = is_after ? &line->high : &line->low;
        unneeded = *end;
        *end = at;
    }
    if (commits[at].is_broken)
        diff->plan.say(diff->plan.context, arena_format(&diff->arena, "skipped %s", failure.text));
    /* The line's own ends are the caller's. */
    if (unneeded > 0 && unneeded < line->commits.count - 1)
        side_remove(diff, commits[unneeded].side);
}

/* Narrows the line as far as it goes, and measures what is left. Frees the line. */
static bool find_step(Search *search, Line line, Step *step, Error *error)
{
    Diff *diff = search->diff;
    for (size_t at; !diff_was_interrupted() && (at = choose_commit(&line));)
        try_commit(search, &line, at);
    *step = (Step){line.commits.items[line.low].side, line.commits.items[line.high].side,
                   line.high - line.low - 1, search->whole};
    free(line.commits.items);
    if (diff_was_interrupted() ||
        (step->before == &diff->sides[BASE] && step->after == &diff->sides[HEAD]))
        return true;
    Rounds rounds = {0};
    if (!sides_time(diff, step->before, step->after, diff_microseconds(diff), &rounds, error))
        return false;
    step->timing = rounds_timing(&rounds, search->whole.is_wall ? COST_WALL : COST_CPU);
    return true;
}

static double share_of(const Search *search, const Step *step)
{
    return step->timing.tone == search->whole.tone
               ? log(step->timing.ratio) / log(search->whole.ratio)
               : 0;
}

static bool is_one_commit(Diff *diff, const Step *step)
{
    const char *parent = parent_of(diff, step->after, 1);
    return parent && strcmp(parent, step->before->commit) == 0;
}

/* A merge brings a branch, in which one commit may be to blame. If none is, the merge stays. */
static void look_into_merges(Search *search, Step *step)
{
    Diff *diff = search->diff;
    for (const char *branch; is_one_commit(diff, step) && share_of(search, step) > 0 &&
                             (branch = parent_of(diff, step->after, 2));) {
        Step inner = {0};
        if (!find_step(search, list_commits(search, step->before, branch, step->after), &inner,
                       &(Error){0}) ||
            diff_was_interrupted() || inner.after == step->after || !is_one_commit(diff, &inner) ||
            share_of(search, &inner) < LEAST_SHARE_OF_ONE_COMMIT * share_of(search, step))
            return;
        *step = inner;
    }
}

static const char *find_suspect_lines(Diff *diff, size_t side, const Run *runs,
                                      const Report *report)
{
    const Location *place = report->findings.count ? &report->findings.items[0].place : NULL;
    const char *path = place && place->file && place->line
                           ? side_file(diff, side, &runs[side], place->file)
                           : NULL;
    path = path ? path_below(diff->sides[side].top, path) : NULL;
    if (!path)
        return NULL;
    LineRange lines = function_lines(&runs[side], place);
    return arena_format(&diff->arena, "%" PRIu64 ",%" PRIu64 ":%s", lines.first, lines.last, path);
}

static bool goes_back(const Search *search, const Step *step)
{
    Diff *diff = search->diff;
    return share_of(search, step) > 0 && !step->skipped && step->after->commit &&
           strcmp(step->after->commit, step->before->commit) != 0 &&
           GIT(&diff->arena, diff->top, "merge-base", "--is-ancestor", step->after->commit,
               step->before->commit)
               .at;
}

static bool search_both_ways(Search *search, const Run *runs, const Report *report, Step *step,
                             Error *error)
{
    Diff *diff = search->diff;
    Side *base = &diff->sides[BASE];
    Side *head = &diff->sides[HEAD];
    const char *tip = head->commit ? head->commit : parent_of(diff, head, 1);
    search->suspect_lines = find_suspect_lines(diff, HEAD, runs, report);
    if (!find_step(search, list_commits(search, base, tip ? tip : base->commit, head), step, error))
        return false;
    if (diff_was_interrupted() || !goes_back(search, step))
        return true;
    Timing *whole = &search->whole;
    *whole = (Timing){.ratio = 1 / whole->ratio,
                      .is_wall = whole->is_wall,
                      .tone = tone_of(BETTER_LOWER, 1 - whole->ratio)};
    search->is_reversed = true;
    search->suspect_lines = find_suspect_lines(diff, BASE, runs, report);
    return find_step(search, list_commits(search, step->after, step->before->commit, step->before),
                     step, error);
}

static void describe_step(const Search *search, const Step *step, Report *report, Buffer *into)
{
    Diff *diff = search->diff;
    const Side *after = step->after;
    double share = share_of(search, step);
    if (diff_was_interrupted() || step->skipped) {
        buffer_format(into, "The change comes after " NAME("%s") " and by " NAME("%s") "; %s.", step->before->label, after->label,
                                diff_was_interrupted() ? "the search was interrupted there"
                                                       : "the commits between them do not run");
        return;
    }
    if (share <= 0) {
        buffer_add_string(into, "No single commit shows the change: it is spread over several, or "
                                "the runs vary too much to tell.");
        return;
    }
    if (!is_one_commit(diff, step)) {
        buffer_format(into,
                      "The change lies between " NAME("%s") " and " NAME("%s") ", which are on different branches; bisect from their merge base.",
                          step->before->label, after->label);
        return;
    }
    buffer_add_string(into,
                      share < LEAST_SHARE_OF_ONE_COMMIT
                          ? "The change is spread over several commits. The largest step found "
                          : "It ");
    if (search->is_reversed)
        buffer_format(into, "comes from what " NAME("%s") " lacks, ", diff->sides[HEAD].label);
    else
        buffer_add_string(into, "came with ");
    if (after->commit) {
        Text subject = GIT(&diff->arena, diff->top, "log", "-1", "--no-show-signature",
                           "--format=%s", after->commit, "--");
        report->commit.id = arena_copy(&report->arena, text_of(after->commit));
        report->commit.subject =
            arena_copy_printable(&report->arena, subject.at ? subject : text_of(""));
        buffer_format(into, "commit %.*s, " QUOTED("%s"), SHORT_ID, after->commit,
                                                   report->commit.subject);
    } else {
        buffer_add_string(into, "what is not yet committed");
    }
    buffer_format(into, ": %.2f times the time of the commit before (%.2f to %.2f).",
                  step->timing.ratio, step->timing.low, step->timing.high);
}

bool diff_bisect(Diff *diff, const Run *runs, Report *report, Error *error)
{
    Search search = {diff, .whole = diff_timing(diff)};
    Buffer verdict = {0};
    buffer_format(&verdict, "%s ", report->verdict);
    Step step = {0};
    if (!search.whole.tone) {
        buffer_add_string(&verdict, "The timed runs show no change to bisect.");
    } else if (search_both_ways(&search, runs, report, &step, error) || diff_was_interrupted()) {
        *error = (Error){0};
        look_into_merges(&search, &step);
        describe_step(&search, &step, report, &verdict);
    }
    report->verdict = buffer_move_to(&verdict, &report->arena);
    return !error->failed;
}
