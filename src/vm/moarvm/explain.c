/* The findings of a summary. The user's own frames come first: they are about 1% of a log. */
#include "moarvm.h"

enum { MOST_OF_A_KIND = 3 };

/* The next row that is the user's own, or that is not, and that weighs anything. */
static const Row *next_row(const Table *table, size_t *at, bool own)
{
    while (table && *at < table->rows.count) {
        const Row *row = table->rows.items[(*at)++];
        if (row->own == own && row->weight > 0)
            return row;
    }
    return NULL;
}

static void explain_bails(Section *section, bool own)
{
    const Table *table = section_find_table(section, "not_jitted");
    const Row *row = NULL;
    for (size_t at = 0, told = 0; told < MOST_OF_A_KIND && (row = next_row(table, &at, own));
         told++)
        section_finding(section, row, "count", "%s%s was not JIT-compiled because of %s.",
                        own ? "" : "The library's ", row->phrase, row->note);
}

static void explain_refusals(Section *section)
{
    const Table *table = section_find_table(section, "not_inlined");
    size_t told = 0;
    for (int weighty = 1; weighty >= 0; weighty--) {
        const Row *row = NULL;
        for (size_t at = 0; told < MOST_OF_A_KIND && (row = next_row(table, &at, true));) {
            if ((row->weight == 1) != weighty)
                continue;
            section_finding(section, row, "count", "MoarVM could not inline %s: %s.", row->phrase,
                            row->note);
            told++;
        }
    }
}

static void explain_sites(Section *section)
{
    const Table *table = section_find_table(section, "sites");
    Names told = {0};
    const Row *row = NULL;
    for (size_t at = 0; told.keys.count < MOST_OF_A_KIND && (row = next_row(table, &at, true));) {
        if (row_number(row, "within_tuple") < 2 || names_has(&told, text_of(row->topic)))
            continue;
        names_intern(&told, text_of(row->topic));
        section_finding(section, row, "within_tuple",
                        "A site in %s stays polymorphic when specialized, %s ways in a capped "
                        "sample: %s.",
                        row->phrase, figure_of_count(row_number(row, "ways")).text, row->note);
    }
    names_release(&told);
}

static void explain_own_share(Section *section)
{
    const Row *own = section_find_row(section, "overview", "own_frames");
    const Row *hottest = next_row(section_find_table(section, "frames"), &(size_t){0}, true);
    if (hottest)
        section_finding(section, hottest, "hits",
                        "Your files hold %s of the %s frames logged. The most hits, %s, are in %s; "
                        "hits are a capped sample, not calls.",
                        figure_of(own->cells, UNIT_COUNT).text,
                        figure_of_count(section_metric_value(section, "frames")).text,
                        figure_of_count(row_number(hottest, "hits")).text, hottest->phrase);
    else if (own && cell_number(own->cells) == 0 && section_metric_value(section, "batches") > 0)
        section_finding(section, own, "value",
                        "No frame of your own files was logged: the program ended too soon, and "
                        "all that follows is about Rakudo itself.");
}

void moarvm_explain(Section *section)
{
    explain_bails(section, true);
    explain_refusals(section);
    explain_sites(section);
    explain_bails(section, false);
    explain_own_share(section);
}
