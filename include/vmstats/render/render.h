/* From a report to bytes. Knows no VM, and prints nothing. */
#ifndef VMSTATS_RENDER_RENDER_H
#define VMSTATS_RENDER_RENDER_H

#include "vmstats/model/saved_run.h"
#include "vmstats/tables/report.h"

/* Which findings, tables and rows of a report are wanted. */
typedef struct {
    Strings tables, rows; /* globs; an empty list selects everything */
    size_t top;           /* rows a table, or 0 for the format's default */
    const char *about;    /* a name, whose findings and rows alone are shown; or NULL */
    const char *sort;     /* the id or title of the column that orders rows; or NULL */
    bool all;
    bool brief; /* only what a reviewer needs: verdict, findings, and what changed overall */

    /* Rows that `about` takes in whatever their names. render() adds those behind its findings. */
    LIST(const Row *) evidence;
} Selection;

typedef enum {
    FORMAT_TABLE,
    FORMAT_MARKDOWN,
    FORMAT_JSON,
    FORMAT_HTML,
    FORMAT_CSV,
    FORMAT_GITHUB,
    FORMAT_FOLDED,
    FORMAT_COUNT
} Format;

enum { DEFAULT_WIDTH = 100 };

typedef struct {
    Format format;
    const Selection *selection;
    size_t max_bytes;      /* for table and Markdown; 0 for no limit */
    const Run *saved;      /* what JSON keeps as `counters`; may be NULL */
    const char *folder;    /* the current one, from which places are named; may be NULL */
    const char *workspace; /* GITHUB_WORKSPACE; may be NULL */
    size_t jobs;           /* threads; 0 is as 1 */

    /* For table. */
    size_t width;
    bool bars, color;
} Rendering;

struct Page;

/* A format is for people and writes a page, or is for programs and writes the report itself. */
typedef struct {
    const char *name, *extension; /* the extension is "" if no file name implies the format */
    void (*write_page)(const struct Page *page, Buffer *into);
    void (*write_report)(const Report *report, const Rendering *rendering, Buffer *into);
    bool shrinks; /* to fit max_bytes */
} FormatSpec;

extern const FormatSpec format_specs[FORMAT_COUNT];

/* Fills an empty buffer. Fails if the selection names what the report lacks, or if not even the
 * verdict fits in max_bytes. */
bool render(const Report *report, const Rendering *rendering, Buffer *into, Error *error);

/* False only if the tables of this large spec make no difference to what render() writes. */
bool render_may_use(const Rendering *rendering, const Schema *schema, const TableSpec *spec);

/* Adds JSON text as vmstats writes it, and releases the value. */
void render_json_value(json_t *value, Buffer *into);

#endif
