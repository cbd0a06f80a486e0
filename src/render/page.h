/* All that a report for people shows, in order, and how it shrinks when space is short. */
#ifndef VMSTATS_RENDER_PAGE_H
#define VMSTATS_RENDER_PAGE_H

#include "grid.h"
#include "paragraphs.h"
#include "vmstats/render/render.h"

typedef enum {
    VIEW_WHOLE,    /* every selected table */
    VIEW_OVERVIEW, /* the terminal's default: the top of each main table */
    VIEW_ABOUT,    /* --about in the terminal: one screen */
    VIEW_BRIEF,    /* --brief */
} View;

typedef struct Page {
    const Report *report;
    const Rendering *rendering;
    View view;
    const char *title;
    Paragraphs runs, verdicts, findings, next_steps, warnings;
    bool has_histories; /* of a trend's figures: charts in HTML, and otherwise these grids */
    LIST(Grid) histories;
    LIST(Grid) grids; /* those of the whole run, then in HTML those of each part with findings */

    /* Each may be NULL. */
    const char *legend;  /* how to read figures that come from repetitions */
    const char *closing; /* what was left out and how to see it */
    Arena arena;
} Page;

/* At squeeze 0 a page has its format's whole extent. Each step up leaves a little more out, least
 * important first, until at page_tightest() only the verdict is left. */
Page page_of(const Report *report, const Rendering *rendering, size_t squeeze);
size_t page_tightest(const Report *report, const Rendering *rendering);
void page_release(Page *page);

/* The end of the grids that are made from one spec, as those for each opcode are. */
size_t page_group_end(const Page *page, size_t first);

/* The title and id of that group, or of its only table. */
typedef struct {
    const char *title, *id;
} GroupHeading;

GroupHeading page_group_heading(const Page *page, size_t first, Arena *arena);

/* ---- A writer for each format. Each adds to an empty buffer. ---- */

void write_plain(const Page *page, Buffer *into);
void write_markdown(const Page *page, Buffer *into);
void write_html(const Page *page, Buffer *into);

void write_json(const Report *report, const Rendering *rendering, Buffer *into);
void write_csv(const Report *report, const Rendering *rendering, Buffer *into);
/* The report must have a call tree. */
void write_folded(const Report *report, const Rendering *rendering, Buffer *into);
void write_github(const Report *report, const Rendering *rendering, Buffer *into);

#endif
