/* The names that one CPython gives to its numbers. As text, as in names/3.13.tsv, each line is
 *     spec_fail  NAME    NUMBER  [HEADING]      without SPEC_FAIL_
 *     eval_call  NAME    NUMBER                 without EVAL_CALL_
 *     opcode     NAME    NUMBER
 *     family     MEMBER  FAMILY                 FAMILY is ? if it is not known
 *     comment    NAME    NUMBER  TEXT           beside that kind's define
 * with tabs between the fields. Any other line is ignored. */
#ifndef VMSTATS_VM_CPYTHON_VOCABULARY_H
#define VMSTATS_VM_CPYTHON_VOCABULARY_H

#include "vmstats/symbols/symbols.h"

typedef enum {
    SORT_KIND,
    SORT_EVAL_CALL,
    SORT_OPCODE,
    SORT_MEMBER,
    SORT_COMMENT,
    SORT_COUNT
} ConstantSort;

/* A constant's detail is a kind's heading, a member's family, or a comment's text.
 * Empty when zeroed. */
typedef struct {
    Constants constants[SORT_COUNT];
} Vocabulary;

/* A name that is known already, or is no C identifier, is ignored. */
void vocabulary_add(Vocabulary *vocabulary, ConstantSort sort, Text name, uint64_t number,
                    Text detail);

/* Adds the text's constants of each sort that the vocabulary has none of. Returns whether it did.
 */
bool vocabulary_fill(Vocabulary *vocabulary, const char *text);
void vocabulary_write(const Vocabulary *vocabulary, Buffer *into);
void vocabulary_release(Vocabulary *vocabulary);

/* These return NULL for what is not known. */
const Constant *vocabulary_by_number(const Vocabulary *vocabulary, ConstantSort sort,
                                     uint64_t number);
const Constant *vocabulary_by_name(const Vocabulary *vocabulary, ConstantSort sort,
                                   const char *name);

/* "NOT_MANAGED_DICT" as "not managed dict". */
void buffer_add_as_words(Buffer *buffer, const char *name);

/* Whether a kind's name starts with that of a family, as all but the common kinds' do. */
bool kind_has_family_prefix(const Vocabulary *vocabulary, const char *name);

typedef struct {
    const Constant *constant; /* NULL if the kind has no name in this family */
    size_t prefix_size;
} KindName;

KindName kind_name(const Vocabulary *vocabulary, const char *family, uint64_t number);

/* Adds what else the number of that name may mean: other candidates, or a second reason that shares
 * it. */
void kind_add_other_meanings(const Vocabulary *vocabulary, const char *family, uint64_t number,
                             KindName name, Buffer *into);

#endif
