/* The words and columns that mean the same for every VM. */
#include "search.h"

#include "vmstats/base/spelling.h"
#include "vmstats/tables/report.h"

const CommonWord common_words[] = {
    {"run",
     .text = "The dumps of one input or label, added up. A comparison has a column for each."},
    {"part", .text = "One benchmark of a suite: with --parts, each child of an input."},
    {PARTS_TABLE,
     .text = "The table that --parts adds to each VM's own: the overview of each part.",
     .also = "*." PARTS_TABLE},
    {"repetition", .text = "The same work done again: with --repeats, each child of an input. "
                           "Figures are then medians."},
    {"overview", .text = "Each VM's first table: the whole run in a few figures."},
    {"count", .text = "How often the VM counted the row's event, in all dumps of the run."},
    {"share",
     .text = "The row's part of its table's total, or of the whole that the column `of` names."},
    {"value", .text = "The figure that the row names."},
    {"meaning", .text = "What the row stands for, in a few words."},
    {"change", .text = "The delta as a part of the first run's value."},
    {"kind N",
     .text = "A number for which this build's names are not known. --symbols takes them from its "
             "source tree.",
     .also = "kind [0-9]*|opcode [0-9]*"},
    {0}};

const CommonWord *common_word_find(const char *name)
{
    for (const CommonWord *word = common_words; word->name; word++) {
        if (spelling_is_same(word->name, name))
            return word;
    }
    return NULL;
}
