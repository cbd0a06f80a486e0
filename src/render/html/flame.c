/* The data of the flame graph, which flame.js draws. It stands in three attributes:
 *   data-functions   a line for each, with tabs between its marks, name, and file with line. The
 *                    marks are l for a library or the runtime, e for edited, and s for a symptom
 *   data-frames      a line for each: the parent's number (-1 for none; always an earlier one), the
 *                    function's, and the base's and head's time with all that the frame calls
 *   data-sides       the base's and head's whole time, their samples, and the factor by which the
 *                    machine seems to have slowed the head */
#include "html.h"

#include <inttypes.h>

/* More would be slow to open. The narrowest are left out, and their callers keep their time. */
enum { MOST_FRAMES = 50000 };

/* The nodes of the call tree that differ only in the lines of their stack. */
typedef struct {
    uint32_t parent, function;
    double total[SIDE_COUNT];
    uint32_t number; /* on the page */
} Frame;

typedef LIST(Frame) Frames;

const CallTree *flame_tree(const Writer *writer)
{
    const CallTree *tree = writer->report->trend ? NULL : report_call_tree(writer->report);
    return tree && tree->total[BASE] + tree->total[HEAD] > 0 ? tree : NULL;
}

static Frames frames_of(const CallTree *tree)
{
    Frames frames = {0};
    Names keys = {0};
    uint32_t *frame_of = memory_new(tree->node_count, sizeof *frame_of);
    for (size_t i = 0; i < tree->node_count; i++) {
        const TreeNode *node = &tree->nodes[i];
        uint32_t key[] = {node->parent == NO_NODE ? NO_NODE : frame_of[node->parent],
                          node->function};
        frame_of[i] = (uint32_t)names_intern(&keys, BYTES_OF(key));
        if (frame_of[i] >= frames.count)
            *LIST_APPEND(frames) = (Frame){.parent = key[0], .function = key[1]};
        for (size_t side = 0; side < SIDE_COUNT; side++)
            frames.items[frame_of[i]].total[side] += node->self[side];
    }
    for (size_t i = frames.count; i-- > 0;) {
        const Frame *frame = &frames.items[i];
        for (size_t side = 0; side < SIDE_COUNT && frame->parent != NO_NODE; side++)
            frames.items[frame->parent].total[side] += frame->total[side];
    }
    free(frame_of);
    names_release(&keys);
    return frames;
}

static double width_of(const Frame *frame)
{
    return fmax(frame->total[BASE], frame->total[HEAD]);
}

/* A frame must be wider than this. No caller is narrower than its callee. */
static double least_width(const Frames *frames)
{
    if (frames->count <= MOST_FRAMES)
        return 0;
    double *widths = memory_new(frames->count, sizeof *widths);
    for (size_t i = 0; i < frames->count; i++)
        widths[i] = width_of(&frames->items[i]);
    doubles_sort(widths, frames->count);
    double least = widths[frames->count - 1 - MOST_FRAMES];
    free(widths);
    return least;
}

static void put_function(Writer *writer, const TreeFunction *function)
{
    put(writer, "%s%s%s&#9;%s&#9;",
        function->origin == ORIGIN_OWN && function->place.file ? "" : "l",
        function->source == SOURCE_CHANGED ? "e" : "", function->has_symptom ? "s" : "",
        text(writer, function->place.function));
    if (function->place.file)
        put(writer, "%s", text(writer, function->place.file));
    if (function->place.file && function->place.line)
        put(writer, ":%" PRIu64, function->place.line);
    put(writer, "\n");
}

/* Returns the width of the widest frame that was left out, or 0. */
static double put_data(Writer *writer, const CallTree *tree)
{
    put(writer, " data-functions=\"");
    for (size_t i = 0; i < tree->function_count; i++)
        put_function(writer, &tree->functions[i]);
    put(writer, "\" data-frames=\"");
    Frames frames = frames_of(tree);
    double least = least_width(&frames);
    uint32_t count = 0;
    for (Frame *frame = frames.items; frame < LIST_END(frames); frame++) {
        if (width_of(frame) <= least)
            continue;
        frame->number = count++;
        put(writer, "%lld %" PRIu32 " %.10g %.10g\n",
            frame->parent == NO_NODE ? -1LL : frames.items[frame->parent].number, frame->function,
            frame->total[BASE], frame->total[HEAD]);
    }
    put(writer, "\"");
    free(frames.items);
    return least;
}

static void put_sides(Writer *writer, const CallTree *tree)
{
    const Report *report = writer->report;
    size_t last = report->runs.count - 1;

    /* Those of a program that waits stand for no time. */
    double samples[SIDE_COUNT] = {0};
    for (size_t i = 0; i < tree->node_count; i++) {
        for (size_t side = 0; side < SIDE_COUNT; side++)
            samples[side] +=
                tree->nodes[i].self[side] > 0 ? (double)tree->nodes[i].samples[side] : 0;
    }
    put(writer, " data-sides=\"%.10g %.10g %.0f %.0f %.4g\"", tree->total[BASE], tree->total[HEAD],
        samples[BASE], samples[HEAD],
        tree->has_base ? report_time_section(report)->time_changes[last].speed : 1);
    if (tree->has_base)
        put(writer, " data-base=\"%s\" data-head=\"%s\"",
            text(writer, report->runs.items[0].heading),
            text(writer, report->runs.items[last].heading));
}

/* ---- From a finding to its function ---- */

/* The graph is of the whole, so a part's function is looked up by its place. A finding of the VM's
 * counters may lack the line, and name the function differently. */
static size_t function_of(const CallTree *tree, const Finding *finding)
{
    const Location *wanted = finding->function ? &finding->function->place : &finding->place;
    const TreeFunction *best = NULL;
    for (const TreeFunction *each = tree->functions; each < tree->functions + tree->function_count;
         each++) {
        const Location *place = &each->place;
        if (wanted->file && (!place->file || strcmp(place->file, wanted->file) != 0))
            continue;
        bool is_named = wanted->function && strcmp(place->function, wanted->function) == 0;
        if (is_named && (!wanted->line || wanted->line == place->line))
            return (size_t)(each - tree->functions);
        bool encloses = wanted->file && wanted->line && place->line <= wanted->line &&
                        wanted->line <= each->last_line;
        if (encloses && (!best || place->line > best->place.line))
            best = each;
    }
    return best ? (size_t)(best - tree->functions) : NAME_ABSENT;
}

const char *flame_anchor(Writer *writer, const Finding *finding)
{
    const CallTree *tree = flame_tree(writer);
    if (!tree || finding->run + 1 != writer->report->runs.count)
        return NULL;
    if (function_of(tree, finding) == NAME_ABSENT)
        return "flame";
    for (size_t i = 0; i < writer->page->findings.count; i++) {
        if (writer->page->findings.items[i].finding == finding)
            return arena_format(&writer->arena, "flame-%zu", i + 1);
    }
    return NULL;
}

static void put_anchors(Writer *writer, const CallTree *tree)
{
    for (size_t i = 0; i < writer->page->findings.count; i++) {
        const Finding *finding = writer->page->findings.items[i].finding;
        size_t function = function_of(tree, finding);
        if (function != NAME_ABSENT && finding->run + 1 == writer->report->runs.count)
            put(writer, "<span id=\"flame-%zu\" data-function=\"%zu\" data-finding=\"%zu\"></span>",
                i + 1, function, i + 1);
    }
}

void flame_put(Writer *writer)
{
    const CallTree *tree = flame_tree(writer);
    if (!tree)
        return;
    put(writer, "<details id=\"flame\" data-unit=\"%s\"", tree->is_in_samples ? "samples" : "us");
    put_sides(writer, tree);
    double least = put_data(writer, tree);
    put(writer, " open><summary>Flame graph</summary>\n<p>A box is a function, as wide as its "
                "time, above what it calls. Choose one to zoom in.");
    if (least > 0)
        put(writer, " Boxes of %s or less are left out.",
            figure_of_time(least, tree->is_in_samples).text);
    put(writer, "</p><noscript><p>The graph needs JavaScript.</p></noscript>");
    put_anchors(writer, tree);
    put(writer, "</details>\n");
}
