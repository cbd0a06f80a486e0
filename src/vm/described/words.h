/* The {word}s in a description's strings, and those strings as our own patterns and templates. */
#ifndef VMSTATS_VM_DESCRIBED_WORDS_H
#define VMSTATS_VM_DESCRIBED_WORDS_H

#include "vmstats/base/buffer.h"

/* The fields of a table's pattern start with this, since base/pattern.h gives some names a meaning
 * that a description does not. */
#define FIELD_MARK "_"

/* The first {word} with its braces, or else the empty end of the text. Other braces are text. */
Text word_next(Text text);

/* From the first {word} to the last; likewise empty if there is none. */
Text words_span(Text text);
bool words_have(Text text, Text word);

/* Adds a pattern in which only * is special. */
void add_as_pattern(Buffer *into, Text text);

/* The same, but each {word} becomes a field. The result serves as a template too. */
void add_with_fields(Buffer *into, Text text);

/* Adds a table's id, and then each {word} of its counter but {row} that the id lacks. */
void add_whole_id(Buffer *into, Text id, Text counter);

#endif
