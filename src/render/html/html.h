/* The HTML report: one file that loads nothing. C writes all that it says. The scripts beside this
 * header add sorting, filtering and the like, and only the flame graph needs them to be seen. */
#ifndef VMSTATS_RENDER_HTML_HTML_H
#define VMSTATS_RENDER_HTML_HTML_H

#include "render/markup.h"
#include "render/page.h"
#include "vmstats/tables/call_tree.h"
#include "vmstats/tables/time_change.h"
#include "vmstats/trend/trend.h"

typedef struct {
    const Page *page;
    const Report *report;
    Buffer out;
    Arena arena;

    /* The keys of the next three are the bytes of pointers. */
    Names rows;   /* those that the page shows; `row_lines` has an entry for each */
    Names cited;  /* lines that a sentence links to, and their tables */
    Names failed; /* lines that fail a rule */
    LIST(struct RowLines {
        const GridLine *first;
        size_t count;
    }) row_lines;
    Names meanings; /* the markup of what rows mean, once each */
} Writer;

#define put(writer, ...) buffer_format(&(writer)->out, __VA_ARGS__)

static inline const char *text(Writer *writer, const char *plain)
{
    return markup_text(plain, &writer->arena);
}

static inline const char *prose(Writer *writer, const char *marked)
{
    return markup_prose(marked, &writer->arena);
}

/* How the finding's run stands to the first, in the section of a finding by time. */
static inline const TimeChange *time_change_of(const Finding *finding)
{
    return &finding->cited->table->section->time_changes[finding->run];
}

/* ---- tables.c ---- */

/* To be called first. */
void tables_index(Writer *writer);

/* The anchor of the cell's line, or else of its row's first; NULL if the page lacks the row.
 * A line has its anchor only if this was called before its table was put. */
const char *tables_cite(Writer *writer, Citation citation);

/* The anchor of the tables of a part, or NULL if the page has none. */
const char *tables_part_anchor(Writer *writer, const Section *part);

/* Puts the tables that one spec made, starting at this grid. Returns the next grid's number. */
size_t tables_put_group(Writer *writer, size_t first);

/* Starts a <details>. */
void put_fold(Writer *writer, const char *class, const char *anchor, GroupHeading heading,
              bool is_open);

/* A paragraph of plain words, or nothing for NULL. */
void put_remark(Writer *writer, const char *remark);

/* ---- header.c: the verdict, the findings and the runs ---- */

void header_put(Writer *writer);

/* Puts again the findings that are about one part. */
void header_put_findings_of(Writer *writer, const Section *part);

/* ---- listing.c ---- */

/* Whether it is a finding by time, of which some line is known. */
bool finding_has_listing(const Finding *finding);

/* Puts its function line by line. */
void listing_put(Writer *writer, const Finding *finding, bool is_open);

/* ---- flame.c ---- */

/* The tree that the page draws, or NULL. */
const CallTree *flame_tree(const Writer *writer);
void flame_put(Writer *writer);

/* The anchor that shows the finding's function in the graph, or NULL. */
const char *flame_anchor(Writer *writer, const Finding *finding);

/* ---- pictures.c ---- */

/* Adds the picture that the table declares, if any. */
void picture_add(Buffer *into, const Report *report, const Table *table, Arena *arena);

/* ---- charts.c ---- */

void charts_put(Writer *writer);
void charts_put_contents(Writer *writer);
void charts_put_links(Writer *writer, const Finding *finding);

#endif
