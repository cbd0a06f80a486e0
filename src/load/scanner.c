/* Finds the lines that may belong to a VM by its markers, takes a log's prefixes off them, and
 * offers them to the readers. */
#include "scanner.h"

#include "sources.h"

#define SAVED_RUN_MARKER "\"" REPORT_FORMAT "\""
#define NO_VM SIZE_MAX

typedef struct {
    size_t vm;
    bool starts_dump; /* it was written with ^ */
} MarkerUse;

struct Scanner {
    const Registry *registry;
    Lines *lines;
    Markers *markers;
    LIST(MarkerUse) uses;  /* by marker */
    bool has_undetectable; /* a VM without markers */
    MarkerHits hits;

    LogSources sources;
    Prefixes prefixes;
    Buffer name; /* of the source of the latest line */

    Reports *reports;
    ptrdiff_t open_braces; /* of the last of them, until it ends */
};

Scanner *scanner_new(const Registry *registry, const char *root, bool is_recorded)
{
    Scanner *scanner = memory_new(1, sizeof *scanner);
    scanner->registry = registry;
    scanner->lines = lines_new();
    Strings words = {0};
    for (size_t vm = 0; vm < registry->count; vm++) {
        const char *const *marker = registry->items[vm]->markers;
        scanner->has_undetectable |= !marker;
        for (; marker && *marker; marker++) {
            bool starts_dump = (*marker)[0] == '^' && (*marker)[1];
            *LIST_APPEND(words) = *marker + starts_dump;
            *LIST_APPEND(scanner->uses) = (MarkerUse){vm, starts_dump};
        }
    }
    *LIST_APPEND(words) = SAVED_RUN_MARKER;
    *LIST_APPEND(scanner->uses) = (MarkerUse){.vm = NO_VM};
    scanner->markers = markers_new(words.items, words.count);
    free(words.items);
    sources_init(&scanner->sources, registry, root, is_recorded);
    return scanner;
}

/* To the VMs that scanner->hits has a marker of, in the order of the registry, and then to
 * those that have no markers. */
static bool offer_by_markers(Scanner *scanner, LogSource *source, Block *block)
{
    for (size_t vm = 0; vm < scanner->registry->count; vm++) {
        /* A line that is cut off may have lost its marker. */
        bool is_marked = block->unterminated && source_has_found(source, vm);
        for (size_t i = 0; i < scanner->hits.count; i++)
            is_marked |= scanner->uses.items[scanner->hits.items[i].word].vm == vm;
        if (is_marked && sources_offer(&scanner->sources, source, vm, block))
            return true;
    }
    for (size_t vm = 0; scanner->has_undetectable && vm < scanner->registry->count; vm++) {
        if (!scanner->registry->items[vm]->markers &&
            sources_offer(&scanner->sources, source, vm, block))
            return true;
    }
    return false;
}

/* ---- Prefixes ---- */

/* Where the first line of a dump starts in the line that scanner->hits is of, or NULL. */
static const char *start_of_dump(const Scanner *scanner)
{
    for (size_t i = 0; i < scanner->hits.count; i++) {
        if (scanner->uses.items[scanner->hits.items[i].word].starts_dump)
            return scanner->hits.items[i].at;
    }
    return NULL;
}

static bool learn_prefix(Scanner *scanner, Text line)
{
    if (scanner->hits.count == 0)
        return scanner->has_undetectable &&
               prefixes_learn(&scanner->prefixes, line, PREFIX_OF_ANY_LINE);
    const char *start = start_of_dump(scanner);
    Text before = text_between(line.at, start ? start : scanner->hits.items[0].at);
    return before.size && prefixes_learn(&scanner->prefixes, before,
                                         start ? PREFIX_BEFORE_DUMP : PREFIX_BEFORE_MARKER);
}

/* Leaves the name of the line's source in scanner->name, and its markers in scanner->hits. */
static Text without_prefixes(Scanner *scanner, Text line, Text before_stamp)
{
    Text rest;
    do {
        rest = line;
        buffer_truncate(&scanner->name, 0);
        if (before_stamp.size)
            prefix_add_source(before_stamp, &scanner->name);
        prefixes_take(&scanner->prefixes, &rest, &scanner->name);
        markers_list(scanner->markers, rest, &scanner->hits);
    } while (learn_prefix(scanner, rest));
    const char *start = start_of_dump(scanner);
    return start ? text_between(start, text_end(line)) : rest;
}

static void add_to_report(Scanner *scanner, Text line)
{
    bool in_string = false;
    for (size_t i = 0; i < line.size; i++) {
        char c = line.at[i];
        i += in_string && c == '\\';
        in_string ^= c == '"';
        scanner->open_braces += in_string ? 0 : (c == '{') - (c == '}');
    }
    Buffer *json = &scanner->reports->items[scanner->reports->count - 1].json;
    buffer_add(json, line);
    buffer_add_string(json, "\n");
}

/* The marker is the value of a report's first member, whose brace may be on the line before. */
static bool start_report(Scanner *scanner, Text line, uint64_t number)
{
    const char *start = text_find(line, SAVED_RUN_MARKER) ? text_find(line, "\"format\":") : NULL;
    if (!start)
        return false;
    prefixes_learn(&scanner->prefixes, text_between(line.at, start), PREFIX_BEFORE_MARKER);
    *LIST_APPEND(*scanner->reports) = (ReportInLog){.line = number};
    add_to_report(scanner, text_of("{"));
    add_to_report(scanner, text_between(start, text_end(line)));
    return true;
}

/* A line that JSON cannot have ends the report, since one that was cut must hide no dump. */
static void continue_report(Scanner *scanner, Block *block)
{
    Text after = block->rest;
    Text line = text_take_field(&after, '\n');
    buffer_truncate(&scanner->name, 0);
    prefixes_take(&scanner->prefixes, &line, &scanner->name);
    if (line.size && !strchr(" \"{}[]", line.at[0])) {
        scanner->open_braces = 0;
        return;
    }
    add_to_report(scanner, line);
    block->rest = after;
    block->line++;
}

/* Reads the next line. If it has no prefix, its reader may take those after it too. */
static void read_line(Scanner *scanner, Block *block)
{
    Text after = block->rest;
    Text whole = text_take_field(&after, '\n');
    if (start_report(scanner, whole, block->line)) {
        block_skip(block, block->rest.size - after.size);
        return;
    }
    Text line = without_prefixes(scanner, whole, block->before_stamp);
    LogSource *source = sources_find(&scanner->sources, buffer_text(&scanner->name));
    if (!source && (scanner->hits.count || scanner->has_undetectable))
        source = sources_open(&scanner->sources, buffer_text(&scanner->name));

    Block alone = *block;
    alone.rest = text_between(line.at, after.at);
    bool is_plain = line.at == whole.at && scanner->prefixes.shapes.count == 0;
    Block *offered = is_plain ? block : &alone;
    bool taken = source && (sources_offer_to_open_dumps(&scanner->sources, source, offered) ||
                            offer_by_markers(scanner, source, offered));
    if (!taken || !is_plain) {
        block->rest = after;
        block->line++;
    }
}

/* ---- Blocks ---- */

static bool wants_every_line(const Scanner *scanner)
{
    return scanner->sources.in_dump || scanner->has_undetectable || scanner->open_braces > 0;
}

static void skip_to_marker(const Scanner *scanner, Block *block)
{
    const char *marker = markers_find(scanner->markers, block->rest);
    const char *line = marker ? marker : text_end(block->rest);
    while (line > block->rest.at && line[-1] != '\n')
        line--;
    block_skip(block, (size_t)(line - block->rest.at));
}

/* In a file without prefixes, readers inside a dump are asked first, so that a dump's own text is
 * never searched for markers. */
static void read_block(Scanner *scanner, Block *block)
{
    while (block->rest.size && !scanner->sources.full) {
        if (scanner->open_braces > 0) {
            continue_report(scanner, block);
            continue;
        }
        bool has_prefixes = scanner->prefixes.shapes.count || block->before_stamp.size;
        if (!has_prefixes &&
            sources_offer_to_open_dumps(&scanner->sources,
                                        sources_find(&scanner->sources, text_of("")), block))
            continue;
        if (!wants_every_line(scanner) && !block->unterminated)
            skip_to_marker(scanner, block);
        if (block->rest.size)
            read_line(scanner, block);
    }
}

static LinesWanted lines_wanted(const Scanner *scanner)
{
    return (LinesWanted){wants_every_line(scanner) ? NULL : scanner->markers,
                         sources_take_long_lines(&scanner->sources)};
}

bool scanner_read(Scanner *scanner, Stream *text, size_t input, Repetition *repetition,
                  Warnings *warnings, Reports *reports)
{
    sources_start_file(&scanner->sources, (InputPosition){input, text->name, 0}, repetition,
                       warnings, text->error);
    sources_offer_file(&scanner->sources, stream_peek(text));
    scanner->reports = reports;
    scanner->open_braces = 0;
    lines_start(scanner->lines, text, input, warnings);
    Block block = {.line = 1};
    while (!scanner->sources.full && !text->error->failed &&
           lines_next(scanner->lines, lines_wanted(scanner), &block))
        read_block(scanner, &block);

    sources_end_file(&scanner->sources, lines_finish(scanner->lines));
    prefixes_release(&scanner->prefixes);
    if (scanner->sources.full)
        counters_check(&scanner->sources.full->counters, text->name, text->error);
    return scanner->sources.found;
}

void scanner_flush(Scanner *scanner)
{
    sources_flush(&scanner->sources);
}

void scanner_free(Scanner *scanner)
{
    sources_release(&scanner->sources);
    lines_free(scanner->lines);
    markers_free(scanner->markers);
    buffer_release(&scanner->name);
    free(scanner->uses.items);
    free(scanner->hits.items);
    free(scanner);
}
