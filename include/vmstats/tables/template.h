/* Templates make text of a row: "{function} ({file}[:{line}])", or "{row} ran {count} times".
 *   {name}   a field of the key, or else a column's figure or text, or one of those below
 *   {~name}  a column's figure, rounded: 1.2M
 *   {=name}  a field that is ordinary words, such as a verb, and so is not set as a name
 *   [...]    left out if a name in it is empty or unknown
 *   \        makes the next character literal
 * Every template has {subject} and {key}. In a sentence, names from a dump are marked as such,
 * `{name}` in backticks is a QUOTED name, and there are also:
 *   {row}      the row's phrase          {place}    `total` in lib/pricing.js:11
 *   {meaning}  the row's meaning         {s}        "s" unless the figure before it was 1 */
#ifndef VMSTATS_TABLES_TEMPLATE_H
#define VMSTATS_TABLES_TEMPLATE_H

#include "vmstats/tables/report.h"

/* Adds plain text, from these fields alone. */
void template_add_key(Buffer *into, const char *template, const Fields *fields);

/* Adds plain text, from the row's fields and the cells of its first run. */
void template_add_text(Buffer *into, const char *template, const Row *row);

/* As template_add_text(), but with a file's last name only and a function's stable name, so that
 * two checkouts of one program give the same text. */
void template_add_topic(Buffer *into, const char *template, const Row *row);

/* Adds prose, with the cells of one run. `more` has further names, whose values are prose; it may
 * be NULL. Returns false if a name outside [...] was empty or unknown. */
bool template_add_sentence(Buffer *into, const char *template, const Row *row, size_t run,
                           const Fields *more);

/* Adds prose from pairs of a name and its value. A value is prose, but {@name} sets it as a name
 * from an input. NULL is an empty value.
 *
 *     PROSE_ADD(text, "{@head} does more work[, mostly in {area}]", "head", label, "area", NULL);
 */
#define PROSE_ADD(into, template, ...)                                                             \
    prose_add(into, template, (const char *[]){__VA_ARGS__, NULL})
void prose_add(Buffer *into, const char *template, const char *const *pairs);

/* Add what {row} and {place} stand for in a sentence. */
void template_add_phrase(Buffer *into, const Row *row, size_t run);
void template_add_place(Buffer *into, const Location *place);

#endif
