/* Reads V8's .cpuprofile, as Node, Deno and browsers write it: the type Profiler.Profile of the
 * DevTools protocol. `nodes` is a tree of calls, `samples` names a node for each sample, and
 * `timeDeltas` has the microseconds before each. Its lines count from 0, but for `positionTicks`.
 */
#include "readers.h"

typedef struct {
    const json_t *json;
    size_t parent; /* its position among the nodes, or NAME_ABSENT */
    FunctionId function;
    Weight self;
} Node;

typedef struct {
    Reader *reader;
    Names ids;
    Node *nodes;
    size_t count;
} Tree;

static size_t find_node(const Tree *tree, const json_t *json)
{
    json_int_t id = json_integer_value(json);
    return json_is_integer(json) ? names_find(&tree->ids, BYTES_OF(id)) : NAME_ABSENT;
}

static bool read_node(Tree *tree, json_t *json, size_t position)
{
    json_int_t id = 0;
    json_int_t line = -1;
    const char *name = NULL;
    const char *url = "";
    if (json_unpack(json, "{s:I, s:{s:s, s?s, s?I}}", "id", &id, "callFrame", "functionName", &name,
                    "url", &url, "lineNumber", &line) != 0 ||
        line < -1 || line >= UINT32_MAX || names_intern(&tree->ids, BYTES_OF(id)) != position)
        return false;

    /* The name of a regular expression is its text, which may hold what the program was given. */
    name = text_starts(text_of(name), "RegExp: ") ? "(regular expression)" : name;
    FileId file = reader_source_file(tree->reader, text_of(url));
    FunctionId function = places_function(&reader_profile(tree->reader)->places, text_of(name),
                                          file, file == NO_FILE ? 0 : (uint32_t)(line + 1));
    tree->nodes[position] = (Node){.json = json, .parent = NAME_ABSENT, .function = function};
    return true;
}

/* Node lists each node's children, and a browser's trace names its parent. */
static bool link_node(Tree *tree, size_t position)
{
    const json_t *parent = json_object_get(tree->nodes[position].json, "parent");
    if (parent && (tree->nodes[position].parent = find_node(tree, parent)) == NAME_ABSENT)
        return false;
    const json_t *children = json_object_get(tree->nodes[position].json, "children");
    for (size_t i = 0; i < json_array_size(children); i++) {
        size_t child = find_node(tree, json_array_get(children, i));
        if (child == NAME_ABSENT || child == position)
            return false;
        tree->nodes[child].parent = position;
    }
    return true;
}

/* Each sample stands for the mean interval: a single one may be negative, or span a pause. */
static bool read_samples(Tree *tree, const json_t *document)
{
    const json_t *samples = json_object_get(document, "samples");
    const json_t *deltas = json_object_get(document, "timeDeltas");
    if (deltas && json_array_size(deltas) != json_array_size(samples))
        return false;
    double total = 0;
    for (size_t i = 0; i < json_array_size(samples); i++) {
        size_t node = find_node(tree, json_array_get(samples, i));
        if (node == NAME_ABSENT)
            return false;
        tree->nodes[node].self.samples++;
        total += i ? json_number_value(json_array_get(deltas, i)) : 0;
    }
    double interval = json_array_size(samples) > 1 && total > 0 && total < 0x1p53
                          ? total / (double)(json_array_size(samples) - 1)
                          : 0;
    for (Node *node = tree->nodes; node < tree->nodes + tree->count; node++) {
        const json_t *hits = json_object_get(node->json, "hitCount");
        if (!samples && hits && !count_from_json(hits, &node->self.samples))
            return false;
        node->self.microseconds = (uint64_t)((double)node->self.samples * interval + 0.5);
    }
    return true;
}

/* Only the innermost frame has lines, and those ticks may be fewer or more than its samples. */
static void add_by_lines(Profile *profile, const Node *node, Place *frames, size_t depth)
{
    const json_t *ticks = json_object_get(node->json, "positionTicks");
    bool has_file = profile->places.functions.items[node->function].file != NO_FILE;
    Weight left = node->self;
    for (size_t i = 0; has_file && i < json_array_size(ticks) && left.samples; i++) {
        const json_t *tick = json_array_get(ticks, i);
        uint64_t line = 0;
        Weight weight = {0};
        if (!count_from_json(json_object_get(tick, "line"), &line) || line > UINT32_MAX ||
            !count_from_json(json_object_get(tick, "ticks"), &weight.samples))
            continue;
        weight.samples = weight.samples < left.samples ? weight.samples : left.samples;
        weight.microseconds = weight.samples == left.samples
                                  ? left.microseconds
                                  : left.microseconds / left.samples * weight.samples;
        left.samples -= weight.samples;
        left.microseconds -= weight.microseconds;
        frames[depth - 1].line = (uint32_t)line;
        profile_add_stack(profile, frames, depth, weight);
    }
    frames[depth - 1].line = 0;
    profile_add_stack(profile, frames, depth, left);
}

static void add_stacks(const Tree *tree)
{
    Place frames[STACK_DEPTH_LIMIT];
    for (const Node *node = tree->nodes; node < tree->nodes + tree->count; node++) {
        if (node->self.samples == 0)
            continue;
        size_t first = STACK_DEPTH_LIMIT;
        frames[--first] = (Place){node->function, 0};

        /* The outermost node is "(root)", which is no function. */
        for (size_t at = node->parent;
             first > 0 && at != NAME_ABSENT && tree->nodes[at].parent != NAME_ABSENT;
             at = tree->nodes[at].parent)
            frames[--first] = (Place){tree->nodes[at].function, 0};
        add_by_lines(reader_profile(tree->reader), node, frames + first, STACK_DEPTH_LIMIT - first);
    }
}

/* A node is followed upwards until one that was seen before, which must not be of the same walk. */
static bool is_a_tree(const Tree *tree)
{
    size_t *walks = memory_new(tree->count, sizeof *walks);
    size_t roots = 0;
    bool has_circle = false;
    for (size_t i = 0; i < tree->count; i++) {
        size_t at = i;
        for (; at != NAME_ABSENT && !walks[at]; at = tree->nodes[at].parent)
            walks[at] = i + 1;
        has_circle |= at != NAME_ABSENT && walks[at] == i + 1;
        roots += tree->nodes[i].parent == NAME_ABSENT;
    }
    free(walks);
    return roots == 1 && !has_circle;
}

bool cpuprofile_claims(const json_t *document)
{
    return json_object_get(json_array_get(json_object_get(document, "nodes"), 0), "callFrame");
}

void cpuprofile_read(Reader *reader, json_t *document)
{
    const json_t *nodes = json_object_get(document, "nodes");
    Tree tree = {.reader = reader, .count = json_array_size(nodes)};
    tree.nodes = memory_new(tree.count, sizeof *tree.nodes);
    bool valid = true;
    for (size_t i = 0; i < tree.count && valid; i++)
        valid = read_node(&tree, json_array_get(nodes, i), i);
    for (size_t i = 0; i < tree.count && valid; i++)
        valid = link_node(&tree, i);
    if (!valid || !is_a_tree(&tree))
        reader_fail(reader, "this CPU profile is damaged, as its nodes make no tree of calls; "
                            "make it again");
    else if (!read_samples(&tree, document))
        reader_fail(reader, "this CPU profile is damaged, as its samples do not fit its nodes or "
                            "its times; make it again");
    else
        add_stacks(&tree);
    reader->data->dumps++;
    names_release(&tree.ids);
    free(tree.nodes);
}
