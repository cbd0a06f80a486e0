/* Puts a profile's functions and nodes in an order that depends only on what it holds, and not on
 * the order in which threads or files brought it. */
#include "vmstats/model/profile.h"

typedef struct {
    const Function *function;
    const char *file;
} SortedFunction;

static int compare_functions(const void *left, const void *right)
{
    const SortedFunction *a = left;
    const SortedFunction *b = right;
    int order = strcmp(a->function->name, b->function->name);
    order = order ? order : strcmp(a->file, b->file);
    return order ? order : ORDER_OF(a->function->first_line, b->function->first_line);
}

FunctionId *places_sorted_functions(const Places *places)
{
    size_t count = places->functions.count;
    SortedFunction *sorted = memory_new(count, sizeof *sorted);
    for (FunctionId i = 0; i < count; i++) {
        const SourceFile *file = places_file_of(places, i);
        sorted[i] = (SortedFunction){&places->functions.items[i], file ? file->name : ""};
    }
    list_sort(sorted, count, sizeof *sorted, compare_functions);
    FunctionId *ids = memory_new(count, sizeof *ids);
    for (size_t i = 0; i < count; i++)
        ids[i] = (FunctionId)(sorted[i].function - places->functions.items);
    free(sorted);
    return ids;
}

typedef struct {
    uint32_t rank, line, node;
} Child;

static int compare_children(const void *left, const void *right)
{
    const Child *a = left;
    const Child *b = right;
    return a->rank != b->rank ? ORDER_OF(a->rank, b->rank) : ORDER_OF(a->line, b->line);
}

/* Returns all nodes, with the children of each parent together and sorted: first the roots, and
 * then by the parent's number. */
static Child *sorted_children(const Profile *profile, const uint32_t *ranks)
{
    size_t count = profile->nodes.count;
    const CallNode *nodes = profile->nodes.items;

    /* NO_NODE + 1 wraps to 0, the group of the roots. */
    uint32_t *starts = memory_new(count + 2, sizeof *starts);
    for (size_t i = 0; i < count; i++)
        starts[(uint32_t)(nodes[i].parent + 1) + 1]++;
    for (size_t group = 1; group <= count; group++)
        starts[group] += starts[group - 1];
    Child *children = memory_new(count, sizeof *children);
    for (uint32_t i = 0; i < count; i++)
        children[starts[(uint32_t)(nodes[i].parent + 1)]++] =
            (Child){ranks ? ranks[nodes[i].place.function] : nodes[i].place.function,
                    nodes[i].place.line, i};
    for (size_t group = 0, first = 0; group <= count; first = starts[group++]) {
        if (starts[group] - first > 1)
            list_sort(children + first, starts[group] - first, sizeof *children, compare_children);
    }
    free(starts);
    return children;
}

Visit *profile_walk_by(const Profile *profile, const uint32_t *ranks)
{
    size_t count = profile->nodes.count;
    const CallNode *nodes = profile->nodes.items;
    uint32_t *sizes = memory_new(count, sizeof *sizes);
    for (size_t i = count; i-- > 0;) {
        sizes[i]++;
        if (nodes[i].parent != NO_NODE)
            sizes[nodes[i].parent] += sizes[i];
    }

    /* A parent's number is below its children's, so its position is known before theirs. */
    Child *children = sorted_children(profile, ranks);
    uint32_t *positions = memory_new(count, sizeof *positions);
    Visit *visits = memory_new(count, sizeof *visits);
    for (uint32_t i = 0, next = 0, parent = NO_NODE; i < count; i++) {
        uint32_t node = children[i].node;
        if (nodes[node].parent != parent) {
            parent = nodes[node].parent;
            next = positions[parent] + 1;
        }
        positions[node] = next;
        visits[next] = (Visit){node, next + sizes[node],
                               parent == NO_NODE ? 0 : visits[positions[parent]].depth + 1};
        next += sizes[node];
    }
    free(positions);
    free(children);
    free(sizes);
    return visits;
}

Visit *profile_walk(const Profile *profile)
{
    FunctionId *sorted = places_sorted_functions(&profile->places);
    uint32_t *ranks = memory_new(profile->places.functions.count, sizeof *ranks);
    for (uint32_t rank = 0; rank < profile->places.functions.count; rank++)
        ranks[sorted[rank]] = rank;
    free(sorted);
    Visit *visits = profile_walk_by(profile, ranks);
    free(ranks);
    return visits;
}
