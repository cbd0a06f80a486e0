/* Keeps a CPython's names, and reads and writes them as text. */
#include "vocabulary.h"

#include "vmstats/base/printable.h"

#include <inttypes.h>

/* Lookups by number are linear, and no CPython comes near this many. */
enum { MOST_TERMS = 4096 };

static const char *const sort_names[TERM_SORT_COUNT] = {[TERM_KIND] = "spec_fail",
                                                        [TERM_EVAL_CALL] = "eval_call",
                                                        [TERM_OPCODE] = "opcode",
                                                        [TERM_MEMBER] = "family",
                                                        [TERM_COMMENT] = "comment"};

void vocabulary_add(Vocabulary *vocabulary, TermSort sort, Text name, uint64_t number, Text detail)
{
    if (vocabulary->terms[sort].list.count == MOST_TERMS)
        return;
    Buffer printable = {0};
    buffer_add_printable(&printable, detail, "");
    constants_add(&vocabulary->terms[sort], name, number, buffer_text(&printable));
    buffer_release(&printable);
}

bool vocabulary_fill(Vocabulary *vocabulary, const char *text)
{
    bool wanted[TERM_SORT_COUNT];
    for (TermSort sort = 0; sort < TERM_SORT_COUNT; sort++)
        wanted[sort] = vocabulary->terms[sort].list.count == 0;
    bool filled = false;
    for (Text rest = text_of(text ? text : ""); rest.size;) {
        Text line = text_take_field(&rest, '\n');
        Text sort_name = text_take_field(&line, '\t');
        Text name = text_take_field(&line, '\t');
        for (TermSort sort = 0; sort < TERM_SORT_COUNT; sort++) {
            uint64_t number = 0;
            if (!wanted[sort] || !text_is(sort_name, sort_names[sort]) ||
                (sort != TERM_MEMBER && !text_to_number(text_take_field(&line, '\t'), &number)))
                continue;
            vocabulary_add(vocabulary, sort, name, number, line);
            filled = true;
        }
    }
    return filled;
}

void vocabulary_write(const Vocabulary *vocabulary, Buffer *into)
{
    for (TermSort sort = 0; sort < TERM_SORT_COUNT; sort++) {
        const Terms *terms = &vocabulary->terms[sort];
        for (size_t i = 0; i < terms->list.count; i++) {
            const Term *term = &terms->list.items[i];
            buffer_format(into, "%s\t%s", sort_names[sort], term->name);
            if (sort != TERM_MEMBER)
                buffer_format(into, "\t%" PRIu64, term->number);
            buffer_format(into, "%s%s\n", *term->detail ? "\t" : "", term->detail);
        }
    }
}

void vocabulary_release(Vocabulary *vocabulary)
{
    for (TermSort sort = 0; sort < TERM_SORT_COUNT; sort++)
        constants_release(&vocabulary->terms[sort]);
}

const Term *vocabulary_by_number(const Vocabulary *vocabulary, TermSort sort, uint64_t number)
{
    return constants_next(&vocabulary->terms[sort], NULL, number, "");
}

const Term *vocabulary_by_name(const Vocabulary *vocabulary, TermSort sort, const char *name)
{
    return constants_find(&vocabulary->terms[sort], text_of(name));
}

void buffer_add_as_words(Buffer *buffer, const char *name)
{
    for (; *name; name++) {
        char letter = (char)(*name >= 'A' && *name <= 'Z' ? *name - 'A' + 'a' : *name);
        buffer_add(buffer, (Text){*name == '_' ? " " : &letter, 1});
    }
}
