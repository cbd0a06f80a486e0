/* The function of a finding by time, line by line. The lines' times add up to the function's. */
#include "html.h"

#include <inttypes.h>
#include <stdio.h>

/* At first, a listing shows only the lines that matter, with so many on each side. */
enum { CONTEXT = 2 };

/* A line matters if it has this much of the time, or of the change, of the heaviest. */
#define LEAST_WEIGHT 0.1

typedef struct {
    const Finding *finding;
    const CallTree *tree;
    double heaviest;
    size_t indent; /* that all lines of the source have */
} Listing;

bool finding_has_listing(const Finding *finding)
{
    return finding->function && finding->cited && finding->line_count &&
           finding->lines[finding->line_count - 1].line;
}

/* Its time or, in a comparison, the change of that. */
static double weight_of(const LineTime *line)
{
    return line->head - line->base;
}

static bool matters(const Listing *listing, const LineTime *line)
{
    return fabs(weight_of(line)) >= LEAST_WEIGHT * listing->heaviest;
}

static bool is_idle(const Listing *listing, uint32_t number)
{
    const Finding *finding = listing->finding;
    for (const LineTime *line = finding->lines; line < finding->lines + finding->line_count;
         line++) {
        if (line->line && llabs((long long)line->line - number) <= CONTEXT &&
            (line->line == finding->place.line || matters(listing, line)))
            return false;
    }
    return true;
}

static size_t common_indent(const TreeFunction *function)
{
    size_t indent = SIZE_MAX;
    for (uint32_t i = 0; i < function->text_count; i++) {
        size_t blanks = strspn(function->text[i].text, " ");
        if (function->text[i].text[blanks] && blanks < indent)
            indent = blanks;
    }
    return indent;
}

/* In a column, 900 us would look like more than 45 ms. */
static Figure figure_in(const Listing *listing, double amount)
{
    if (listing->tree->is_in_samples)
        return figure_of_count(round(amount));
    Figure figure = fabs(amount) < 50 ? (Figure){"0"} : figure_of_time(amount, false);
    if (fabs(amount) >= 50 && fabs(amount) < 1000)
        snprintf(figure.text, sizeof figure.text, "%.1f ms", amount / 1000);
    return figure;
}

/* Puts the cells that follow the line's number. `time` is NULL if no sample found the line. */
static void put_cells(Writer *writer, const Listing *listing, const LineTime *time,
                      const char *source)
{
    double weight = time ? weight_of(time) : 0;
    Figure change = figure_in(listing, weight);
    if (!time)
        put(writer, "%s", listing->tree->has_base ? "<td><td><td>" : "<td>");
    else if (listing->tree->has_base)
        put(writer, "<td>%s<td>%s<td>%s%s",
            time->is_changed && time->base == 0 ? "new" : figure_in(listing, time->base).text,
            figure_in(listing, time->head).text,
            weight > 0 && strcmp(change.text, "0") != 0 ? "+" : "", change.text);
    else
        put(writer, "<td>%s", figure_in(listing, time->head).text);
    /* As a margin, the indent also holds for the rest of a line that wraps. */
    size_t blanks = strspn(source, " ");
    put(writer, "<td%s style=\"--v:%.2f;--indent:%zu\">%s</tr>\n",
        weight < 0 ? " class=\"fell\"" : "", weight != 0 ? fabs(weight) / listing->heaviest : 0,
        blanks > listing->indent ? blanks - listing->indent : 0, text(writer, source + blanks));
}

static void put_line(Writer *writer, const Listing *listing, uint32_t number, const LineTime *time)
{
    const TreeFunction *function = listing->finding->function;
    uint32_t at = number - function->text_start;
    struct TextLine line =
        at < function->text_count ? function->text[at] : (struct TextLine){.text = ""};
    put(writer, "<tr class=\"%s%s%s\"><td>%" PRIu32, is_idle(listing, number) ? "idle" : "",
        line.is_edited || (time && time->is_changed) ? " edited" : "",
        number == listing->finding->place.line ? " here" : "", number);
    put_cells(writer, listing, time, line.text);
}

/* Merges the sampled lines with those of the source. Returns how many are idle. */
static size_t put_lines(Writer *writer, const Listing *listing)
{
    const Finding *finding = listing->finding;
    const LineTime *rest = finding->lines->line == 0 ? finding->lines : NULL;
    const LineTime *time = finding->lines + (rest != NULL);
    const LineTime *end = finding->lines + finding->line_count;
    uint32_t next = finding->function->text_start;
    uint32_t text_end = next + finding->function->text_count;
    size_t idle = 0;
    while (time < end || next < text_end) {
        bool is_timed = time < end && (next >= text_end || time->line <= next);
        uint32_t number = is_timed ? time->line : next;
        put_line(writer, listing, number, is_timed ? time++ : NULL);
        next += number == next;
        idle += is_idle(listing, number);
    }
    if (rest) {
        put(writer, "<tr class=\"others\"><td>");
        put_cells(writer, listing, rest,
                  weight_of(rest) > 0 ? "at no known line"
                                      : "at lines that are gone, or not known");
    }
    return idle;
}

void listing_put(Writer *writer, const Finding *finding, bool is_open)
{
    Listing listing = {finding, finding->cited->table->section->call_tree,
                       .indent = common_indent(finding->function)};
    bool has_edits = false;
    for (size_t i = 0; i < finding->line_count; i++) {
        listing.heaviest = fmax(listing.heaviest, fabs(weight_of(&finding->lines[i])));
        has_edits |= finding->lines[i].is_changed;
    }
    const RunNote *runs = writer->report->runs.items;
    put(writer, "<details class=\"listing\"%s><summary>%s, line by line%s</summary>",
        is_open ? " open" : "", listing.tree->is_in_samples ? "Those samples" : "That time",
        has_edits ? " (\u270e marks an edit)" : "");
    if (listing.tree->has_base)
        put(writer, "<table class=\"compared\"><thead><tr><th>Line<th>%s<th>%s<th>Change",
            text(writer, runs[0].heading), text(writer, runs[finding->run].heading));
    else
        put(writer, "<table><thead><tr><th>Line<th>%s",
            listing.tree->is_in_samples ? "Samples" : "Time");
    put(writer, "<th></thead><tbody>\n");
    size_t idle = put_lines(writer, &listing);
    put(writer, "</table>");
    if (idle)
        put(writer, "<label><input type=\"checkbox\"> Show %zu more line%s</label>", idle,
            plural((double)idle));
    if (!finding->function->text && finding->place.file && finding->function->origin == ORIGIN_OWN)
        put(writer,
            "<p>For the source, make this page in the folder that has <code>%s</code> as it "
            "ran.</p>",
            text(writer, finding->place.file));
    put(writer, "</details>\n");
}
