/* The findings of a summary: where specialization loses most, and why. */
#include "cpython.h"

#include <math.h>

enum { MOST_LOSSES = 6 };
#define LEAST_SHARE_OF_INSTRUCTIONS 0.001

typedef struct {
    const Row *family;
    bool is_miss;
    double count;
} Loss;

static int compare_losses(const void *left, const void *right)
{
    const Loss *a = left;
    const Loss *b = right;
    int order = a->count != b->count ? ORDER_OF(b->count, a->count) : a->is_miss - b->is_miss;
    return order ? order : strcmp(a->family->key, b->family->key);
}

static void add_count_and_share(Buffer *text, const Loss *loss, const char *share_column)
{
    double share = row_number(loss->family, share_column);
    buffer_format(text, "%s time%s", figure_rounded(loss->count).text, plural(loss->count));
    if (!isnan(share))
        buffer_format(text, " (%s of its executions)", figure_of_fraction(share).text);
}

static void describe_deferred(const Section *section, const Loss *loss, Buffer *text)
{
    Buffer id = {0};
    buffer_format(&id, "failures.%s", loss->family->key);
    const Table *kinds = section_find_table(section, buffer_string(&id));
    buffer_release(&id);

    buffer_format(text, NAME("%s") " ran unspecialized ", loss->family->key);
    add_count_and_share(text, loss, "deferred_share");
    /* From 3.13 the deferred count includes the misses, which no failure kind explains. */
    double misses = row_number(loss->family, "miss");
    if (misses > loss->count / 2 && misses <= loss->count) {
        buffer_add_string(text, ", mostly after a miss");
    } else if (kinds) {
        const Row *main = kinds->rows.items[0];
        buffer_format(text, "; the main reason is " QUOTED("%s"), main->key);
        if (main->note)
            buffer_format(text, " (%s)", main->note);
    } else if (row_number(loss->family, "failure") == 0) {
        buffer_add_string(text, row_number(loss->family, "success") > 0
                                    ? "; no attempt failed, so this is code that was not hot yet"
                                    : "; this version never specializes it");
    }
}

static void describe_misses(const Section *section, const Loss *loss, Buffer *text)
{
    buffer_format(text, "The specialized forms of " NAME("%s") " missed ", loss->family->key);
    add_count_and_share(text, loss, "miss_share");
    const Table *misses = section_find_table(section, "misses");
    for (size_t i = 0; misses && i < misses->rows.count; i++) {
        const Row *row = misses->rows.items[i];
        if (strcmp(row->topic, loss->family->key) == 0) {
            buffer_format(text, ", most often in " NAME("%s"), row->key);
            break;
        }
    }
}

static void explain_losses(Section *section)
{
    const Table *families = section_find_table(section, "families");
    double least = LEAST_SHARE_OF_INSTRUCTIONS * section_metric_value(section, "instructions");
    LIST(Loss) losses = {0};
    for (size_t i = 0; families && i < 2 * families->rows.count; i++) {
        Loss loss = {families->rows.items[i / 2], i % 2, 0};
        loss.count = row_number(loss.family, loss.is_miss ? "miss" : "deferred");
        if (loss.count > 0 && loss.count >= least)
            *LIST_APPEND(losses) = loss;
    }
    LIST_SORT(losses, compare_losses);
    for (size_t i = 0; i < losses.count && i < MOST_LOSSES; i++) {
        const Loss *loss = &losses.items[i];
        Buffer text = {0};
        (loss->is_miss ? describe_misses : describe_deferred)(section, loss, &text);
        section_finding(section, loss->family, loss->is_miss ? "miss" : "deferred", "%s.",
                        buffer_string(&text));
        buffer_release(&text);
    }
    free(losses.items);
}

static void explain_tier_2(Section *section)
{
    const Row *created = section_find_row(section, "optimization", "Optimization traces created");
    if (!created || !(row_number(created, "share") < 0.5))
        return;
    const Table *table = created->table;
    const Row *main = NULL;
    for (size_t i = 0; i < table->rows.count; i++) {
        const Row *row = table->rows.items[i];
        const Cell *of = row_cell(row, "of");
        if (row != created && of->kind == CELL_TEXT && strcmp(of->text, "attempts") == 0 &&
            row_number(row, "count") > (main ? row_number(main, "count") : 0))
            main = row;
    }
    if (main)
        section_finding(section, created, "share",
                        "Only %s of tier 2's attempts gave a trace; the commonest obstacle "
                        "is " QUOTED("%s") " (%s times).",
                                     figure_of_fraction(row_number(created, "share")).text,
                                     main->key, figure_rounded(row_number(main, "count")).text);
}

void cpython_explain(Section *section)
{
    explain_losses(section);
    explain_tier_2(section);
}
