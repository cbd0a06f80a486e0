/* Puts counters into cells, as the tables' sources say. */
#include "sums.h"

#include <limits.h>

/* One pattern of a source. */
typedef struct {
    Pattern pattern;
    const Source *source;
    const TableSpec *spec;
    Table *table; /* once it is made, unless there is one for each subject */
} Route;

/* In the order of the schema. */
typedef LIST(Route) Routes;

/* A counter is tried only on the routes that can match its first byte. */
typedef struct {
    Section *section;
    Row *latest; /* a row's counters mostly follow one another */
    Routes by_first_byte[UCHAR_MAX + 1];
} Router;

static void add_routes(Router *router, const TableSpec *spec, const Source *source)
{
    for (const char *rest = source->counters; rest;) {
        Route route = {pattern_take(&rest), source, spec, NULL};
        Text prefix = route.pattern.prefix;
        size_t first = prefix.size ? (unsigned char)prefix.at[0] : 0;
        size_t last = prefix.size ? first : UCHAR_MAX;
        for (size_t byte = first; byte <= last; byte++)
            *LIST_APPEND(router->by_first_byte[byte]) = route;
    }
}

/* Takes a field out of the list. Its value is empty if there is none. */
static Text take_field(Fields *fields, const char *name)
{
    for (size_t i = 0; i < fields->count; i++) {
        Field field = fields->items[i];
        if (text_is(field.name, name)) {
            fields->items[i] = fields->items[--fields->count];
            return field.value;
        }
    }
    return text_of("");
}

/* Returns NAME_ABSENT if the table has no such column of figures. */
static size_t column_for(const TableSpec *spec, Text name)
{
    for (size_t i = 0; spec->columns[i].id; i++) {
        if (name.size == 0 ||
            (text_is(name, spec->columns[i].id) && spec->columns[i].unit != UNIT_TEXT))
            return i;
    }
    return NAME_ABSENT;
}

static bool is_row_of(const Row *row, const Table *table, const Fields *fields)
{
    bool is_same = row && row->table == table && row->fields && row->field_count == fields->count;
    for (size_t i = 0; is_same && i < fields->count; i++)
        is_same = text_same(row->fields[i].value, fields->items[i].value) &&
                  text_same(row->fields[i].name, fields->items[i].name);
    return is_same;
}

/* Returns NULL for a row of the overview that is no metric. */
static Row *row_for(Router *router, Route *route, Fields *fields)
{
    Section *section = router->section;
    const Source *source = route->source;
    Text subject = take_field(fields, "subject");
    if (source->row && fields->count < FIELD_LIMIT) {
        take_field(fields, "row");
        fields->items[fields->count++] = (Field){TEXT("row"), text_of(source->row)};
    }
    if (route->spec->columns == overview_columns)
        return section_metric_row(section, take_field(fields, "row"));

    if (!route->table && !strchr(route->spec->id, '*'))
        route->table = section_table_of(section, route->spec, NULL);
    Table *table =
        route->table ? route->table : section_subject_table(section, route->spec->id, subject);
    if (is_row_of(router->latest, table, fields))
        return router->latest;
    size_t known_rows = table->rows.count;
    Row *row = router->latest = table_row_of_fields(table, fields);
    if (table->rows.count > known_rows)
        row->rank = (double)(source - route->spec->sources);
    return row;
}

/* Takes the field {file} out of the list. */
static bool take_own_file(const Schema *schema, Fields *fields)
{
    Buffer file = {0};
    buffer_add(&file, take_field(fields, "file"));
    bool is_own = origin_of(schema, file.bytes, "") == ORIGIN_OWN;
    buffer_release(&file);
    return is_own;
}

/* Returns whether the route's source took the counter. */
static bool follow(Router *router, Route *route, Text name, const Counter *counter)
{
    const Source *source = route->source;
    Fields fields;
    if (!pattern_try(&route->pattern, name, &fields) ||
        (source->own && !take_own_file(router->section->schema, &fields)))
        return false;
    if (source->ignored || (source->skips_zero && counter->value == 0))
        return true;
    Text captured = take_field(&fields, "column");
    size_t column = column_for(route->spec, source->column ? text_of(source->column) : captured);
    Row *row = column == NAME_ABSENT ? NULL : row_for(router, route, &fields);
    if (row)
        cell_merge_counter(router->section, row_cells(row, column), counter, source->subtracts);
    return row != NULL;
}

static void route_counter(Router *router, Text name, const Counter *counter)
{
    Routes *routes = &router->by_first_byte[name.size ? (unsigned char)name.at[0] : 0];
    const Route *taker = NULL;
    for (size_t i = 0; i < routes->count; i++) {
        Route *route = &routes->items[i];
        bool is_taken = taker && taker->spec == route->spec &&
                        (!taker->source->shared || taker->source == route->source);
        if (!is_taken && follow(router, route, name, counter))
            taker = route;
    }
}

static bool is_named_by_a_source(const TableSpec *spec, size_t column)
{
    for (const Source *source = spec->sources; source->counters; source++) {
        if (!source->ignored && (source->column || !strstr(source->counters, "{column}")) &&
            column_for(spec, text_of(source->column ? source->column : "")) == column)
            return true;
    }
    return false;
}

static void fill_zeros(Table *table)
{
    const TableSpec *spec = table->spec;
    for (size_t column = 0; column < table->column_count; column++) {
        bool starts_at_zero = unit_is_amount(spec->columns[column].unit) &&
                              !spec->columns[column].top &&
                              (table->section->schema->measure == MEASURE_EVENTS ||
                               is_named_by_a_source(spec, column));
        for (size_t i = 0; starts_at_zero && i < table->rows.count; i++) {
            Cell *cell = row_cells(table->rows.items[i], column);
            if (cell->kind == CELL_NULL)
                *cell = cell_of_count(0);
        }
    }
}

void tabulate_counters(Section *section, const Counters *counters)
{
    Router router = {.section = section};
    for (const TableSpec *spec = section->schema->tables; spec->id; spec++) {
        if (spec->large && section->detail != DETAIL_ALL_TABLES)
            continue;
        for (const Source *source = spec->sources; source && source->counters; source++)
            add_routes(&router, spec, source);
    }
    for (size_t i = 0; i < counters_count(counters); i++)
        route_counter(&router, counters_name(counters, i), &counters->values.items[i]);
    for (size_t i = 0; i < COUNT_OF(router.by_first_byte); i++)
        free(router.by_first_byte[i].items);

    for (size_t i = 0; i < section->tables_by_id.count; i++) {
        Table *table = section->tables_by_id.items[i];
        if (table->spec->sources && !table->spec->absent_is_unknown)
            fill_zeros(table);
    }
}
