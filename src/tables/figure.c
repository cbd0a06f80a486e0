/* Formats numbers for people. vmstats never sets LC_NUMERIC, so the decimal point is always a
 * dot. */
#include "vmstats/tables/time_change.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static Figure format(const char *layout, ...) PRINTF_LIKE(1, 2);

static Figure format(const char *layout, ...)
{
    Figure figure;
    va_list arguments;
    va_start(arguments, layout);
    vsnprintf(figure.text, sizeof figure.text, layout, arguments);
    va_end(arguments);
    return figure;
}

/* Puts commas into the first run of digits. */
static Figure grouped(Figure plain)
{
    Figure figure = {{0}};
    size_t start = strcspn(plain.text, "0123456789");
    size_t end = start + strspn(plain.text + start, "0123456789");
    for (size_t from = 0, to = 0; plain.text[from] && to + 2 < sizeof figure.text; from++) {
        if (from > start && from < end && (end - from) % 3 == 0)
            figure.text[to++] = ',';
        figure.text[to++] = plain.text[from];
    }
    return figure;
}

Figure figure_of_fraction(double fraction)
{
    /* Rounding must not turn a few misses into none, or a rare event into never. */
    if (fraction > 0 && fraction < 0.0005)
        return format("<0.1%%");
    if (fraction >= 0.99995 && fraction < 1)
        return format(">99.99%%");
    return grouped(
        format(fraction >= 0.9995 && fraction < 1 ? "%.2f%%" : "%.1f%%", 100 * fraction));
}

Figure figure_of_count(double count)
{
    return grouped(format(count == floor(count) ? "%.0f" : "%.1f", count));
}

Figure figure_rounded(double count)
{
    static const struct {
        double size;
        const char *suffix;
    } scales[] = {{1e12, "T"}, {1e9, "G"}, {1e6, "M"}};
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        if (fabs(count) >= scales[i].size)
            return grouped(format("%.1f%s", count / scales[i].size, scales[i].suffix));
    }
    return figure_of_count(fabs(count) < 100 ? count : round(count));
}

Figure figure_of_time(double amount, bool is_in_samples)
{
    double size = fabs(amount);
    if (is_in_samples)
        return format("%s sample%s", figure_of_count(round(amount)).text, plural(round(size)));
    if (size >= 999500)
        return grouped(format("%.*f s", size < 1e7 ? 2 : 1, amount / 1e6));
    if (size >= 999.5)
        return format("%.*f ms", size < 1e4, amount / 1000);
    return format(size > 0 ? "%.3g us" : "%.0f", amount);
}

static Figure figure_of_memory(double bytes)
{
    double kib = bytes / 1024;
    if (fabs(kib) >= 1024 * 1024)
        return grouped(format("%.2f GiB", kib / 1024 / 1024));
    return grouped(fabs(kib) >= 1024 ? format("%.1f MiB", kib / 1024)
                                     : format(kib == 0 ? "%.0f" : "%.0f KiB", kib));
}

Figure figure_of(const Cell *cell, Unit unit)
{
    if (cell->kind == CELL_NULL || cell->kind == CELL_TEXT)
        return format("-");
    if (unit_is_fraction(unit))
        return figure_of_fraction(cell_number(cell));
    if (unit == UNIT_MICROSECONDS)
        return figure_of_time(cell_number(cell), false);
    if (unit == UNIT_MEMORY)
        return figure_of_memory(cell_number(cell));
    if (unit == UNIT_RATIO)
        return grouped(format("%.2f", cell_number(cell)));
    /* The median of an even number of counts may end in a half, which matters only in a few. */
    if (cell->kind == CELL_REAL)
        return figure_of_count(fabs(cell->real) < 10 ? cell->real : round(cell->real));
    Figure digits = format("%s%" PRIu64, cell->negative ? "-" : "", cell->magnitude);
    return unit == UNIT_NUMBER ? digits : grouped(digits);
}

static Figure signed_hundredths(double fraction, const char *suffix)
{
    if (fraction == 0)
        return format("0");
    if (fabs(fraction) < 0.00005)
        return format("\u22480%s", suffix);
    int decimals = fabs(fraction) < 0.001 ? 2 : fabs(fraction) < 10;
    return grouped(format("%+.*f%s", decimals, 100 * fraction, suffix));
}

Figure figure_of_delta(const Cell *delta, Unit unit)
{
    if (delta->kind != CELL_NULL && unit_is_fraction(unit))
        return signed_hundredths(cell_number(delta), " pt");
    return format("%s%s", cell_number(delta) > 0 ? "+" : "", figure_of(delta, unit).text);
}

Figure figure_of_change(const Cell *from, const Cell *to)
{
    double base = cell_number(from);
    double head = cell_number(to);
    if (isnan(base) || isnan(head))
        return format(isnan(base) && isnan(head) ? "-" : "unknown");
    if (base == head)
        return format("0");
    if (base == 0 || head == 0)
        return format(base == 0 ? "new" : "gone");
    return signed_hundredths(cell_change(from, to), "%");
}

const char *plural(double count)
{
    return count == 1 ? "" : "s";
}
