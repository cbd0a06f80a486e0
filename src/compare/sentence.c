#include "rank.h"

#include <math.h>

static void add_name(Buffer *into, const Row *row)
{
    if (row->phrase)
        buffer_add_string(into, row->phrase);
    else if (strchr(row->key, ' ') || (row->key[0] >= 'a' && !strchr(row->key, '_')))
        buffer_format(into, QUOTED("%s"), row->key); /* it could be taken for our own words */
    else
        buffer_format(into, NAME("%s"), row->key);
}

static void add_from_to(Buffer *into, const Row *row, const char *column, size_t run)
{
    const Cell *cells = row_cell(row, column);
    Unit unit = row_unit(row, table_column(row->table, column));
    buffer_format(
        into, "%s to %s",
        (unit_is_amount(unit) ? figure_rounded(cell_number(&cells[0])) : figure_of(&cells[0], unit))
            .text,
        (unit_is_amount(unit) ? figure_rounded(cell_number(&cells[run]))
                              : figure_of(&cells[run], unit))
            .text);
}

static void fill_template(const Change *change, Text template, Buffer *into)
{
    bool rose = change->delta > 0;
    while (template.size) {
        buffer_add(into, text_take_field(&template, '{'));
        Text field = text_take_field(&template, '}');
        if (text_is(field, "row"))
            add_name(into, change->row);
        else if (text_is(field, "n"))
            buffer_add_string(into, figure_rounded(fabs(change->delta)).text);
        else if (text_is(field, "more"))
            buffer_add_string(into, rose ? "more" : "fewer");
        else if (text_is(field, "rose"))
            buffer_add_string(into, rose ? "rose" : "fell");
        else if (text_is(field, "note") && change->row->note)
            buffer_add_string(into, change->row->note);
    }
}

static void add_figures(const Change *change, Buffer *into)
{
    const char *beside = change->signal->beside;
    buffer_format(into, " (%s to %s", figure_rounded(change->from).text,
                  figure_rounded(change->to).text);
    if (beside && !isnan(row_number(change->row, beside))) {
        buffer_add_string(into, "; ");
        buffer_add_replacing(into, text_of(beside), "_", " ");
        buffer_add_string(into, " ");
        add_from_to(into, change->row, beside, change->run);
    }
    buffer_add_string(into, ")");
}

static void add_reason(const Change *change, Buffer *into)
{
    const Row *reason = change->reason;
    double base = cell_number(&reason->cells[0]);
    double head = cell_number(&reason->cells[change->run]);
    buffer_format(into, "; %s %s ", base == 0 ? "new" : "the", change->signal->reason_noun);
    if (reason->table->subject)
        buffer_format(into, QUOTED("%s"), reason->key);
    else
        add_name(into, reason);
    if (reason->note)
        buffer_format(into, " (%s)", reason->note);
    if (head == 0) {
        buffer_add_string(into, " is gone");
    } else if (base != 0) {
        buffer_add_string(into, " went from ");
        add_from_to(into, reason, reason->table->spec->columns[0].id, change->run);
    }
}

static void add_companions(const Change *change, Buffer *into)
{
    size_t count = change->companion_count;
    size_t named = count < MOST_COMPANIONS ? count : MOST_COMPANIONS;
    for (size_t i = 0; i < named; i++) {
        buffer_add_string(into, i == 0 ? "; " : i + 1 == count ? " and " : ", ");
        add_name(into, change->companions[i]);
    }
    if (count > named)
        buffer_format(into, " and %zu more", count - named);
    buffer_add_string(into, " moved by as much");
}

void sentence_of_change(const Change *change, Buffer *into)
{
    const Signal *signal = change->signal;
    const char *template =
        change->delta < 0 && signal->if_fell ? signal->if_fell : signal->sentence;
    fill_template(change, text_of(template), into);
    if (signal->kind == SIGNAL_AMOUNT)
        add_figures(change, into);
    if (change->row->note && !strstr(template, "{note}"))
        buffer_format(into, ": %s", change->row->note);
    if (change->replaced) {
        buffer_add_string(into, change->delta > 0 ? ", in place of " : ", giving way to ");
        add_name(into, change->replaced);
    }
    if (change->reason)
        add_reason(change, into);
    if (change->companion_count)
        add_companions(change, into);
}

void sentence_of_workload(const Row *yardstick, size_t run, bool in_step, bool is_alone,
                          Buffer *into)
{
    double change = cell_change(&yardstick->cells[0], &yardstick->cells[run]);
    buffer_format(into, "%s %s by %s (", yardstick->metric->title, change > 0 ? "rose" : "fell",
                  figure_of_fraction(fabs(change)).text);
    add_from_to(into, yardstick, "value", run);
    if (!is_alone)
        buffer_add_string(into,
                          "), and most counters with them; the other findings go beyond that");
    else if (in_step)
        buffer_format(into, "), and most counters with them: this is %s of the same work",
                      change > 0 ? "more" : "less");
    else
        buffer_add_string(into, "), and no one counter stands out");
}

void phrase_of_metric(const Row *metric, size_t run, Buffer *into)
{
    const Cell *cells = metric->cells;
    const char *title = metric->metric->title;
    buffer_format(into, "%c%s %s", title[0] - 'A' + 'a', title + 1,
                  cell_changed(&cells[0], &cells[run])
                      ? figure_of_change(&cells[0], &cells[run]).text
                      : "unchanged");
}
