/* From a checked description to a schema. */
#include "description.h"
#include "words.h"

/* Returns a copy of the member, or else the fallback. */
static const char *string_or(Description *self, const json_t *object, const char *member,
                             const char *fallback)
{
    const char *string = json_string_value(json_object_get(object, member));
    return string ? arena_copy(&self->arena, text_of(string)) : fallback;
}

/* The position of the member's value among the choices, or NAME_ABSENT if there is no member. */
static size_t choice_of(const json_t *object, const char *member, const char *choices)
{
    const char *word = json_string_value(json_object_get(object, member));
    size_t choice = 0;
    for (Text rest = text_of(choices); word && !text_is(text_take_field(&rest, '|'), word);)
        choice++;
    return word ? choice : NAME_ABSENT;
}

static Better better_of(const json_t *object)
{
    size_t choice = choice_of(object, "better", BETTER_WORDS);
    return choice == NAME_ABSENT ? BETTER_NEITHER : (Better)choice;
}

/* Returns NULL if the array is absent or empty. */
static const char *patterns_of(Description *self, const json_t *array)
{
    Buffer patterns = {0};
    for (size_t i = 0; i < json_array_size(array); i++) {
        buffer_add_string(&patterns, i ? "|" : "");
        add_as_pattern(&patterns, text_of(json_string_value(json_array_get(array, i))));
    }
    return patterns.size ? buffer_move_to(&patterns, &self->arena) : NULL;
}

/* ---- The overview ---- */

static bool is_subset(const json_t *part, const json_t *whole)
{
    size_t found = 0;
    for (size_t i = 0; i < json_array_size(part); i++) {
        size_t at = 0;
        while (at < json_array_size(whole) &&
               !json_equal(json_array_get(part, i), json_array_get(whole, at)))
            at++;
        found += at < json_array_size(whole);
    }
    return found == json_array_size(part);
}

static Unit unit_of(const json_t *figure)
{
    static const Unit units[] = {UNIT_COUNT, UNIT_BYTES, UNIT_MICROSECONDS, UNIT_RATE, UNIT_RATIO};
    size_t choice = choice_of(figure, "unit", UNIT_WORDS);
    const json_t *over = json_object_get(figure, "over");
    if (choice != NAME_ABSENT)
        return units[choice];
    if (!over)
        return UNIT_COUNT;
    return is_subset(json_object_get(figure, "sum"), over) ? UNIT_RATE : UNIT_RATIO;
}

static const Metric *metrics_of(Description *self, const json_t *figures)
{
    Metric *metrics = arena_new(&self->arena, json_array_size(figures) + 3, sizeof *metrics);
    Metric *next = metrics;
    *next++ = (Metric){.key = "dumps", .title = "Dumps added up"};
    for (size_t i = 0; i < json_array_size(figures); i++) {
        const json_t *figure = json_array_get(figures, i);
        const char *id = string_or(self, figure, "id", NULL);
        *next++ = (Metric){.key = id,
                           .title = string_or(self, figure, "title", id),
                           .unit = unit_of(figure),
                           .better = better_of(figure),
                           .prominence = METRIC_HEADLINE,
                           .value.counters = patterns_of(self, json_object_get(figure, "sum")),
                           .over.counters = patterns_of(self, json_object_get(figure, "over"))};
    }
    *next = (Metric){.key = "counters", .title = "Different counters"};
    return metrics;
}

/* ---- Tables ---- */

/* Returns NULL for no text. */
static const char *with_fields(Description *self, Text text)
{
    Buffer result = {0};
    add_with_fields(&result, text);
    return result.size ? buffer_move_to(&result, &self->arena) : NULL;
}

static const char *with_words_as(Description *self, Text text, const char *replacement)
{
    Text words = words_span(text);
    return arena_format(&self->arena, "%.*s%s%.*s", TEXT_ARGS(text_between(text.at, words.at)),
                        words.size ? replacement : "",
                        TEXT_ARGS(text_between(text_end(words), text_end(text))));
}

/* Returns the template of a prefix of constants, or NULL, and notes its fixed start. */
static const char *prefix_of(Description *self, const json_t *table, const char *member)
{
    Text prefix = text_of(string_or(self, table, member, ""));
    const char *start = arena_copy(&self->arena, text_between(prefix.at, word_next(prefix).at));
    bool is_new = prefix.size > 0;
    for (size_t i = 0; i < self->prefixes.count; i++)
        is_new &= strcmp(self->prefixes.items[i], start) != 0;
    if (is_new)
        *LIST_APPEND(self->prefixes) = start;
    return with_fields(self, prefix);
}

static const Meaning *meanings_of(Description *self, const json_t *array)
{
    Meaning *meanings = arena_new(&self->arena, json_array_size(array) + 1, sizeof *meanings);
    for (size_t i = 0; i < json_array_size(array); i++) {
        const json_t *meaning = json_array_get(array, i);
        Buffer glob = {0};
        buffer_add_replacing(&glob, text_of(string_or(self, meaning, "rows", "")), "[", "\\[");
        meanings[i] = (Meaning){.names = buffer_move_to(&glob, &self->arena),
                                .text = string_or(self, meaning, "text", NULL),
                                .advice = string_or(self, meaning, "advice", NULL)};
    }
    return meanings;
}

static const Column *columns_of(Description *self, const json_t *table)
{
    Column *columns = arena_new(&self->arena, 6, sizeof *columns);
    Column *next = columns;
    *next++ = (Column){.id = "count", .title = "Count", .better = better_of(table)};
    *next++ = (Column){.id = "share", .title = "Share", .unit = UNIT_SHARE};
    if (json_object_get(table, "names")) {
        *next++ = (Column){.id = "number", .title = "Number", .unit = UNIT_NUMBER};
        *next++ = (Column){.id = "define", .title = "Define", .unit = UNIT_TEXT};
    }
    if (json_object_get(table, "meanings"))
        *next = (Column){.id = "meaning", .title = "Meaning", .unit = UNIT_TEXT};
    return columns;
}

static DescribedTable table_of(Description *self, const json_t *table, TableSpec *spec)
{
    Text counter = text_of(string_or(self, table, "counter", NULL));
    Buffer whole_id = {0};
    add_whole_id(&whole_id, text_of(string_or(self, table, "id", NULL)), counter);
    const char *id = buffer_move_to(&whole_id, &self->arena);
    *spec = (TableSpec){
        .id = with_words_as(self, text_of(id), "*"),
        .title = with_words_as(self, text_of(string_or(self, table, "title", id)), "{subject}"),
        .help = string_or(self, table, "help",
                          arena_format(&self->arena, "The counters %s.", counter.at)),
        .key_title = "Name",
        .columns = columns_of(self, table),
        .meanings = meanings_of(self, json_object_get(table, "meanings")),
        .main = true};
    DescribedTable described = {.spec = spec,
                                .pattern = with_fields(self, counter),
                                .subject = with_fields(self, words_span(text_of(id)))};
    described.names = prefix_of(self, table, "names");
    described.or_names = prefix_of(self, table, "or_names");
    return described;
}

static const Column count_column[] = {{.id = "count", .title = "Count"}, {0}};

static const TableSpec overview_table = {OVERVIEW_TABLE("The whole run in a few figures.")};

static const TableSpec all_table = {.id = "all",
                                    .title = "All counters",
                                    .help = "Every counter, under the name that the dump gives it.",
                                    .key_title = "Counter",
                                    .columns = count_column,
                                    .phrase = "`{key}`",
                                    .sources = SOURCES({.counters = "{row}"})};

static const TableSpec *tables_of(Description *self, const json_t *tables)
{
    self->table_count = json_array_size(tables);
    self->tables = arena_new(&self->arena, self->table_count, sizeof *self->tables);
    TableSpec *specs = arena_new(&self->arena, self->table_count + 3, sizeof *specs);
    specs[0] = overview_table;
    for (size_t i = 0; i < self->table_count; i++)
        self->tables[i] = table_of(self, json_array_get(tables, i), &specs[i + 1]);
    specs[self->table_count + 1] = all_table;
    /* Raw names with numbers in them would mislead beside the named rows. */
    specs[self->table_count + 1].main = self->prefixes.count == 0;
    return specs;
}

/* ---- Findings ---- */

/* Without a measure of work, counters of different units cannot be weighed against each other, so
 * each is judged by its own change. */
static const Symptom *symptoms_of(Description *self, bool has_work)
{
    Symptom *symptoms = arena_new(&self->arena, self->table_count + 2, sizeof *symptoms);
    for (size_t i = 0; i <= self->table_count; i++) {
        const TableSpec *spec = &self->schema.tables[i + 1];
        bool is_summarized = i < self->table_count && spec->columns->better == BETTER_LOWER;
        symptoms[i] = (Symptom){
            .table = spec->id,
            .kind = has_work ? SYMPTOM_AMOUNT : SYMPTOM_STATE,
            .cost = spec->columns->better == BETTER_NEITHER ? 1 : 2,
            .is = is_summarized ? "{row} counts {count}, {share} of its table[: {meaning}]" : NULL,
            .became = has_work ? "{row} {rose} by {n}" : "{row} {rose} from {from} to {to}",
            .most = 2,
            .at_least = 10,
            .factor = 1.1};
    }
    return symptoms;
}

/* ---- The VM ---- */

static const char *const *strings_of(Description *self, const json_t *array)
{
    const char **strings = arena_new(&self->arena, json_array_size(array) + 1, sizeof *strings);
    for (size_t i = 0; i < json_array_size(array); i++)
        strings[i] = arena_copy(&self->arena, text_of(json_string_value(json_array_get(array, i))));
    return strings;
}

static void describe(Description *self, const json_t *json)
{
    Schema *schema = &self->schema;
    schema->id = string_or(self, json, "id", NULL);
    schema->name = string_or(self, json, "name", schema->id);
    schema->metrics = metrics_of(self, json_object_get(json, "overview"));
    schema->tables = tables_of(self, json_object_get(json, "tables"));
    schema->yardsticks[0] = string_or(self, json, "work", NULL);
    schema->work_table = "all";
    schema->measure = schema->yardsticks[0] ? MEASURE_WORK : MEASURE_SAMPLES;
    schema->symptoms = symptoms_of(self, schema->measure == MEASURE_WORK);

    self->starts = string_or(self, json, "starts", NULL);
    self->ends = string_or(self, json, "ends", NULL);
    self->maximum = patterns_of(self, json_object_get(json, "maximum"));
    self->vm = (Vm){.schema = schema,
                    .how_to_get = "print lines such as `cache hits: 1200`, or JSON",
                    .tabulate = description_tabulate};
    if (self->starts)
        self->vm.how_to_get = arena_format(
            &self->arena, "print `%s`, and then lines such as `cache hits: 1200`", self->starts);
    description_add_reader(self);
    description_add_resolver(self, strings_of(self, json_object_get(json, "sources")));

    size_t size = json_dumpb(json, NULL, 0, JSON_COMPACT);
    char *text = arena_new(&self->arena, size + 1, 1);
    json_dumpb(json, text, size, JSON_COMPACT);
    self->json = text;
}

Vm *described_vm_new(Text description, const char *file, Error *error)
{
    json_error_t failure;
    json_t *json = json_loadb(description.at, description.size, JSON_REJECT_DUPLICATES, &failure);
    Description *self = NULL;
    if (!json) {
        error_set(error, "%s:%d: a description must be JSON, but: %s", file, failure.line,
                  failure.text);
    } else if (description_check(json, file, error)) {
        self = memory_new(1, sizeof *self);
        describe(self, json);
    }
    json_decref(json);
    return self ? &self->vm : NULL;
}

const char *described_vm_json(const Vm *vm)
{
    return DESCRIPTION_OF(vm, vm)->json;
}

void described_vm_free(Vm *vm)
{
    Description *self = (Description *)vm;
    free(self->prefixes.items);
    arena_release(&self->arena);
    free(self);
}
