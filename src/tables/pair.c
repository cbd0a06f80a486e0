#include "vmstats/tables/pair.h"

#include "vmstats/tables/align.h"

#include <math.h>

/* A group with more candidate pairs than this is paired in the order of its lines. */
enum { MOST_CANDIDATES = 40000 };

/* How far the figures of a renamed row may move. The rows at the end of a cut list are many and
 * alike, and come and go by themselves. */
#define RENAME_TOLERANCE 0.1
#define RENAME_TOLERANCE_IN_CUT_LIST 0.01

/* What a pass leaves out of a row's identity, besides its line and offset. */
enum { FOLDER = 1, CALLEE = 2, FUNCTION = 4, FILE_NAME = 8 };

static const struct {
    unsigned ignored;
    bool is_rename;
} passes[] = {{0, false},
              {FOLDER, false},
              {FOLDER | CALLEE, true},
              {FOLDER | FUNCTION, true},
              {FOLDER | CALLEE | FUNCTION, true},
              {FOLDER | FUNCTION | FILE_NAME, false}};

typedef struct {
    const Row *row;
    size_t number; /* on its side */
    size_t group;  /* of the rows with its identity */
    bool is_later;
    double position; /* the offset or line in its key */
} Entry;

typedef struct {
    const Entry *earlier, *later;
    size_t earlier_count, later_count;
} Group;

typedef struct {
    PairingSide earlier, later;
    size_t *partners;
    bool *is_taken; /* for each earlier row */
    bool is_rename;
} Pairing;

Text file_name_of(Text path)
{
    Text folder;
    if (!text_split_last(path, "/", &folder, &path))
        text_split_last(path, "\\", &folder, &path);
    return path;
}

/* ---- Renames ---- */

static Text function_in_file(const Row *row, Buffer *scratch)
{
    buffer_truncate(scratch, 0);
    buffer_format(scratch, "%.*s\t%.*s", TEXT_ARGS(row_field(row, "function")),
                  TEXT_ARGS(file_name_of(row_field(row, "file"))));
    return buffer_text(scratch);
}

void function_names_add(FunctionNames *names, const Section *section)
{
    Buffer scratch = {0};
    for (size_t i = 0; i < section->tables.count; i++) {
        const Table *table = section->tables.items[i];
        bool can_move = rows_can_move(table->spec);
        for (size_t at = 0; can_move && at < table->rows.count; at++) {
            const Row *row = table->rows.items[at];
            names_intern(names, function_in_file(row, &scratch));
            names_intern(names, row_field(row, "function"));
            names_intern(names, row_field(row, "callee"));
        }
    }
    buffer_release(&scratch);
}

static bool names_were_replaced(const Pairing *pairing, const Row *earlier, const Row *later)
{
    const FunctionNames *before = pairing->earlier.functions;
    const FunctionNames *after = pairing->later.functions;
    Text old_callee = row_field(earlier, "callee");
    Text new_callee = row_field(later, "callee");
    if (!text_same(old_callee, new_callee) &&
        (names_has(after, old_callee) || names_has(before, new_callee)))
        return false;
    if (text_same(row_field(earlier, "function"), row_field(later, "function")))
        return true;
    Buffer scratch = {0};
    bool either_stays = names_has(after, function_in_file(earlier, &scratch)) ||
                        names_has(before, function_in_file(later, &scratch));
    buffer_release(&scratch);
    return !either_stays;
}

/* From 0 for equal figures to 1. */
static double gap_between(const Row *a, const Row *b)
{
    double larger = fmax(fabs(cell_number(a->cells)), fabs(cell_number(b->cells)));
    double gap = fabs(cell_number(a->cells) - cell_number(b->cells)) / larger;
    return isnan(gap) ? 0 : fmin(gap, 1);
}

static bool is_renamed(const Pairing *pairing, const Row *earlier, const Row *later)
{
    bool is_cut = false;
    for (size_t i = 0; i < later->table->unlisted.count; i++)
        is_cut |= isfinite(later->table->unlisted.items[i].at_most);
    bool same_line = earlier->place.line && earlier->place.line == later->place.line;
    return (same_line || gap_between(earlier, later) <=
                             (is_cut ? RENAME_TOLERANCE_IN_CUT_LIST : RENAME_TOLERANCE)) &&
           names_were_replaced(pairing, earlier, later);
}

/* ---- Within a group of rows with one identity ---- */

static bool is_free(const Pairing *pairing, const Entry *entry)
{
    return entry->is_later ? pairing->partners[entry->number] == NAME_ABSENT
                           : !pairing->is_taken[entry->number];
}

static void join_entries(Pairing *pairing, const Entry *earlier, const Entry *later)
{
    pairing->partners[later->number] = earlier->number;
    pairing->is_taken[earlier->number] = true;
}

/* Counts the pairs whose positions are `shift` apart, and joins them if there is a pairing. */
static size_t match_shift(const Group *group, double shift, Pairing *pairing)
{
    size_t count = 0;
    for (size_t i = 0, j = 0; i < group->earlier_count && j < group->later_count;) {
        double distance = group->later[j].position - group->earlier[i].position - shift;
        if (distance == 0 && pairing)
            join_entries(pairing, &group->earlier[i], &group->later[j]);
        count += distance == 0;
        i += distance >= 0;
        j += distance <= 0;
    }
    return count;
}

/* Whether an earlier row that the shift leaves over stands where a later one does. It would keep
 * its key, which that row has too. */
static bool leaves_a_clash(const Group *group, double shift)
{
    for (size_t i = 0; i < group->earlier_count; i++) {
        const Group one = {&group->earlier[i], group->later, 1, group->later_count};
        if (match_shift(&one, shift, NULL) == 0 && match_shift(&one, 0, NULL) > 0)
            return true;
    }
    return false;
}

/* Between the figures of the rows that stand `shift` apart; NaN if there are none. */
static double mean_gap(const Group *group, double shift)
{
    double sum = 0;
    double count = 0;
    for (size_t i = 0; i < group->earlier_count; i++) {
        for (size_t j = 0; j < group->later_count; j++) {
            bool is_pair = group->later[j].position - group->earlier[i].position == shift;
            sum += is_pair ? gap_between(group->earlier[i].row, group->later[j].row) : 0;
            count += is_pair;
        }
    }
    return count > 0 ? sum / count : NAN;
}

/* An edit above a function moves all its blocks alike, and one may land on another's old line.
 * Returns the only shift that gives each row of the smaller side a partner, or else 0. With rows
 * to spare that may be chance, so the figures must then agree better than those of equal keys. */
static double best_shift(const Group *group)
{
    bool earlier_is_smaller = group->earlier_count <= group->later_count;
    size_t fewer = earlier_is_smaller ? group->earlier_count : group->later_count;
    size_t spare = group->earlier_count + group->later_count - 2 * fewer;
    if (fewer == 0 || (spare && (fewer == 1 || (fewer + spare) * fewer > MOST_CANDIDATES)))
        return 0;
    double found = 0;
    size_t count = 0;
    for (size_t skipped = 0; skipped <= spare; skipped++) {
        double shift = group->later[earlier_is_smaller ? skipped : 0].position -
                       group->earlier[earlier_is_smaller ? 0 : skipped].position;
        if (match_shift(group, shift, NULL) == fewer) {
            found = shift;
            count++;
        }
    }
    if (count != 1 || (spare && !(mean_gap(group, found) < mean_gap(group, 0))))
        return 0;
    return earlier_is_smaller || !leaves_a_clash(group, found) ? found : 0;
}

typedef struct {
    const Entry *earlier, *later;
    double distance;
} Candidate;

static int compare_candidates(const void *left, const void *right)
{
    const Candidate *a = left;
    const Candidate *b = right;
    int order = ORDER_OF(a->distance, b->distance);
    order = order ? order : ORDER_OF(a->earlier, b->earlier);
    return order ? order : ORDER_OF(a->later, b->later);
}

/* Figures count most. Among like figures, rows keep their order. */
static void match_closest(Pairing *pairing, const Group *group)
{
    const double weight_of_order = 0.05;
    bool is_large = group->earlier_count * group->later_count > MOST_CANDIDATES;
    LIST(Candidate) candidates = {0};
    for (size_t i = 0; i < group->earlier_count; i++) {
        for (size_t j = is_large ? i : 0; j < group->later_count && (!is_large || j == i); j++) {
            const Entry *earlier = &group->earlier[i];
            const Entry *later = &group->later[j];
            if (is_free(pairing, earlier) && is_free(pairing, later) &&
                (!pairing->is_rename || is_renamed(pairing, earlier->row, later->row)))
                *LIST_APPEND(candidates) =
                    (Candidate){earlier, later,
                                gap_between(earlier->row, later->row) +
                                    weight_of_order * fabs((double)i - (double)j)};
        }
    }
    LIST_SORT(candidates, compare_candidates);
    for (size_t i = 0; i < candidates.count; i++) {
        const Candidate *candidate = &candidates.items[i];
        if (is_free(pairing, candidate->earlier) && is_free(pairing, candidate->later))
            join_entries(pairing, candidate->earlier, candidate->later);
    }
    free(candidates.items);
}

/* ---- Passes ---- */

static void add_identity(Buffer *into, const Row *row, unsigned ignored)
{
    const Schema *schema = row->table->section->schema;
    if (!row->fields)
        buffer_add_string(into, row->key);
    for (size_t i = 0; row->fields && i < row->field_count; i++) {
        Text name = row->fields[i].name;
        Text value = row->fields[i].value;
        unsigned kind = text_is(name, "function") ? FUNCTION
                        : text_is(name, "callee") ? CALLEE
                        : text_is(name, "file")   ? FILE_NAME
                                                  : 0;
        if ((kind & ignored) || text_is(name, "line") || text_is(name, "offset") || !value.size)
            continue;
        if (kind == FILE_NAME && (ignored & FOLDER))
            value = file_name_of(value);
        bool is_stabilized = kind && (ignored & FOLDER) && schema->add_stable_name;
        (is_stabilized ? schema->add_stable_name : buffer_add)(into, value);
        buffer_add_string(into, "\t");
    }
}

static double position_of(const Row *row)
{
    const double offsets_in_a_line = 1e6;
    uint64_t line = 0;
    uint64_t offset = 0;
    text_to_number(row_field(row, "line"), &line);
    text_to_number(row_field(row, "offset"), &offset);
    return (double)line * offsets_in_a_line + (double)offset;
}

static int compare_entries(const void *left, const void *right)
{
    const Entry *a = left;
    const Entry *b = right;
    int order =
        a->group != b->group ? ORDER_OF(a->group, b->group) : ORDER_OF(a->is_later, b->is_later);
    order = order ? order : ORDER_OF(a->position, b->position);
    order = order ? order : ORDER_OF(a->row->place.line, b->row->place.line);
    return order ? order : strcmp(a->row->key, b->row->key);
}

/* Calls `match` on each group of unpaired rows that agree in all but what is ignored. */
static void match_groups(Pairing *pairing, unsigned ignored,
                         void (*match)(Pairing *, const Group *))
{
    LIST(Entry) entries = {0};
    Names identities = {0};
    Buffer identity = {0};
    for (int is_later = 0; is_later < 2; is_later++) {
        const PairingSide *side = is_later ? &pairing->later : &pairing->earlier;
        for (size_t i = 0; i < side->count; i++) {
            Entry entry = {side->rows[i], i, .is_later = is_later};
            if (!is_free(pairing, &entry))
                continue;
            buffer_truncate(&identity, 0);
            add_identity(&identity, entry.row, ignored);
            entry.group = names_intern(&identities, buffer_text(&identity));
            entry.position = position_of(entry.row);
            if (identity.size)
                *LIST_APPEND(entries) = entry;
        }
    }
    LIST_SORT(entries, compare_entries);
    for (size_t first = 0, end = 0; first < entries.count; first = end) {
        size_t earlier = 0;
        for (; end < entries.count && entries.items[end].group == entries.items[first].group; end++)
            earlier += !entries.items[end].is_later;
        const Entry *start = &entries.items[first];
        match(pairing, &(Group){start, start + earlier, earlier, end - first - earlier});
    }
    free(entries.items);
    names_release(&identities);
    buffer_release(&identity);
}

static void match_shifted(Pairing *pairing, const Group *group)
{
    double shift = best_shift(group);
    if (shift != 0)
        match_shift(group, shift, pairing);
}

static void match_moved(Pairing *pairing, const Group *group)
{
    if (!pairing->is_rename)
        match_shift(group, best_shift(group), pairing);
    match_closest(pairing, group);
}

static void match_keys(Pairing *pairing)
{
    Names keys = {0};
    for (size_t i = 0; i < pairing->earlier.count; i++)
        names_intern(&keys, text_of(pairing->earlier.rows[i]->key));
    for (size_t i = 0; i < pairing->later.count; i++) {
        size_t partner = names_find(&keys, text_of(pairing->later.rows[i]->key));
        if (partner != NAME_ABSENT && pairing->partners[i] == NAME_ABSENT &&
            !pairing->is_taken[partner]) {
            pairing->partners[i] = partner;
            pairing->is_taken[partner] = true;
        }
    }
    names_release(&keys);
}

void pair_rows(PairingSide earlier, PairingSide later, size_t *partners)
{
    for (size_t i = 0; i < later.count; i++)
        partners[i] = NAME_ABSENT;
    if (earlier.count == 0 || later.count == 0)
        return;
    const TableSpec *spec = later.rows[0]->table->spec;
    Pairing pairing = {earlier, later, partners, memory_new(earlier.count, sizeof(bool)), false};
    bool can_move = rows_can_move(spec);
    if (can_move)
        match_groups(&pairing, 0, match_shifted);
    match_keys(&pairing);
    for (size_t i = 0; can_move && i < COUNT_OF(passes); i++) {
        pairing.is_rename = passes[i].is_rename;
        if ((!(passes[i].ignored & FILE_NAME) || spec->moves_between_functions) &&
            (!pairing.is_rename || later.functions))
            match_groups(&pairing, passes[i].ignored, match_moved);
    }
    free(pairing.is_taken);
}
