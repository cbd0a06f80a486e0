/* Reads the probe's list of sites, and ranks them by how hot they are. */
#include "sites.h"

#include <math.h>

/* The probe lists sites from a back-off of 6, so one near this limit is in both runs' lists. */
enum { HOT_BACKOFF = 8, LARGEST_BACKOFF = 12 };

const Column site_columns[] = {{"present", "Present", UNIT_COUNT, BETTER_LOWER, .detail = false},
                               {"line", "Line", UNIT_NUMBER, BETTER_NEITHER, .detail = false},
                               {"backoff", "Back-off", UNIT_NUMBER, BETTER_NEITHER, .detail = true},
                               {0}};

const Meaning site_meanings[] = {
    {"LOAD_ATTR|LOAD_METHOD", .weight = 2,
     .advice = "If the value does not change within a loop, read it once before the loop."},
    {"STORE_ATTR", .weight = 3,
     .advice = "Stores specialize for a plain attribute or slot of an instance, if its class has "
               "no `__setattr__`."},
    {"BINARY_SUBSCR|STORE_SUBSCR", .weight = 2},
    {"BINARY_OP", .weight = 0.5},
    {"COMPARE_OP",
     .advice =
         "Comparisons specialize for two small ints or two floats, and == and != for two strings."},
    {"CONTAINS_OP", .weight = 0.5, .advice = "`in` specializes for a set or a dict."},
    {"TO_BOOL", .weight = 0.5,
     .advice = "A truth test specializes for a bool, int, list, string or None, and for a class "
               "without `__bool__` and `__len__`."},
    {"FOR_ITER", .weight = 0.5},
    {"UNPACK_SEQUENCE", .advice = "Unpacking specializes for an exact tuple or list."},
    {"SEND", .advice = "`await` and `yield from` specialize for coroutines and generators."},
    {0}};

const Origins cpython_origins = {.library_weight = 0.1, .runtime_weight = 0.1};

static Text field(const Fields *fields, const char *name)
{
    return *fields_find(fields->items, fields->count, text_of(name));
}

/* vmstats-sites 3.13 stock */
static bool take_heading(Reader *reader, Text line)
{
    Fields fields = {0};
    if (!pattern_matches(SITES_MARKER "s {version} {build}", line, &fields))
        return false;
    COUNTERS_ADD(&reader->data->counters, 1, MERGE_SUM, TEXT("probed"), TEXT("processes"));
    Buffer version = {0};
    buffer_add_printable(&version, field(&fields, "version"), "");
    vm_data_add_version(reader->data, version.bytes);
    buffer_release(&version);
    /* A pystats build's own dump stands for the process. */
    reader->data->dumps += text_is(field(&fields, "build"), "stock");
    return true;
}

/* vmstats-site 12 STORE_ATTR stores .net | price | shop.py:94 */
static bool take_site(Reader *reader, Text line)
{
    Fields fields = {0};
    uint64_t backoff = 0;
    uint64_t number = 0;
    if (!pattern_matches(SITES_MARKER " {backoff} {family} {verb} {operand} \\| {function} \\| "
                                      "{file}:{line}",
                         line, &fields) ||
        !text_to_number(field(&fields, "backoff"), &backoff) || backoff > LARGEST_BACKOFF ||
        !text_to_number(field(&fields, "line"), &number))
        return false;
    const struct {
        Text column;
        uint64_t value;
        MergeRule rule;
    } figures[] = {{TEXT("present"), 1, MERGE_MAX},
                   {TEXT("line"), number, MERGE_MIN},
                   {TEXT("backoff"), backoff, MERGE_MAX}};
    Buffer file = {0};
    file_name_add(&file, field(&fields, "file"), reader->root);
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        COUNTERS_ADD(&reader->data->counters, figures[i].value, figures[i].rule, TEXT("site"),
                     field(&fields, "family"), field(&fields, "verb"), field(&fields, "operand"),
                     field(&fields, "function"), buffer_text(&file), figures[i].column);
    buffer_release(&file);
    return true;
}

/* vmstats-sites-build 3735928559 */
static bool take_build(Reader *reader, Text line)
{
    uint64_t build = 0;
    if (!text_take(&line, SITES_MARKER "s-build ") || !text_to_number(line, &build))
        return false;
    COUNTERS_ADD(&reader->data->counters, build, MERGE_MAX, TEXT("probed"), TEXT("build"));
    return true;
}

static bool take_line(Reader *reader, Text line)
{
    if (!text_starts(line, SITES_MARKER))
        return false;
    if (reader->unterminated ||
        !(take_site(reader, line) || take_build(reader, line) || take_heading(reader, line)))
        reader_warn_of_damage(reader);
    else
        reader->found = true;
    return true;
}

void cpython_read_sites(Reader *reader, Block *block)
{
    reader_take_lines(reader, block, take_line);
}

void cpython_weigh_sites(Section *section, const Counters *counters)
{
    Table *table = section_table(section, "sites");
    if (!counters_has(counters, PROBED_COUNTER "processes")) {
        table_add_unlisted(table, NULL, INFINITY);
        return;
    }
    section_metric(section, "sites", cell_of_count(table->rows.count));
    for (size_t i = 0; i < table->rows.count; i++) {
        Row *row = table->rows.items[i];
        double backoff = row_number(row, "backoff");
        Text file = row_field(row, "file");
        bool has_source = !text_ends(file, ">");
        row->rank = (row->place.origin == ORIGIN_OWN && has_source ? 0 : LARGEST_BACKOFF) - backoff;
        row->weight *= !text_starts(file, "<frozen importlib"); /* it runs only at the start */
        row->weight *= backoff <= LARGEST_BACKOFF ? exp2((backoff - LARGEST_BACKOFF) / 2) : 1;
    }
}

bool site_is_hot(const Row *row, size_t run)
{
    return cell_number(&row_cell(row, "backoff")[run]) >= HOT_BACKOFF;
}
