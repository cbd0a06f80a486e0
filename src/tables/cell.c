/* Arithmetic on cells, which may be exact integers, reals or unknown. */
#include "vmstats/tables/report.h"

#include <math.h>

Cell cell_of_count(uint64_t count)
{
    return (Cell){.kind = CELL_INTEGER, .magnitude = count};
}

Cell cell_of_real(double real)
{
    return isfinite(real) ? (Cell){.kind = CELL_REAL, .real = real} : (Cell){0};
}

Cell cell_of_bound(double at_most)
{
    return isfinite(at_most) ? (Cell){.has_bound = true, .at_most = at_most} : (Cell){0};
}

double cell_number(const Cell *cell)
{
    if (cell->kind == CELL_INTEGER)
        return cell->negative ? -(double)cell->magnitude : (double)cell->magnitude;
    return cell->kind == CELL_REAL ? cell->real : NAN;
}

double cell_nearest(const Cell *cell, const Cell *other)
{
    return cell->has_bound && other->kind != CELL_NULL ? fmin(cell->at_most, cell_number(other))
                                                       : cell_number(cell);
}

Cell cell_difference(const Cell *from, const Cell *to)
{
    if (from->kind == CELL_INTEGER && to->kind == CELL_INTEGER) {
        Cell difference = {.kind = CELL_INTEGER, .negative = to->negative};
        if (from->negative != to->negative) {
            if (!__builtin_add_overflow(from->magnitude, to->magnitude, &difference.magnitude))
                return difference;
        } else if (to->magnitude >= from->magnitude) {
            difference.magnitude = to->magnitude - from->magnitude;
            difference.negative &= difference.magnitude > 0;
            return difference;
        } else {
            difference.magnitude = from->magnitude - to->magnitude;
            difference.negative = !to->negative;
            return difference;
        }
    }
    return cell_of_real(cell_number(to) - cell_number(from));
}

double cell_ceiling(const Cell *cell)
{
    return cell->has_bound ? cell->at_most : cell->kind == CELL_NULL ? INFINITY : cell_number(cell);
}

double cell_change(const Cell *from, const Cell *to)
{
    Cell difference = cell_difference(from, to);
    double base = fabs(cell_number(from));
    return base > 0 ? cell_number(&difference) / base : NAN;
}

bool cell_changed(const Cell *from, const Cell *to)
{
    /* With four repetitions a side, one overlap makes any change not significant. */
    const double plain_factor = 5;
    bool is_plain = cell_number(from) > 0 && cell_number(to) >= plain_factor * cell_number(from);
    if (to->has_p && to->p >= SIGNIFICANCE && !is_plain)
        return false;
    Cell difference = cell_difference(from, to);
    if (difference.kind != CELL_NULL)
        return cell_number(&difference) != 0;
    return isnan(cell_number(from)) != isnan(cell_number(to));
}

bool unit_is_fraction(Unit unit)
{
    return unit == UNIT_SHARE || unit == UNIT_CUMULATIVE || unit == UNIT_RATE;
}

bool unit_is_amount(Unit unit)
{
    return unit == UNIT_COUNT || unit == UNIT_BYTES || unit == UNIT_MEMORY ||
           unit == UNIT_MICROSECONDS;
}

Tone tone_of(Better better, double delta)
{
    if (better == BETTER_NEITHER || delta == 0 || isnan(delta))
        return TONE_NEUTRAL;
    return (delta > 0) == (better == BETTER_HIGHER) ? TONE_BETTER : TONE_WORSE;
}

const char *tone_word(Tone tone)
{
    static const char *const words[] = {
        [TONE_NEUTRAL] = "", [TONE_BETTER] = "better", [TONE_WORSE] = "worse"};
    return words[tone];
}
