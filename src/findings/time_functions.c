/* Pairs the functions of two profiles as the table of functions does, and tells from the hashes of
 * their lines which of them changed. */
#include "time_steps.h"
#include "vmstats/profile/time.h"

/* A shorter function could be found elsewhere by chance. */
enum { LEAST_LINES_TO_FIND = 3 };

/* Changes within so many lines are told as one, by the first. */
enum { LINES_OF_ONE_EDIT = 20 };

typedef struct {
    const Places *places;
    FileId *others;    /* for each file: the other side's, or NO_FILE */
    Buffer new_code;   /* the hashes of the files that the other side does not have as they are */
    FunctionId *outer; /* for each function: the one that it stands in, or NO_FUNCTION */
} Side;

typedef struct {
    Section *section;
    Side sides[SIDE_COUNT];
    PairedFunctions result;
    FunctionId *members[SIDE_COUNT]; /* for each paired function: the side's, or NO_FUNCTION */
} Pairer;

/* ---- Files ---- */

static bool is_same_text(const SourceFile *a, const SourceFile *b)
{
    return a->line_count == b->line_count &&
           memcmp(a->line_hashes, b->line_hashes, a->line_count * sizeof *a->line_hashes) == 0;
}

static void match_files(Side *side, const Places *other)
{
    Map by_name = {0};
    Buffer name = {0};
    for (FileId i = 0; i < other->files.count; i++) {
        buffer_truncate(&name, 0);
        file_portable_name_add(&name, text_of(other->files.items[i].name));
        if (other->files.items[i].line_count)
            *(FileId *)map_get(&by_name, buffer_text(&name), sizeof(FileId)) = i;
    }
    side->others = memory_new(side->places->files.count, sizeof *side->others);
    for (FileId i = 0; i < side->places->files.count; i++) {
        const SourceFile *file = &side->places->files.items[i];
        buffer_truncate(&name, 0);
        file_portable_name_add(&name, text_of(file->name));
        size_t exact = names_find(&other->file_names, text_of(file->name));
        const FileId *alike = map_find(&by_name, buffer_text(&name));
        side->others[i] = exact != NAME_ABSENT && other->files.items[exact].line_count
                              ? (FileId)exact
                          : alike ? *alike
                                  : NO_FILE;
        if (side->others[i] != NO_FILE && is_same_text(file, &other->files.items[side->others[i]]))
            continue;
        fingerprint_add_lines(&side->new_code, file, 1, file->line_count);
    }
    buffer_release(&name);
    map_release(&by_name);
}

/* A function that both sides have may have moved to another file. */
static const LineDiff *diff_of(Pairer *pairer, size_t side, FunctionId function)
{
    FileId files[SIDE_COUNT];
    files[side] = pairer->sides[side].places->functions.items[function].file;
    if (files[side] == NO_FILE)
        return NULL;
    FunctionId partner = pairer->members[!side][pairer->result.sides[side][function].paired];
    files[!side] = partner == NO_FUNCTION
                       ? pairer->sides[side].others[files[side]]
                       : pairer->sides[!side].places->functions.items[partner].file;
    if (files[!side] == NO_FILE)
        return NULL;
    const SourceFile *base = &pairer->sides[BASE].places->files.items[files[BASE]];
    const SourceFile *head = &pairer->sides[HEAD].places->files.items[files[HEAD]];
    if (base->line_count == 0 || head->line_count == 0)
        return NULL;
    LineDiff *diff = map_get(&pairer->result.diffs, BYTES_OF(files), sizeof *diff);
    if (diff->counts[BASE] == 0)
        *diff = line_diff(base, head);
    return diff;
}

/* ---- Functions inside functions ---- */

/* As in (anonymous), <lambda>, f.<locals>.<genexpr> and "block in f". */
static bool is_nameless(const Function *function)
{
    Text name = text_of(function->name);
    return text_is(name, NAMELESS_FUNCTION) || text_starts(name, "block ") ||
           text_find(name, "lambda$") ||
           (text_ends(name, ">") && !text_ends(name, "init>") &&
            (text_starts(name, "<") || text_find(name, ".<")));
}

static bool is_top_level(const Function *function)
{
    return glob_matches_any("<module>|<main>|<top *|<class:*|<module:*|(main chunk)|main chunk",
                            function->name) ||
           (is_nameless(function) && function->first_line <= 1);
}

static int compare_extents(const void *left, const void *right)
{
    const Function *a = *(const Function *const *)left;
    const Function *b = *(const Function *const *)right;
    int order = ORDER_OF(a->file, b->file);
    order = order ? order : ORDER_OF(a->first_line, b->first_line);
    order = order ? order : ORDER_OF(b->last_line, a->last_line);
    order = order ? order : ORDER_OF(is_nameless(a), is_nameless(b));
    return order ? order : strcmp(a->name, b->name);
}

static void find_outer_functions(Side *side)
{
    const Function *functions = side->places->functions.items;
    LIST(const Function *) sorted = {0};
    side->outer = memory_new(side->places->functions.count, sizeof *side->outer);
    for (FunctionId i = 0; i < side->places->functions.count; i++) {
        side->outer[i] = NO_FUNCTION;
        if (functions[i].first_line && functions[i].last_line && !is_top_level(&functions[i]))
            *LIST_APPEND(sorted) = &functions[i];
    }
    LIST_SORT(sorted, compare_extents);
    FunctionId open = NO_FUNCTION;
    for (size_t i = 0; i < sorted.count; i++) {
        const Function *function = sorted.items[i];
        while (open != NO_FUNCTION &&
               (functions[open].file != function->file ||
                functions[open].last_line < function->last_line ||
                (functions[open].first_line == function->first_line && !is_nameless(function))))
            open = side->outer[open];
        side->outer[function - functions] = open;
        open = (FunctionId)(function - functions);
    }
    free(sorted.items);
}

/* The named function around a nameless one, or else the function itself. */
static FunctionId owner_of(const Side *side, FunctionId function)
{
    FunctionId owner = function;
    while (owner != NO_FUNCTION && is_nameless(&side->places->functions.items[owner]))
        owner = side->outer[owner];
    return owner == NO_FUNCTION ? function : owner;
}

/* ---- What changed ---- */

static bool stands_elsewhere(const Pairer *pairer, size_t side, FunctionId id)
{
    const Places *places = pairer->sides[side].places;
    const Function *function = &places->functions.items[id];
    const Buffer *elsewhere = &pairer->sides[!side].new_code;
    Buffer body = {0};
    fingerprint_add_lines(&body, places_file_of(places, id), function->first_line,
                          function->last_line);
    bool is_found = body.size >= LEAST_LINES_TO_FIND * sizeof(uint16_t) && elsewhere->size &&
                    memmem(elsewhere->bytes, elsewhere->size, body.bytes, body.size);
    buffer_release(&body);
    return is_found;
}

static uint32_t first_edit_of(const LineDiff *diff, uint32_t first, uint32_t last)
{
    for (uint32_t line = first; line <= last && line <= diff->counts[HEAD]; line++) {
        if (line_diff_count_changes(diff, HEAD, line, line))
            return line;
    }
    return 0;
}

static int compare_files(const void *a, const void *b)
{
    return strcmp(((const Location *)a)->file, ((const Location *)b)->file);
}

static Edits find_edits(const Pairer *pairer)
{
    Edits edits = {0};
    const Side *head = &pairer->sides[HEAD];
    for (FileId i = 0; i < head->places->files.count; i++) {
        const SourceFile *file = &head->places->files.items[i];
        if (head->others[i] == NO_FILE || file->line_count == 0 ||
            file_origin(text_of(file->name)) == ORIGIN_RUNTIME)
            continue;
        const SourceFile *old = &pairer->sides[BASE].places->files.items[head->others[i]];
        if (is_same_text(file, old) || edits.count++ >= MOST_EDITS_NAMED)
            continue;
        LineDiff diff = line_diff(old, file);
        uint32_t first = first_edit_of(&diff, 1, file->line_count);
        bool has_others =
            line_diff_count_changes(&diff, HEAD, first + LINES_OF_ONE_EDIT, file->line_count) > 0;
        edits.places[edits.count - 1] =
            (Location){.file = arena_copy_string(&pairer->section->arena, file->name),
                       .line = has_others ? 0 : first};
        line_diff_release(&diff);
    }
    if (edits.count <= MOST_EDITS_NAMED)
        list_sort(edits.places, edits.count, sizeof *edits.places, compare_files);
    return edits;
}

/* A change inside a named inner function is that function's alone. */
static void mark_changes(Pairer *pairer, size_t side)
{
    const Side *own = &pairer->sides[side];
    const Function *functions = own->places->functions.items;
    SideFunction *marks = pairer->result.sides[side];
    int64_t *changes = memory_new(own->places->functions.count, sizeof *changes);
    for (FunctionId i = 0; i < own->places->functions.count; i++) {
        marks[i].diff = diff_of(pairer, side, i);
        marks[i].is_top_level =
            is_top_level(&functions[i]) || !functions[i].first_line || !functions[i].last_line;
        if (!marks[i].diff || marks[i].is_top_level)
            continue;
        uint32_t count = line_diff_count_changes(marks[i].diff, side, functions[i].first_line,
                                                 functions[i].last_line);
        changes[i] += count;
        if (own->outer[i] != NO_FUNCTION && owner_of(own, i) == i)
            changes[owner_of(own, own->outer[i])] -= count;
    }
    for (FunctionId i = 0; i < own->places->functions.count; i++) {
        if (!marks[i].diff || marks[i].is_top_level)
            continue;
        TreeFunction *paired = &pairer->result.paired.items[marks[i].paired];
        if (changes[i] > 0 && !stands_elsewhere(pairer, side, i)) {
            paired->source = SOURCE_CHANGED;
            if (side == HEAD)
                paired->first_edit =
                    first_edit_of(marks[i].diff, functions[i].first_line, functions[i].last_line);
        } else if (paired->source == SOURCE_UNKNOWN) {
            paired->source = SOURCE_SAME;
        }
    }
    free(changes);
}

/* ---- Pairing ---- */

static void describe(Pairer *pairer, TreeFunction *paired, const Places *places, FunctionId id)
{
    const Function *function = &places->functions.items[id];
    const SourceFile *file = places_file_of(places, id);
    paired->place = location_copy(&(Location){.function = function->name,
                                              .file = file ? file->name : NULL,
                                              .line = function->first_line},
                                  &pairer->section->arena);
    paired->last_line = function->last_line;
    paired->origin = file ? file_origin(text_of(file->name)) : ORIGIN_RUNTIME;
}

/* The head comes first and in a fixed order, so that the numbers depend on no thread's speed. */
static void add_side(Pairer *pairer, size_t side, Map *by_row)
{
    const Places *places = pairer->sides[side].places;
    size_t count = places->functions.count;
    const Row **rows = time_function_rows(pairer->section, places, side == BASE);
    FunctionId *by_rank = places_sorted_functions(places);
    pairer->result.sides[side] = memory_new(count, sizeof(SideFunction));
    for (size_t rank = 0; rank < count; rank++) {
        FunctionId id = by_rank[rank];
        uint32_t unpaired = 0;
        uint32_t *number =
            rows[id] ? map_get(by_row, BYTES_OF(rows[id]), sizeof *number) : &unpaired;
        if (*number == 0) {
            TreeFunction *paired = LIST_APPEND(pairer->result.paired);
            paired->row = rows[id];
            describe(pairer, paired, places, id);
            *number = (uint32_t)pairer->result.paired.count;
            pairer->members[BASE][*number - 1] = pairer->members[HEAD][*number - 1] = NO_FUNCTION;
            *LIST_APPEND(pairer->result.owners) = *number - 1;
        }
        pairer->result.sides[side][id].paired = *number - 1;
        pairer->members[side][*number - 1] = id;
    }
    free(by_rank);
    free(rows);
}

static void set_owners(Pairer *pairer, size_t side)
{
    const SideFunction *functions = pairer->result.sides[side];
    for (FunctionId i = 0; i < pairer->sides[side].places->functions.count; i++) {
        FunctionId owner = owner_of(&pairer->sides[side], i);
        if (owner != i)
            pairer->result.owners.items[functions[i].paired] = functions[owner].paired;
    }
}

PairedFunctions functions_pair(Section *section, const Places *const sources[SIDE_COUNT])
{
    Pairer pairer = {.section = section,
                     .sides = {{.places = sources[BASE]}, {.places = sources[HEAD]}}};
    size_t first = sources[BASE] ? BASE : HEAD;
    size_t most = sources[HEAD]->functions.count + sources[first]->functions.count;
    for (size_t side = 0; side < SIDE_COUNT; side++)
        pairer.members[side] = memory_new(most, sizeof(FunctionId));
    Map by_row = {0};
    for (size_t side = SIDE_COUNT; side-- > first;)
        add_side(&pairer, side, &by_row);
    map_release(&by_row);
    for (size_t side = first; side < SIDE_COUNT; side++) {
        find_outer_functions(&pairer.sides[side]);
        set_owners(&pairer, side);
        if (sources[BASE])
            match_files(&pairer.sides[side], sources[!side]);
    }
    for (size_t side = 0; side < SIDE_COUNT && sources[BASE]; side++)
        mark_changes(&pairer, side);
    if (sources[BASE])
        pairer.result.edits = find_edits(&pairer);
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        free(pairer.members[side]);
        free(pairer.sides[side].others);
        free(pairer.sides[side].outer);
        buffer_release(&pairer.sides[side].new_code);
    }
    return pairer.result;
}

void paired_functions_release(PairedFunctions *functions)
{
    for (size_t i = 0; i < functions->diffs.values.count; i++)
        line_diff_release(functions->diffs.values.items[i]);
    map_release(&functions->diffs);
    for (size_t side = 0; side < SIDE_COUNT; side++)
        free(functions->sides[side]);
    free(functions->paired.items);
    free(functions->owners.items);
}
