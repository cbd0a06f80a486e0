/* Keeps a CPython's names, and reads and writes them as text. */
#include "vocabulary.h"

#include "vmstats/base/printable.h"

#include <inttypes.h>

/* Lookups by number are linear, and no CPython comes near this many. */
enum { MOST_TERMS = 4096 };

static const char *const sort_names[SORT_COUNT] = {[SORT_KIND] = "spec_fail",
                                                   [SORT_EVAL_CALL] = "eval_call",
                                                   [SORT_OPCODE] = "opcode",
                                                   [SORT_MEMBER] = "family",
                                                   [SORT_COMMENT] = "comment"};

void vocabulary_add(Vocabulary *vocabulary, ConstantSort sort, Text name, uint64_t number,
                    Text detail)
{
    if (vocabulary->constants[sort].list.count == MOST_TERMS)
        return;
    Buffer printable = {0};
    buffer_add_printable(&printable, detail, "");
    constants_add(&vocabulary->constants[sort], name, number, buffer_text(&printable));
    buffer_release(&printable);
}

bool vocabulary_fill(Vocabulary *vocabulary, const char *text)
{
    bool wanted[SORT_COUNT];
    for (ConstantSort sort = 0; sort < SORT_COUNT; sort++)
        wanted[sort] = vocabulary->constants[sort].list.count == 0;
    bool filled = false;
    for (Text rest = text_of(text ? text : ""); rest.size;) {
        Text line = text_take_field(&rest, '\n');
        Text sort_name = text_take_field(&line, '\t');
        Text name = text_take_field(&line, '\t');
        for (ConstantSort sort = 0; sort < SORT_COUNT; sort++) {
            uint64_t number = 0;
            if (!wanted[sort] || !text_is(sort_name, sort_names[sort]) ||
                (sort != SORT_MEMBER && !text_to_number(text_take_field(&line, '\t'), &number)))
                continue;
            vocabulary_add(vocabulary, sort, name, number, line);
            filled = true;
        }
    }
    return filled;
}

void vocabulary_write(const Vocabulary *vocabulary, Buffer *into)
{
    for (ConstantSort sort = 0; sort < SORT_COUNT; sort++) {
        const Constants *constants = &vocabulary->constants[sort];
        for (size_t i = 0; i < constants->list.count; i++) {
            const Constant *constant = &constants->list.items[i];
            buffer_format(into, "%s\t%s", sort_names[sort], constant->name);
            if (sort != SORT_MEMBER)
                buffer_format(into, "\t%" PRIu64, constant->number);
            buffer_format(into, "%s%s\n", *constant->detail ? "\t" : "", constant->detail);
        }
    }
}

void vocabulary_release(Vocabulary *vocabulary)
{
    for (ConstantSort sort = 0; sort < SORT_COUNT; sort++)
        constants_release(&vocabulary->constants[sort]);
}

const Constant *vocabulary_by_number(const Vocabulary *vocabulary, ConstantSort sort,
                                     uint64_t number)
{
    return constants_next(&vocabulary->constants[sort], NULL, number, "");
}

const Constant *vocabulary_by_name(const Vocabulary *vocabulary, ConstantSort sort,
                                   const char *name)
{
    return constants_find(&vocabulary->constants[sort], text_of(name));
}

void buffer_add_as_words(Buffer *buffer, const char *name)
{
    for (; *name; name++) {
        char letter = (char)(*name >= 'A' && *name <= 'Z' ? *name - 'A' + 'a' : *name);
        buffer_add(buffer, (Text){*name == '_' ? " " : &letter, 1});
    }
}
