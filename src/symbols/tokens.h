/* As much of C's lexical grammar as it takes to tell code from comments and literals. */
#ifndef VMSTATS_SYMBOLS_TOKENS_H
#define VMSTATS_SYMBOLS_TOKENS_H

#include "vmstats/base/text.h"
#include "vmstats/symbols/symbols.h"

/* Gives the comment's text without its delimiters. */
bool c_take_comment(Text *text, Text *comment);

/* Takes a word, a string or character literal, or else one byte. The text must not be empty. */
Text c_take_token(Text *text);

/* ---- enumerators.c ----
 * Finds the constants that C declares with `enum`. */

/* Stands in code for a conditional or an #include, past which enumerators cannot be counted. */
#define ENUM_GAP "\001"

/* Adds a define for each enumerator in one file's code, which has no comments or directives. */
void enumerators_add(CSource *source, Text code);

#endif
