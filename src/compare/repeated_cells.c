/* Makes one cell of a run's repetitions: their median, with its spread. */
#include "join.h"

#include <math.h>

void repeated_cells_add(RepeatedCells *repetitions, Cell cell)
{
    repetitions->bounded += cell.has_bound;
    cell = cell.has_bound ? cell_of_real(cell.at_most) : cell;
    if (cell.kind == CELL_NULL)
        return;
    *LIST_APPEND(repetitions->cells) = cell;
    *LIST_APPEND(repetitions->values) = cell_number(&cell);
}

static int compare_cells(const void *left, const void *right)
{
    const Cell *a = left;
    const Cell *b = right;
    if (a->kind == CELL_REAL && b->kind == CELL_REAL)
        return ORDER_OF(a->real, b->real);
    if (a->kind == CELL_INTEGER && b->kind == CELL_INTEGER && !a->negative && !b->negative)
        return ORDER_OF(a->magnitude, b->magnitude);
    Cell difference = cell_difference(b, a);
    return ORDER_OF(cell_number(&difference), 0);
}

static Cell median_of(const Cell *sorted, size_t count)
{
    const Cell *low = &sorted[(count - 1) / 2];
    const Cell *high = &sorted[count / 2];
    Cell gap = cell_difference(low, high);
    if (gap.kind == CELL_INTEGER && gap.magnitude % 2 == 0 && !low->negative)
        return cell_of_count(low->magnitude + gap.magnitude / 2);
    return cell_number(&gap) == 0 ? *low : cell_of_real((cell_number(low) + cell_number(high)) / 2);
}

Cell repeated_cells_median(RepeatedCells *repetitions)
{
    size_t count = repetitions->cells.count;
    if (count == 0)
        return (Cell){0};
    LIST_SORT(repetitions->cells, compare_cells);
    const Cell *sorted = repetitions->cells.items;
    Cell median = median_of(sorted, count);
    double middle = cell_number(&median);
    if (2 * repetitions->bounded >= count)
        return cell_of_bound(middle);
    double furthest = fmax(middle - cell_number(sorted), cell_number(&sorted[count - 1]) - middle);
    median.has_spread = count > 1 && (middle != 0 || furthest == 0);
    median.spread = middle != 0 ? furthest / fabs(middle) : 0;
    return median;
}

void repeated_cells_clear(RepeatedCells *repetitions)
{
    repetitions->cells.count = repetitions->values.count = repetitions->bounded = 0;
}

void repeated_cells_release(RepeatedCells *repetitions)
{
    free(repetitions->cells.items);
    free(repetitions->values.items);
    *repetitions = (RepeatedCells){0};
}
