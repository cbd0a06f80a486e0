/* The words and columns that mean the same for every VM. */
#ifndef VMSTATS_EXPLAIN_COMMON_WORDS_H
#define VMSTATS_EXPLAIN_COMMON_WORDS_H

typedef struct {
    const char *name, *text;
    const char *also; /* globs of further names; may be NULL */
} CommonWord;

/* Ends in a zeroed entry. */
extern const CommonWord common_words[];

/* Returns NULL if the name is none of them. */
const CommonWord *common_word_find(const char *name);

#endif
