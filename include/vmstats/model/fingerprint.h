/* Tells which lines and functions changed between two runs, without their source.
 *
 * A run keeps a hash of 16 bits for each line of a file, which is too little to give the line
 * away. Blanks do not count, unless they move a line of Python into a block or out of one. A line
 * that is empty or only a comment has the hash 0. */
#ifndef VMSTATS_MODEL_FINGERPRINT_H
#define VMSTATS_MODEL_FINGERPRINT_H

#include "vmstats/model/places.h"

/* Gives the file the hashes of this text. Its name tells whether that is Python. */
void fingerprint_file(Places *places, FileId file, Text text);

/* For each line of the text, the last line of the block that it opens, judged by indentation: for
 * the first line of a function, its last. Indexed from 1; the caller frees `items`. */
typedef LIST(uint32_t) LineNumbers;
LineNumbers fingerprint_block_ends(Text text);

/* Which lines of two versions of a file are the same. Lines count from 1. */
typedef struct {
    uint32_t *partners[2]; /* for each line of a version, its number in the other, or 0 */
    uint32_t *changes[2];  /* running counts, for line_diff_count_changes() */
    uint32_t counts[2];
} LineDiff;

/* Both files need hashes. Takes time in proportion to n log n. */
LineDiff line_diff(const SourceFile *base, const SourceFile *head);

/* How many of a version's lines from `first` to `last` are new to it, and how often the other
 * version has code between two of them. */
uint32_t line_diff_count_changes(const LineDiff *diff, size_t side, uint32_t first, uint32_t last);

/* The line's number in the other version, or 0 if it has none. */
static inline uint32_t line_diff_partner(const LineDiff *diff, size_t side, uint32_t line)
{
    return line <= diff->counts[side] ? diff->partners[side][line] : 0;
}

void line_diff_release(LineDiff *diff);

/* Adds the hashes of those lines that are not 0, as bytes in which one may search. */
void fingerprint_add_lines(Buffer *into, const SourceFile *file, uint32_t first, uint32_t last);

#endif
