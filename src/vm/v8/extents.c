/* Finds the innermost function around an offset in a file. */
#include "extents.h"

typedef struct {
    uint64_t start, end;
    JsFunction *function;
} Extent;

typedef LIST(const Extent *) FileExtents;

/* A deopt loop asks the same question again and again, so only new extents are searched. */
typedef struct {
    size_t searched;
    const Extent *narrowest;
} Answer;

void extents_add(Extents *extents, JsFunction *function, uint64_t start, uint64_t end)
{
    Name file = function->id.file;
    const uint64_t range[] = {(uintptr_t)file, start, end};
    Extent *extent = map_get(&extents->by_range, BYTES_OF(range), sizeof *extent);
    if (!extent->function) {
        FileExtents *of_file = map_get(&extents->by_file, BYTES_OF(file), sizeof *of_file);
        *LIST_APPEND(*of_file) = extent;
    }
    *extent = (Extent){start, end, function};
}

static bool is_narrower(const Extent *a, const Extent *b)
{
    int order = ORDER_OF(a->end - a->start, b->end - b->start);
    return order ? order < 0 : a->start > b->start;
}

JsFunction *extents_find(Extents *extents, Name file, int64_t offset)
{
    const FileExtents *of_file = map_find(&extents->by_file, BYTES_OF(file));
    if (!of_file || offset < 0)
        return NULL;
    uint64_t at = (uint64_t)offset;
    const uint64_t question[] = {(uintptr_t)file, at};
    Answer *answer = map_get(&extents->answers, BYTES_OF(question), sizeof *answer);
    for (; answer->searched < of_file->count; answer->searched++) {
        const Extent *extent = of_file->items[answer->searched];
        if (extent->start <= at && at < extent->end &&
            (!answer->narrowest || is_narrower(extent, answer->narrowest)))
            answer->narrowest = extent;
    }
    return answer->narrowest ? answer->narrowest->function : NULL;
}

void extents_release(Extents *extents)
{
    for (size_t i = 0; i < extents->by_file.values.count; i++)
        free((void *)((FileExtents *)extents->by_file.values.items[i])->items);
    map_release(&extents->by_range);
    map_release(&extents->by_file);
    map_release(&extents->answers);
}
