/* The stacks of one run, or of two side by side, as one tree. A function or line that both runs
 * have is one, wherever it moved. Findings by time, flame graphs and folded stacks read it. */
#ifndef VMSTATS_TABLES_CALL_TREE_H
#define VMSTATS_TABLES_CALL_TREE_H

#include "vmstats/tables/report.h"

/* A summary has only a head. */
enum { BASE, HEAD, SIDE_COUNT };

typedef struct TreeFunction {
    const Row *row;      /* of the table of functions; may be NULL */
    Location place;      /* with its first line; the head's, if that has the function */
    uint32_t last_line;  /* 0 if not known */
    uint32_t first_edit; /* the first line of the head's that changed; 0 if there is none */
    Origin origin;
    SourceChange source;
    bool in_side[SIDE_COUNT]; /* it was sampled there */
    bool has_symptom;         /* the VM's counters have something to say of it */

    /* Only for the function of a finding, if its file is at hand: see render/source_lines.h. */
    struct TextLine {
        const char *text; /* printable */
        bool is_edited;
    } * text;
    uint32_t text_start, text_count;
} TreeFunction;

typedef struct {
    uint32_t parent; /* always an earlier node, or NO_NODE */
    uint32_t function;
    uint32_t line; /* as in the function's place; 0 if unknown, or only the base has that line */
    bool is_changed_line;
    double self[SIDE_COUNT];      /* of the stacks that end here: the mean over the repetitions */
    uint64_t samples[SIDE_COUNT]; /* of those stacks, in all repetitions */
} TreeNode;

/* All of it is in its section's arena. Nodes are in the order of a walk: each is followed by all
 * that are below it, and children are sorted by name and line. */
typedef struct CallTree {
    TreeFunction *functions;
    size_t function_count;
    TreeNode *nodes;
    size_t node_count;
    bool is_in_samples; /* or else in microseconds */
    bool has_base;
    double total[SIDE_COUNT];
} CallTree;

/* The tree of the whole: of the last run, beside the first if there are several. May be NULL. */
const CallTree *report_call_tree(const Report *report);

#endif
