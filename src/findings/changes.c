/* Finds the cells that the schema's symptoms pick, and measures how far each has changed. */
#include "ranking.h"
#include "vmstats/tables/peers.h"
#include "vmstats/tables/tabulate.h"

typedef struct {
    double from, to;
} Counts;

/* Both 0 if the change is unknown, or may be chance. */
static Counts counts_of(const Scale *scale, const Cell *cells)
{
    if (scale->run == 0)
        return (Counts){0, fmax(0, cell_number(cells))};
    const Cell *head = &cells[scale->run];
    Counts counts = {cell_nearest(cells, head), cell_nearest(head, cells)};
    return cell_changed(cells, head) && !isnan(counts.from + counts.to) ? counts : (Counts){0};
}

/* The part of a change that more or less of the same work does not account for. */
static double excess_of(const Scale *scale, Counts counts)
{
    return fmax(0, counts.to - counts.from * fmax(1, scale->growth)) -
           fmax(0, counts.from * fmin(1, scale->growth) - counts.to);
}

static void add_cells(Counts *counts, const Cell *cells, size_t run)
{
    counts->from += fmax(0, cell_number(&cells[0]));
    counts->to += fmax(0, cell_number(&cells[run]));
}

/* ---- Reasons ---- */

typedef struct {
    const Row *row;
    double size, specificity;
} Reason;

/* For each topic, the row of a symptom's reasons that fell most, and the one that rose most. */
typedef struct {
    Names topics;
    LIST(Reason) best; /* two for each topic */
} Reasons;

static void note_reason(const Scale *scale, Reasons *reasons, const Row *row)
{
    Counts counts = counts_of(scale, row->cells);
    double excess = excess_of(scale, counts);
    Reason reason = {row, fabs(excess) * (scale->run ? row->weight : row->weight > 0),
                     fabs(excess) / fmax(counts.from, counts.to)};
    if (row->role == ROLE_NONE || row->role == ROLE_TOTAL ||
        fabs(excess) < (scale->run ? LEAST_EVENTS_OF_REASON : 1) ||
        reason.specificity < floors_of(scale->section->schema)->of_row)
        return;
    size_t topic = names_intern(&reasons->topics, text_of(row_topic(row)));
    while (reasons->best.count < 2 * (topic + 1))
        *LIST_APPEND(reasons->best) = (Reason){0};
    Reason *best = &reasons->best.items[2 * topic + (excess > 0)];
    *best = reason.size > best->size ? reason : *best;
}

/* A new reason makes a change specific, however large its row was before. */
static void add_reasons(const Scale *scale, const Symptom *symptom, Change *first,
                        const Change *end)
{
    Reasons reasons = {0};
    for (size_t i = 0; i < scale->section->tables.count; i++) {
        const Table *table = scale->section->tables.items[i];
        bool has_reasons = glob_matches_any(symptom->reasons, table_short_id(table));
        for (size_t at = 0; has_reasons && at < table->rows.count; at++)
            note_reason(scale, &reasons, table->rows.items[at]);
    }
    for (Change *change = first; reasons.best.count && change < end; change++) {
        size_t topic = names_find(&reasons.topics, text_of(row_topic(change->row)));
        if (topic == NAME_ABSENT)
            continue;
        const Reason *reason = &reasons.best.items[2 * topic + change_rose(change)];
        change->reason = reason->row;
        change->specificity = fmax(change->specificity, reason->specificity);
    }
    names_release(&reasons.topics);
    free(reasons.best.items);
}

/* ---- Tiers ---- */

/* The interpreter's row whose key is the longest part of this one's, or NAME_ABSENT. */
static size_t counterpart_of(const Row *row, const Table *interpreter)
{
    size_t best = NAME_ABSENT;
    size_t longest = 0;
    for (size_t i = 0; i < interpreter->rows.count; i++) {
        const char *key = interpreter->rows.items[i]->key;
        if (strstr(row->key, key) && strlen(key) > longest) {
            best = i;
            longest = strlen(key);
        }
    }
    return best;
}

/* With two tiers, one operation is counted in two tables, and moves between them as traces come and
 * go. Adds, for each row of the table, what the other tier counts of the same operation. */
static void add_other_tier(const Table *table, size_t run, Counts *counts)
{
    const Section *section = table->section;
    const char *id = section->schema->work_table;
    const Table *interpreter = id ? section_find_table(section, id) : NULL;
    for (size_t i = 0; interpreter && i < section->tables.count; i++) {
        const Table *tier = section->tables.items[i];
        if (!tier->spec->is_tier || (table != tier && table != interpreter))
            continue;
        for (size_t at = 0; at < tier->rows.count; at++) {
            size_t other = counterpart_of(tier->rows.items[at], interpreter);
            if (other != NAME_ABSENT && table == tier)
                add_cells(&counts[at], interpreter->rows.items[other]->cells, run);
            else if (other != NAME_ABSENT)
                add_cells(&counts[other], tier->rows.items[at]->cells, run);
        }
    }
}

/* ---- One table's changes ---- */

static bool is_wanted(const Scale *scale, const Change *change)
{
    const Symptom *symptom = change->symptom;
    const Row *row = change->row;
    size_t higher = change_rose(change) ? scale->run : 0;
    if (!(row->weight > 0) || row->role == ROLE_NONE ||
        fmax(change->from, change->to) < symptom->at_least ||
        (symptom->rows && !glob_matches_any(symptom->rows, row->key)) ||
        (symptom->applies && !symptom->applies(row, higher)))
        return false;
    if (scale->run == 0)
        return symptom->summary_of == CODE_ANY || row->own == (symptom->summary_of == CODE_OWN);
    return cell_is_judged(&row_cells(row, change->column)[scale->run], change_delta(change)) &&
           (!symptom->is_news || symptom->is_news(row, higher, scale->run - higher));
}

/* Sets a change's figures and specificity, and returns the size of its excess over both tiers. */
static double measure(const Scale *scale, Change *change, Counts other_tier)
{
    const Cell *cells = row_cells(change->row, change->column);
    Counts own = counts_of(scale, cells);
    Counts both = {own.from + other_tier.from, own.to + other_tier.to};
    double direction = copysign(1, own.to - own.from);
    double excess =
        fmax(0, fmin(direction * excess_of(scale, own), direction * excess_of(scale, both)));
    const Cell *first = change->row->cells;
    change->from = own.from;
    change->to = own.to;
    change->is_at_least = cells[0].has_bound || cells[scale->run].has_bound;
    change->is_new_name = (both.from == 0 && cell_number(&first[0]) == 0) ||
                          (both.to == 0 && cell_number(&first[scale->run]) == 0);
    change->specificity = excess / fmax(both.from, both.to);
    return excess;
}

/* Sets whether the change is news, and returns its surprise: see LEAST_SURPRISE. */
static double weigh_surprise(const Scale *scale, Change *change, double excess)
{
    const Row *row = change->row;
    double cube = pow(excess / fmax(change->from, change->to), 3);
    if (change_is(change, SYMPTOM_ATTEMPTS)) {
        change->is_news = excess >= LEAST_ATTEMPTS &&
                          (change->is_new_name ? change->share >= LEAST_SHARE
                                               : change->share >= LEAST_SHARE_OF_ATTEMPTS &&
                                                     change->specificity >= MOSTLY);
        return cube * change->share * ATTEMPTS_FACTOR;
    }
    double share = excess / scale->events;
    if (!table_has_operations(row->table)) {
        /* A dear and rare event, such as an eval(), is the workload's doing. */
        bool is_bookkeeping = row->role != ROLE_TELLING || row->weight <= 1;
        double of_the_vm = is_bookkeeping ? LEAST_SHARE_OF_BOOKKEEPING : 0;
        share = fmax(share * fmin(1, row->weight), scale->vm_changed ? of_the_vm : change->share);
    }
    double surprise = cube * share;
    bool is_exact = scale->section->schema->measure == MEASURE_SIZE;
    change->is_news =
        (change->is_new_name && (excess >= LEAST_EVENTS_OF_NEW_NAME || is_exact)) ||
        (!is_exact && excess >= LEAST_EVENTS_OF_NEWS && surprise >= scale->least_surprise);
    return surprise;
}

static void find_amounts(const Scale *scale, const Symptom *symptom, const Table *table,
                         Changes *changes)
{
    size_t column = symptom_column(symptom, table);
    const Floors *floors = floors_of(table->section->schema);
    ColumnCosts costs = costs_of_column(table, column);
    Counts *other_tier = memory_new(table->rows.count, sizeof *other_tier);
    if (column == 0 && scale->run)
        add_other_tier(table, scale->run, other_tier);
    Counts total = {0};
    for (size_t i = 0; i < table->rows.count; i++)
        add_cells(&total, row_cells(table->rows.items[i], column), scale->run);

    for (size_t i = 0; i < table->rows.count; i++) {
        Change change = {symptom, table->rows.items[i], .column = column};
        double net = measure(scale, &change, other_tier[i]);
        /* A patch may move a row between tiers. That is no surprise unless nearly all of it went.
         */
        double excess = scale->vm_changed ? measure(scale, &change, (Counts){0}) : net;
        net = change.specificity >= NEARLY_ALL ? excess : net;
        if (excess == 0 || (scale->run && excess < floors->events) || !is_wanted(scale, &change))
            continue;
        if (symptom->kind == SYMPTOM_ATTEMPTS) {
            change.share = excess / fmax(total.from, total.to);
        } else {
            double cost = cost_of_event(&costs, symptom, change.row, &change.is_term);
            change.work = cost * change_delta(&change);
            change.share = cost * excess / scale->whole;
        }
        change.score = weigh_surprise(scale, &change, net);
        if (change.specificity >= floors->of_row ||
            (change.is_term && change.share >= LARGE_SHARE) ||
            (change.is_news && scale->vm_changed))
            *LIST_APPEND(*changes) = change;
    }
    free(other_tier);
    free(costs.items);
}

/* Sets the figures of a state, and returns whether it has appeared, vanished or jumped. */
static bool state_jumped(const Scale *scale, Change *change)
{
    const Symptom *symptom = change->symptom;
    const Cell *cells = row_cells(change->row, change->column);
    if (scale->run == 0)
        return (change->to = cell_number(cells)) > 0;
    if (!cell_changed(&cells[0], &cells[scale->run]))
        return false;
    bool rose = cell_number(&cells[scale->run]) > cell_ceiling(cells);
    PeerQuery peers = {.same = symptom->peers ? symptom->peers : "topic",
                       .column = symptom->column};
    double high = cell_number(&cells[rose ? scale->run : 0]);
    double low = peers_of(change->row, rose ? 0 : scale->run, &peers).ceiling;
    change->from = rose ? low : high;
    change->to = rose ? high : low;
    return high > low &&
           (low == 0 || (symptom->factor > 0 && high >= symptom->factor * low + symptom->margin));
}

static void find_states(const Scale *scale, const Symptom *symptom, const Table *table,
                        Changes *changes)
{
    double earlier = (double)(symptom - table->section->schema->symptoms);
    double priority = symptom->cost > 0 ? symptom->cost : pow(DECLARED_EARLIER_FACTOR, -earlier);
    for (size_t i = 0; i < table->rows.count; i++) {
        const Row *row = table->rows.items[i];
        Change change = {symptom, row, symptom_column(symptom, table),
                         .rank_class = RANK_UNWEIGHED};
        if (!state_jumped(scale, &change) || !is_wanted(scale, &change))
            continue;
        double jump = 2 - (fmin(change.from, change.to) + 1) / (fmax(change.from, change.to) + 1);
        bool is_foreign = !row->own && (row->place.file || row->place.function);
        change.score = priority * row->weight * jump * (is_foreign ? FOREIGN_FACTOR : 1);
        *LIST_APPEND(*changes) = change;
    }
}

/* ---- All of them ---- */

/* Where the VM changed, its cheapest operation is as much news as any other. */
static void classify(const Scale *scale, Change *change)
{
    Role role = change->row->role;
    if (scale->vm_changed) {
        change->rank_class =
            change->is_news && change_is(change, SYMPTOM_AMOUNT) ? RANK_OF_THE_VM : RANK_CAUSE;
        return;
    }
    bool is_against =
        scale->work_tone != TONE_NEUTRAL && (scale->work_tone == TONE_WORSE) != change_rose(change);
    change->rank_class = is_against           ? RANK_AGAINST_WORK
                         : role == ROLE_TOTAL ? RANK_TOTAL
                                              : RANK_CAUSE;
    change->score = rank_score(change->share, change->specificity) *
                    (change_is(change, SYMPTOM_ATTEMPTS) ? ATTEMPTS_FACTOR : 1);
}

int changes_best_first(const void *left, const void *right)
{
    const Change *a = left;
    const Change *b = right;
    int order = ORDER_OF(a->rank_class, b->rank_class);
    order = order ? order : ORDER_OF(b->score, a->score);
    order = order ? order : ORDER_OF(a->symptom, b->symptom);
    order = order ? order : strcmp(a->row->table->id, b->row->table->id);
    return order ? order : strcmp(a->row->key, b->row->key);
}

static void add_changes(const Scale *scale, const Symptom *symptom, Changes *changes)
{
    bool is_state =
        symptom->kind == SYMPTOM_STATE || (symptom->kind == SYMPTOM_ATTEMPTS && !scale->run);
    size_t first = changes->count;
    for (size_t i = 0; i < scale->section->tables.count; i++) {
        const Table *table = scale->section->tables.items[i];
        if (strcmp(table->spec->id, symptom->table) == 0)
            (is_state ? find_states : find_amounts)(scale, symptom, table, changes);
    }
    if (changes->count > first && symptom->reasons && (symptom->reason_noun || !scale->run))
        add_reasons(scale, symptom, &changes->items[first], LIST_END(*changes));
    for (size_t i = first; !is_state && i < changes->count; i++)
        classify(scale, &changes->items[i]);
}

Changes changes_of(const Scale *scale)
{
    Changes changes = {0};
    const Symptom *symptom = scale->section->schema->symptoms;
    for (; symptom && symptom->table; symptom++) {
        if (scale->run ? symptom->became : symptom->is)
            add_changes(scale, symptom, &changes);
    }
    LIST_SORT(changes, changes_best_first);
    return changes;
}
