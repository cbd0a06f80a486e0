/* Pairs the rows of two runs. Files are paired first, then the lines in each function, then the
 * names of functions; each of those is decided once, on the rows of all tables. A row's partner is
 * the one that then agrees with it in everything, or else the most alike of those left over. */
#include "vmstats/tables/pair.h"

#include "sequences.h"
#include "vmstats/base/map.h"
#include "vmstats/model/fingerprint.h"

#include <math.h>

/* How far the figures of a renamed row may move. The rows at the end of a cut list are many and
 * alike, and come and go by themselves. */
#define RENAME_TOLERANCE 0.1
#define RENAME_TOLERANCE_IN_CUT_LIST 0.01

/* Where a row has nothing but a place, smaller figures agree by chance too often for a rename. */
#define LEAST_TELLING_FIGURE 10

/* What rows are compared by. Texts are given by their numbers in Pairing.texts. */
typedef enum {
    TRAIT_KIND, /* the table, and the fields that are not about a place */
    TRAIT_FILE,
    TRAIT_BASE_NAME,
    TRAIT_FUNCTION,
    TRAIT_CALLEE,
    TRAIT_LINE,       /* of the key: a number that lines share once they are paired, or 0 */
    TRAIT_SHOWN_LINE, /* Row.place.line */
    TRAIT_COUNT
} Trait;

/* Sets of traits. */
enum {
    KIND = 1 << TRAIT_KIND,
    IN_FILE = 1 << TRAIT_FILE,
    BASE_NAME = 1 << TRAIT_BASE_NAME,
    FUNCTION = 1 << TRAIT_FUNCTION,
    CALLEE = 1 << TRAIT_CALLEE,
    LINE = 1 << TRAIT_LINE,
    SHOWN_LINE = 1 << TRAIT_SHOWN_LINE,
    NAMES = FUNCTION | CALLEE
};

enum { EARLIER = 1, LATER = 2, BOTH = EARLIER | LATER };
enum { NO_TEXT }; /* the number of the empty text */

/* A row, or a line of a function with the sum of its rows' figures. */
typedef struct {
    Point point; /* first, so that a point's partner is an entry too */
    const Row *row;
    size_t traits[TRAIT_COUNT];
    uint64_t line;
    size_t group;
    unsigned side;
    bool has_detail;  /* its key has more than a place */
    bool is_settled;  /* its line has a partner */
    unsigned one_run; /* those of FUNCTION and CALLEE whose name the other run lacks */
} Entry;

typedef LIST(Entry) Entries;

typedef struct {
    Entries rows; /* the earlier run's first */
    Names texts;
    size_t lines_numbered;
} Pairing;

/* One attempt to pair entries that have no partner yet. */
typedef struct {
    unsigned same;      /* the traits in which partners agree */
    bool by_position;   /* and else by their figures */
    unsigned unsettled; /* the side on which a row must not be in a function that has a partner */
    unsigned renamed;   /* the names that may differ, and must be in one run only */
} Pass;

bool rows_can_move(const TableSpec *spec)
{
    static const char *const fields[] = {"{function}", "{file}", "{line}", "{callee}", "{offset}"};
    for (size_t i = 0; spec->key && i < COUNT_OF(fields); i++) {
        if (strstr(spec->key, fields[i]))
            return true;
    }
    return false;
}

static Entry entry_of(Pairing *pairing, const Row *row, unsigned side, Buffer *kind)
{
    double figure = fabs(cell_number(row->cells));
    Entry entry = {.point.figure = isnan(figure) ? 0 : figure, .row = row, .side = side};
    uint64_t offset = 0;
    buffer_truncate(kind, 0);
    buffer_add_string(kind, row->table->id);
    buffer_add_string(kind, row->fields ? "" : row->key);
    for (size_t i = 0; row->fields && i < row->field_count; i++) {
        Text name = row->fields[i].name;
        Text value = row->fields[i].value;
        if (text_is(name, "file")) {
            entry.traits[TRAIT_FILE] = names_intern(&pairing->texts, value);
            entry.traits[TRAIT_BASE_NAME] = names_intern(&pairing->texts, file_base_name(value));
        } else if (text_is(name, "function") || text_is(name, "callee")) {
            entry.traits[text_is(name, "callee") ? TRAIT_CALLEE : TRAIT_FUNCTION] =
                names_intern(&pairing->texts, value);
        } else if (text_is(name, "line") || text_is(name, "offset")) {
            text_to_number(value, text_is(name, "line") ? &entry.line : &offset);
        } else if (value.size) {
            buffer_add_string(kind, "\t");
            buffer_add(kind, value);
            entry.has_detail = true;
        }
    }
    entry.traits[TRAIT_KIND] = names_intern(&pairing->texts, buffer_text(kind));
    entry.has_detail |= entry.traits[TRAIT_CALLEE] != NO_TEXT;
    entry.traits[TRAIT_SHOWN_LINE] = row->place.line;
    entry.point.position = (double)offset;
    return entry;
}

/* ---- Passes ---- */

static bool takes_part(const Entry *entry, const Pass *pass)
{
    if (entry->point.partner)
        return false;
    if (!pass->renamed)
        return !(pass->unsettled & entry->side) || !entry->is_settled ||
               !entry->traits[TRAIT_FUNCTION];
    if (pass->renamed & ~entry->one_run)
        return false;
    /* A function on an unchanged line can only have become the one that is on that line now. */
    if (entry->is_settled && (pass->renamed & FUNCTION))
        return pass->same & LINE;
    if (pass->same & SHOWN_LINE)
        return entry->traits[TRAIT_SHOWN_LINE];
    return !(pass->same & LINE) &&
           (entry->has_detail || entry->point.figure >= LEAST_TELLING_FIGURE);
}

static int compare_groups(const Entry *a, const Entry *b)
{
    return a->group != b->group ? ORDER_OF(a->group, b->group) : ORDER_OF(a->side, b->side);
}

static int compare_positions(const void *left, const void *right)
{
    const Entry *a = *(Entry *const *)left;
    const Entry *b = *(Entry *const *)right;
    int order = compare_groups(a, b);
    order = order ? order : ORDER_OF(a->point.position, b->point.position);
    return order ? order : ORDER_OF(a, b);
}

static int compare_figures(const void *left, const void *right)
{
    const Entry *a = *(Entry *const *)left;
    const Entry *b = *(Entry *const *)right;
    int order = compare_groups(a, b);
    order = order ? order : ORDER_OF(a->point.figure, b->point.figure);
    order = order ? order : ORDER_OF(a->traits[TRAIT_SHOWN_LINE], b->traits[TRAIT_SHOWN_LINE]);
    order = order ? order : ORDER_OF(a->point.position, b->point.position);
    return order ? order : strcmp(a->row->key, b->row->key);
}

static double tolerance_of(const Pass *pass, const Entry *later)
{
    if (!pass->renamed || (pass->same & (LINE | SHOWN_LINE)))
        return 1;
    return later->row->table->unlisted.is_cut ? RENAME_TOLERANCE_IN_CUT_LIST : RENAME_TOLERANCE;
}

static void run_pass(Entries *entries, Pass pass)
{
    LIST(Point *) points = {0};
    Names groups = {0};
    for (size_t i = 0; i < entries->count; i++) {
        Entry *entry = &entries->items[i];
        if (!takes_part(entry, &pass))
            continue;
        size_t traits[TRAIT_COUNT];
        for (size_t at = 0; at < TRAIT_COUNT; at++)
            traits[at] = pass.same >> at & 1 ? entry->traits[at] : 0;
        entry->group = names_intern(&groups, BYTES_OF(traits));
        *LIST_APPEND(points) = &entry->point;
    }
    LIST_SORT(points, pass.by_position ? compare_positions : compare_figures);
    for (size_t at = 0; at < points.count;) {
        size_t group = ((Entry *)points.items[at])->group;
        Sequence earlier = {points.items + at, 0};
        size_t count = 0;
        for (; at < points.count && ((Entry *)points.items[at])->group == group; at++, count++)
            earlier.count += ((Entry *)points.items[at])->side == EARLIER;
        Sequence later = {earlier.items + earlier.count, count - earlier.count};
        if (pass.by_position)
            sequences_pair_by_position(earlier, later);
        else if (earlier.count && later.count)
            sequences_pair_by_figure(earlier, later, tolerance_of(&pass, (Entry *)later.items[0]));
    }
    free(points.items);
    names_release(&groups);
}

/* ---- Files ---- */

/* The file's name with so many of its folders. */
static Text end_of(Text path, size_t folders)
{
    const char *start = file_base_name(path).at;
    for (; folders && start > path.at; folders--)
        start = file_base_name(text_between(path.at, start - 1)).at;
    return text_between(start, text_end(path));
}

/* NULL unless the run kept that file's hashes. */
static const SourceFile *source_of(const Entry *entry, const Places *const *sources)
{
    const Places *places = sources[entry->side == LATER];
    const char *name = places ? entry->row->place.file : NULL;
    size_t file = name ? names_find(&places->file_names, text_of(name)) : NAME_ABSENT;
    return file != NAME_ABSENT && places->files.items[file].line_count ? &places->files.items[file]
                                                                       : NULL;
}

static bool is_mostly_same(const SourceFile *base, const SourceFile *head)
{
    LineDiff diff = line_diff(base, head);
    size_t code = 0;
    size_t kept = 0;
    for (uint32_t line = 1; line <= base->line_count; line++) {
        code += base->line_hashes[line - 1] != 0;
        kept += base->line_hashes[line - 1] && line_diff_partner(&diff, 0, line);
    }
    line_diff_release(&diff);
    return 2 * kept > code;
}

/* A file was renamed if a new one has a function of its own, and most of its lines. */
static void pair_renamed_files(Pairing *pairing, const Places *const *sources, unsigned *sides,
                               size_t *becomes)
{
    Map gone = {0}; /* by a function's name, a row of a file that has no partner */
    Names tried = {0};
    for (const Entry *row = pairing->rows.items; row < LIST_END(pairing->rows); row++) {
        size_t file = row->traits[TRAIT_FILE];
        if (sides[file] != row->side || !source_of(row, sources))
            continue;
        const Entry **old = map_get(&gone, BYTES_OF(row->traits[TRAIT_FUNCTION]), sizeof(Entry *));
        *old = row->side == EARLIER ? row : *old;
        const size_t files[] = {*old ? (*old)->traits[TRAIT_FILE] : file, file};
        if (row->side == EARLIER || sides[files[0]] != EARLIER ||
            names_has(&tried, BYTES_OF(files)))
            continue;
        names_intern(&tried, BYTES_OF(files));
        if (*old && is_mostly_same(source_of(*old, sources), source_of(row, sources))) {
            becomes[files[0]] = file;
            sides[files[0]] = sides[file] = BOTH;
        }
    }
    names_release(&tried);
    map_release(&gone);
}

/* A file that the later run lacks becomes the new one whose path ends most like its own, as in
 * another checkout. */
static void pair_files(Pairing *pairing, const Places *const *sources)
{
    enum { MOST_FOLDERS = 4 };
    size_t count = pairing->texts.keys.count;
    unsigned *sides = memory_new(count, sizeof *sides);
    size_t *becomes = memory_new(count, sizeof *becomes);
    for (size_t i = 0; i < pairing->rows.count; i++)
        sides[pairing->rows.items[i].traits[TRAIT_FILE]] |= pairing->rows.items[i].side;
    for (size_t folders = MOST_FOLDERS + 1; folders-- > 0;) {
        Map gone = {0};
        for (unsigned side = EARLIER; side <= LATER; side++) {
            for (size_t file = NO_TEXT + 1; file < count; file++) {
                if (sides[file] != side)
                    continue;
                size_t *old =
                    map_get(&gone, end_of(pairing->texts.keys.items[file], folders), sizeof *old);
                if (side == EARLIER) {
                    *old = file;
                } else if (sides[*old] == EARLIER && *old != NO_TEXT) {
                    becomes[*old] = file;
                    sides[*old] = sides[file] = BOTH;
                }
            }
        }
        map_release(&gone);
    }
    pair_renamed_files(pairing, sources, sides, becomes);
    for (size_t i = 0; i < pairing->rows.count; i++) {
        size_t *file = &pairing->rows.items[i].traits[TRAIT_FILE];
        *file = becomes[*file] ? becomes[*file] : *file;
    }
    free(sides);
    free(becomes);
}

/* ---- Lines ---- */

typedef struct {
    const SourceFile *sides[2];
    LineDiff diff;
    size_t first_number; /* the TRAIT_LINE of the later version's line 0 */
} Versions;

/* Where both runs kept the hashes of a file, a line that no edit touched needs no guess. */
static void settle_unchanged_lines(Pairing *pairing, const Places *const *sources)
{
    Map files = {0};
    for (size_t i = 0; i < pairing->rows.count; i++) {
        const Entry *row = &pairing->rows.items[i];
        Versions *versions = map_get(&files, BYTES_OF(row->traits[TRAIT_FILE]), sizeof *versions);
        if (row->line && source_of(row, sources))
            versions->sides[row->side == LATER] = source_of(row, sources);
    }
    for (size_t i = 0; i < pairing->rows.count; i++) {
        Entry *row = &pairing->rows.items[i];
        Versions *versions = map_get(&files, BYTES_OF(row->traits[TRAIT_FILE]), sizeof *versions);
        if (!versions->sides[0] || !versions->sides[1] || !row->line || row->line > UINT32_MAX)
            continue;
        if (!versions->first_number) {
            versions->diff = line_diff(versions->sides[0], versions->sides[1]);
            versions->first_number = pairing->lines_numbered + 1;
            pairing->lines_numbered += versions->sides[1]->line_count + 1UL;
        }
        uint32_t partner =
            line_diff_partner(&versions->diff, row->side == LATER, (uint32_t)row->line);
        row->is_settled = partner;
        if (partner)
            row->traits[TRAIT_LINE] =
                versions->first_number + (row->side == LATER ? row->line : partner);
    }
    for (size_t i = 0; i < files.values.count; i++)
        line_diff_release(&((Versions *)files.values.items[i])->diff);
    map_release(&files);
}

/* Nameless functions differ only by their lines, so this is also what pairs those. */
static void pair_lines(Pairing *pairing)
{
    Entries lines = {0};
    Names numbers = {0};
    size_t first_number = pairing->lines_numbered + 1;
    for (size_t i = 0; i < pairing->rows.count; i++) {
        Entry *row = &pairing->rows.items[i];
        if (!row->line || row->is_settled || row->point.partner)
            continue;
        uint64_t place[] = {row->side, row->traits[TRAIT_FILE], row->traits[TRAIT_FUNCTION],
                            row->line};
        size_t number = names_intern(&numbers, BYTES_OF(place));
        if (number >= lines.count) {
            *LIST_APPEND(lines) = *row;
            lines.items[number].point = (Point){.position = (double)row->line};
        }
        lines.items[number].point.figure += row->point.figure;
        row->traits[TRAIT_LINE] = first_number + number;
    }
    run_pass(&lines, (Pass){IN_FILE | FUNCTION, .by_position = true});
    for (size_t i = 0; lines.items && i < pairing->rows.count; i++) {
        Entry *row = &pairing->rows.items[i];
        if (row->traits[TRAIT_LINE] < first_number)
            continue;
        const Entry *partner =
            (Entry *)lines.items[row->traits[TRAIT_LINE] - first_number].point.partner;
        row->is_settled = partner;
        if (partner && row->side == EARLIER)
            row->traits[TRAIT_LINE] = first_number + (size_t)(partner - lines.items);
    }
    pairing->lines_numbered += lines.count;
    free(lines.items);
    names_release(&numbers);
}

static void pair_by_names(Pairing *pairing)
{
    static const Pass passes[] = {{KIND | NAMES | IN_FILE | LINE, .by_position = true},
                                  {KIND | NAMES | IN_FILE | LINE, .by_position = false},
                                  {KIND | NAMES | IN_FILE, .unsettled = EARLIER},
                                  {KIND | NAMES | IN_FILE, .unsettled = LATER},
                                  {KIND | NAMES | BASE_NAME, .unsettled = BOTH}};
    pair_lines(pairing);
    for (size_t i = 0; i < COUNT_OF(passes); i++)
        run_pass(&pairing->rows, passes[i]);
}

/* ---- Names ---- */

static void stabilize_names(Pairing *pairing, void (*add_stable_name)(Buffer *, Text))
{
    Buffer name = {0};
    for (size_t i = 0; i < pairing->rows.count; i++) {
        for (Trait trait = TRAIT_FUNCTION; trait <= TRAIT_CALLEE; trait++) {
            size_t *number = &pairing->rows.items[i].traits[trait];
            buffer_truncate(&name, 0);
            add_stable_name(&name, pairing->texts.keys.items[*number]);
            *number = names_intern(&pairing->texts, buffer_text(&name));
        }
    }
    buffer_release(&name);
}

/* What is known of a function's name in one file or, as a callee has no file, in any. */
typedef struct {
    unsigned sides;
    size_t becomes; /* NO_TEXT unless it was renamed */
} NameUse;

static NameUse *use_of(Map *uses, const Entry *entry, Trait trait, bool in_any_file)
{
    size_t key[] = {in_any_file || trait == TRAIT_CALLEE ? SIZE_MAX : entry->traits[TRAIT_FILE],
                    entry->traits[trait]};
    return map_get(uses, BYTES_OF(key), sizeof(NameUse));
}

/* Takes a pair of rows as the proof of a rename, unless one of the names has a partner already. */
static bool note_rename(Map *uses, const Entry *earlier, const Entry *later, Trait trait)
{
    NameUse *old = use_of(uses, earlier, trait, false);
    NameUse *new = use_of(uses, later, trait, false);
    if (old->sides != EARLIER || new->sides != LATER)
        return false;
    old->sides = new->sides = BOTH;
    old->becomes = later->traits[trait];
    NameUse *as_callee = use_of(uses, earlier, trait, true);
    if (as_callee->sides == EARLIER)
        *as_callee = *old;
    return true;
}

/* Gives the earlier run's rows the new names that a pass finds. Returns whether there were any. */
static bool find_renames(Pairing *pairing, Map *uses, Pass pass)
{
    Entries trial = {0};
    for (size_t i = 0; i < pairing->rows.count; i++) {
        Entry *row = &pairing->rows.items[i];
        row->one_run = 0;
        for (Trait trait = TRAIT_FUNCTION; !row->point.partner && trait <= TRAIT_CALLEE; trait++) {
            if (row->traits[trait] && use_of(uses, row, trait, false)->sides != BOTH)
                row->one_run |= 1U << trait;
        }
        if (row->one_run)
            *LIST_APPEND(trial) = *row;
    }
    run_pass(&trial, pass);
    bool found = false;
    for (size_t i = 0; i < trial.count; i++) {
        const Entry *partner = (Entry *)trial.items[i].point.partner;
        for (Trait trait = TRAIT_FUNCTION; partner && trait <= TRAIT_CALLEE; trait++) {
            if (pass.renamed >> trait & 1)
                found |= note_rename(uses, &trial.items[i], partner, trait);
        }
    }
    for (size_t i = 0; found && i < pairing->rows.count; i++) {
        Entry *row = &pairing->rows.items[i];
        for (Trait trait = TRAIT_FUNCTION; row->one_run && trait <= TRAIT_CALLEE; trait++) {
            size_t becomes = use_of(uses, row, trait, false)->becomes;
            row->traits[trait] = becomes ? becomes : row->traits[trait];
        }
    }
    free(trial.items);
    return found;
}

/* A function was renamed if each name is in one run only, and they share a line or a figure. */
static void pair_renamed(Pairing *pairing)
{
    static const Pass passes[] = {{KIND | IN_FILE | CALLEE | LINE, .renamed = FUNCTION},
                                  {KIND | IN_FILE | CALLEE | SHOWN_LINE, .renamed = FUNCTION},
                                  {KIND | IN_FILE | CALLEE, .renamed = FUNCTION},
                                  {KIND | IN_FILE | FUNCTION, .renamed = CALLEE},
                                  {KIND | IN_FILE | FUNCTION | SHOWN_LINE, .renamed = CALLEE},
                                  {KIND | IN_FILE, .renamed = NAMES}};
    Map uses = {0};
    for (size_t i = 0; i < pairing->rows.count; i++) {
        const Entry *row = &pairing->rows.items[i];
        use_of(&uses, row, TRAIT_FUNCTION, false)->sides |= row->side;
        use_of(&uses, row, TRAIT_FUNCTION, true)->sides |= row->side;
        use_of(&uses, row, TRAIT_CALLEE, true)->sides |= row->side;
    }
    for (size_t i = 0; i < COUNT_OF(passes); i++) {
        if (find_renames(pairing, &uses, passes[i]))
            pair_by_names(pairing);
    }
    map_release(&uses);
}

/* ---- The whole ---- */

static bool has_leftovers(const Pairing *pairing)
{
    unsigned sides = 0;
    for (size_t i = 0; i < pairing->rows.count; i++)
        sides |= pairing->rows.items[i].point.partner ? 0 : pairing->rows.items[i].side;
    return sides == BOTH;
}

static void pair_entries(Pairing *pairing, const Schema *schema, PairingHints hints)
{
    pair_files(pairing, hints.sources);
    if (hints.sources[0] && hints.sources[1])
        settle_unchanged_lines(pairing, hints.sources);
    pair_by_names(pairing);
    if (schema->add_stable_name && has_leftovers(pairing)) {
        stabilize_names(pairing, schema->add_stable_name);
        pair_by_names(pairing);
    }
    if (hints.finds_renames && has_leftovers(pairing))
        pair_renamed(pairing);
}

size_t *pair_rows(const RowList *earlier, const RowList *later, PairingHints hints)
{
    Pairing pairing = {0};
    Buffer scratch = {0};
    names_intern(&pairing.texts, text_of(""));
    for (size_t i = 0; later->count && i < earlier->count; i++)
        *LIST_APPEND(pairing.rows) = entry_of(&pairing, earlier->items[i], EARLIER, &scratch);
    for (size_t i = 0; earlier->count && i < later->count; i++)
        *LIST_APPEND(pairing.rows) = entry_of(&pairing, later->items[i], LATER, &scratch);
    if (pairing.rows.count)
        pair_entries(&pairing, later->items[0]->table->section->schema, hints);

    size_t *partners = memory_new(later->count, sizeof *partners);
    const Entry *entries = pairing.rows.items;
    for (size_t i = 0; i < later->count; i++) {
        const Entry *partner = entries ? (Entry *)entries[earlier->count + i].point.partner : NULL;
        partners[i] = partner ? (size_t)(partner - entries) : NAME_ABSENT;
    }
    free(pairing.rows.items);
    names_release(&pairing.texts);
    buffer_release(&scratch);
    return partners;
}

Row *table_new_row(Table *table, const char *key)
{
    size_t known = table->rows.count;
    Row *row = table_row(table, text_of(key));
    for (size_t copy = 2; table->rows.count == known; copy++)
        row =
            table_row(table, text_of(arena_format(&table->section->arena, "%s (%zu)", key, copy)));
    return row;
}
