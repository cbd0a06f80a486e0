/* Follows the starts and ends of dumps, and warns of those that are cut or interleaved. */
#include "vmstats/vm/framing.h"

#include "vmstats/vm/vm.h"

void framing_start(Framing *framing, const Reader *reader)
{
    if (framing->starts++ == 0)
        framing->start = reader->position;
}

void framing_start_late(Framing *framing, const Reader *reader)
{
    framing_start(framing, reader);
    framing->lacks_start = true;
}

bool framing_check(const Framing *framing, Reader *reader)
{
    const char *fault = NULL;
    if (framing->lacks_start)
        fault = "lacks its start, so counts may be missing";
    else if (framing->ends > framing->starts)
        fault = "is followed by the end of another, which was added to it";
    else if (framing_is_open(framing) || framing->lacks_lines)
        fault = "is cut off or an excerpt, so counts are missing or short";
    if (framing->lacks_start || framing_is_open(framing) || framing->lacks_lines)
        gaps_add(&reader->data->gaps, GAP_CUT_DUMP, 1);
    if (fault)
        warnings_add(reader->warnings, framing->start, "this %s dump %s; use the whole dump",
                     reader->vm->schema->name, fault);
    return !fault;
}

void framing_check_order(const Framing *framing, Reader *reader)
{
    if (framing->starts > 1)
        warnings_add(reader->warnings, framing->start,
                     "another %s dump starts before this one ends, so rows may be missing or in "
                     "the wrong list; give each process a file of its own",
                     reader->vm->schema->name);
}
