/* Gives a profile the line numbers of another commit, so that the runs of a level can be added up
 * although edits moved their functions. */
#include "levels.h"
#include "vmstats/model/fingerprint.h"

/* For each line of a file, its number in `model`, or nothing if that cannot be known. A line that
 * was edited keeps its distance from the one before. The caller frees `items`. */
static LineNumbers moves_of(const SourceFile *file, const Places *model)
{
    LineNumbers moves = {0};
    size_t other = names_find(&model->file_names, text_of(file->name));
    if (other == NAME_ABSENT || !file->line_count || !model->files.items[other].line_count)
        return moves;
    LineDiff diff = line_diff(file, &model->files.items[other]);
    *LIST_APPEND(moves) = 0;
    for (uint32_t line = 1, moved = 0; line <= file->line_count; line++) {
        uint32_t partner = line_diff_partner(&diff, 0, line);
        *LIST_APPEND(moves) = moved = partner ? partner : moved + 1;
    }
    line_diff_release(&diff);
    return moves;
}

static uint32_t moved_line(const LineNumbers *moves, FileId file, uint32_t line)
{
    return file != NO_FILE && line < moves[file].count ? moves[file].items[line] : line;
}

void profile_move_lines(Profile *profile, const Places *sources, const Places *model)
{
    const Places *places = &profile->places;
    Profile moved = {.lacks_times = profile->lacks_times};
    LineNumbers *moves = memory_new(places->files.count, sizeof *moves);
    for (FileId i = 0; i < places->files.count; i++) {
        Text name = text_of(places->files.items[i].name);
        const SourceFile *file = &sources->files.items[names_find(&sources->file_names, name)];
        moves[i] = moves_of(file, model);
        places_file(&moved.places, name, text_of(""));
        if (moves[i].count == 0)
            places_set_hashes(&moved.places, i, file->line_hashes, file->line_count);
    }
    uint32_t *nodes = memory_new(profile->nodes.count, sizeof *nodes);
    for (size_t i = 0; i < profile->nodes.count; i++) {
        const CallNode *node = &profile->nodes.items[i];
        const Function *was = &places->functions.items[node->place.function];
        FunctionId function = places_function(&moved.places, text_of(was->name), was->file,
                                              moved_line(moves, was->file, was->first_line));
        places_extend(&moved.places, function, moved_line(moves, was->file, was->last_line));
        nodes[i] = profile_node(&moved, node->parent == NO_NODE ? NO_NODE : nodes[node->parent],
                                (Place){function, moved_line(moves, was->file, node->place.line)});
        profile_add_at(&moved, nodes[i], node->self);
    }
    for (size_t i = 0; i < places->files.count; i++)
        free(moves[i].items);
    free(moves);
    free(nodes);
    profile_release(profile);
    *profile = moved;
}
