#include "changes.h"

#include <math.h>

bool change_is_part_of(const Change *part, const Change *whole)
{
    double ratio = change_delta(part) / change_delta(whole);
    return whole->symptom->reason_noun && !part->symptom->reason_noun && ratio > 0 &&
           ratio < LIKE_SIZE && part->symptom->kind == whole->symptom->kind &&
           strcmp(row_topic(part->row), row_topic(whole->row)) == 0 &&
           (ratio > 1 / LIKE_SIZE || text_ends(text_of(part->row->key), whole->row->key));
}

bool change_is_wanted(const Scale *scale, const Change *change)
{
    const Symptom *symptom = change->symptom;
    const Row *row = change->row;
    size_t higher = change_delta(change) > 0 ? scale->run : 0;
    size_t lower = scale->run - higher;
    return row->weight > 0 && row->role != ROLE_NONE &&
           cell_is_judged(&row_cells(row, change->column)[scale->run], change_delta(change)) &&
           (!symptom->rows || glob_matches_any(symptom->rows, row->key)) &&
           fmax(change->from, change->to) >= symptom->at_least &&
           (!symptom->applies || symptom->applies(row, higher)) &&
           (!symptom->is_news || symptom->is_news(row, higher, lower));
}
