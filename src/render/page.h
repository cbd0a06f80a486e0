/* All that a report for people shows, in order, and how it shrinks when space is short. */
#ifndef VMSTATS_RENDER_PAGE_H
#define VMSTATS_RENDER_PAGE_H

#include "grid.h"
#include "vmstats/render.h"

typedef struct {
    const char *text; /* prose */
    Tone tone;
    const Row *row; /* what it is about, or NULL */
} Paragraph;

typedef LIST(Paragraph) Paragraphs;

typedef struct {
    const Report *report;
    const char *title;
    Paragraphs runs, verdicts, findings, warnings;
    LIST(Grid) grids;
    const char *closing; /* what was left out and how to see it, or NULL */
    bool brief;          /* the default terminal view */
    Arena arena;
} Page;

/* At squeeze 0 a page has its format's whole extent. Each step up leaves a little more out, least
 * important first, until at page_tightest() only the verdict is left. */
Page page_of(const Report *report, const Rendering *rendering, size_t squeeze);
size_t page_tightest(const Report *report, const Rendering *rendering);
void page_release(Page *page);

/* The default terminal view, which has a limit on its lines. */
bool page_is_brief(const Rendering *rendering);

void render_plain(const Page *page, const Rendering *rendering, Buffer *into);
void render_document(const Page *page, Format format, Buffer *into);
void render_json(const Report *report, const Rendering *rendering, Buffer *into);

#endif
