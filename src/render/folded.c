/* Folded stacks, for speedscope and flamegraph.pl: a line for each stack, with its samples. A
 * comparison has the first run's samples and then the last's, as a differential flame graph needs.
 */
#include "page.h"
#include "vmstats/tables/call_tree.h"

#include <inttypes.h>
#include <math.h>

/* A ; would start another frame. */
static void add_frame(Buffer *into, const TreeFunction *function, uint32_t line)
{
    buffer_add_replacing(into, text_of(function->place.function), ";", ",");
    if (function->place.file) {
        buffer_add_string(into, " (");
        buffer_add_replacing(into, text_of(function->place.file), ";", ",");
    }
    if (line)
        buffer_format(into, ":%" PRIu32, line);
    buffer_add_string(into, function->place.file ? ")" : "");
}

/* Three repetitions against one must not look like three times the samples. */
static double scale_of_base(const Report *report)
{
    return fmax(1, (double)report->runs.items[report->runs.count - 1].repetitions) /
           fmax(1, (double)report->runs.items[0].repetitions);
}

void write_folded(const Report *report, const Rendering *rendering, Buffer *into)
{
    (void)rendering;
    const CallTree *tree = report_call_tree(report);
    size_t *ends = memory_new(tree->node_count, sizeof *ends); /* of each node's text in `stack` */
    Buffer stack = {0};
    for (size_t i = 0; i < tree->node_count; i++) {
        const TreeNode *node = &tree->nodes[i];
        buffer_truncate(&stack, node->parent == NO_NODE ? 0 : ends[node->parent]);
        buffer_add_string(&stack, stack.size ? ";" : "");
        add_frame(&stack, &tree->functions[node->function], node->line);
        ends[i] = stack.size;
        if (node->samples[BASE] == 0 && node->samples[HEAD] == 0)
            continue;
        if (text_starts(text_trim_start(buffer_text(&stack)), "::")) /* a CI service's command */
            buffer_add_string(into, "|");
        buffer_add_without_ci_commands(into, buffer_text(&stack), "(");
        if (tree->has_base)
            buffer_format(into, " %.0f", (double)node->samples[BASE] * scale_of_base(report));
        buffer_format(into, " %" PRIu64 "\n", node->samples[HEAD]);
    }
    buffer_release(&stack);
    free(ends);
}
