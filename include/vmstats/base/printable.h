/* Printable text is valid UTF-8 with nothing that a terminal would act on. Every name from an
 * input is made printable before it enters a report, so renderers escape only their own syntax. */
#ifndef VMSTATS_BASE_PRINTABLE_H
#define VMSTATS_BASE_PRINTABLE_H

#include "vmstats/base/buffer.h"

bool text_is_printable(Text text);

/* Adds the text, spelling invalid bytes and control characters as \xNN. The ASCII characters in
 * `kept` pass unchanged. Doing it twice changes nothing more. */
void buffer_add_printable(Buffer *buffer, Text text, const char *kept);
char *arena_copy_printable(Arena *arena, Text text);
char *copy_printable(Text text); /* for the caller to free */

/* Terminal columns, whatever the locale. */
size_t text_width(Text text);

/* Takes as many characters as fit in `width` columns, and at least one. */
Text text_take_width(Text *text, size_t width);

/* Prose is a sentence of ours in which names from an input are marked, so that each format can
 * shield them. Printable text cannot hold these marks. In plain text, a QUOTED name is set in
 * backticks and a NAME stands bare. */
#define NAME(text) "\001" text "\003"
#define QUOTED(text) "\002" text "\003"
#define PROSE_MARKS "\001\002\003"

typedef enum { PROSE_WORDS, PROSE_NAME, PROSE_QUOTED } ProseKind;

/* Takes the next stretch of words, or the next name, without its marks. */
Text prose_take(Text *prose, ProseKind *kind);
void buffer_add_plain_prose(Buffer *buffer, const char *prose);

/* Printable text can still hold ##[error], on which CI runners act anywhere in a line.
 * This adds the text with `bracket` in place of each such opening bracket. */
void buffer_add_without_ci_commands(Buffer *buffer, Text text, const char *bracket);

#endif
