/* Version 2 of saved runs. It has no profile, and knows one kind of gap: a VM's entry in a sample
 * has "cut", the number of its dumps that were cut off, unless that is 0. */
#include "format.h"

bool saved_v2_read_gaps(const json_t *entry, Gaps *gaps)
{
    const json_t *cut = json_object_get(entry, "cut");
    uint64_t dumps = 0;
    if (cut && !count_from_json(cut, &dumps))
        return false;
    gaps_add(gaps, GAP_CUT_DUMP, dumps);
    return true;
}
