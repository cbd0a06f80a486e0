/* The searches that touch every byte of an input. None reads outside its text. */
#ifndef VMSTATS_BASE_SCAN_H
#define VMSTATS_BASE_SCAN_H

#include "vmstats/base/text.h"

size_t scan_count_lines(Text text);

/* The offset of the first byte that may be decoration, or the text's size: a control character
 * other than newline, a byte outside ASCII, or the ":00:" of a timestamp. */
size_t scan_decoration(Text text);

/* The offset of the first line that starts with neither a space nor a newline, or the size. */
size_t scan_unindented(Text lines);

#endif
