#include "changes.h"

bool change_is_part_of(const Change *part, const Change *whole)
{
    double ratio = change_delta(part) / change_delta(whole);
    return whole->signal->reasons && !part->signal->reasons && ratio > 0 && ratio < LIKE_SIZE &&
           part->signal->kind == whole->signal->kind &&
           strcmp(row_topic(part->row), row_topic(whole->row)) == 0 &&
           (ratio > 1 / LIKE_SIZE || text_ends(text_of(part->row->key), whole->row->key));
}

bool change_is_wanted(const Scale *scale, const Change *change)
{
    const Signal *signal = change->signal;
    const Row *row = change->row;
    size_t higher = change_delta(change) > 0 ? scale->run : 0;
    size_t lower = scale->run - higher;
    return row->weight > 0 && row->role != ROLE_NONE &&
           !section_lacks_counts(scale->section, lower, higher) &&
           (!signal->rows || glob_matches_any(signal->rows, row->key)) &&
           (!signal->applies || signal->applies(row, higher, lower));
}
