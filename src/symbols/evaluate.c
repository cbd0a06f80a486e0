/* Constant expressions: integers, characters, other defines, parentheses, signs, and the
 * operators below. */
#include "vmstats/symbols/symbols.h"

#include <errno.h>

enum { DEEPEST_NESTING = 200, WIDEST_SHIFT = 62, ABOVE_ALL_OPERATORS = 5 };

typedef struct {
    bool visited, known;
    int64_t value; /* may be negative, as in `enum { NONE = -1, FIRST }` */
} Result;

typedef struct {
    CSource *source;
    Names names;
    LIST(size_t) latest; /* for each name, the define that holds at the end */
    Result *results;
    size_t depth;
} Evaluator;

static const struct Operator {
    const char *spelling;
    int precedence;
} operators[] = {{"|", 1}, {"<<", 2}, {"+", 3}, {"-", 3}, {"*", 4}};

static bool apply(const struct Operator *operation, int64_t *left, int64_t right)
{
    switch (operation->spelling[0]) {
    case '|':
        *left |= right;
        return true;
    case '<':
        return right >= 0 && right <= WIDEST_SHIFT &&
               !__builtin_mul_overflow(*left, (int64_t)1 << right, left);
    case '+':
        return !__builtin_add_overflow(*left, right, left);
    case '-':
        return !__builtin_sub_overflow(*left, right, left);
    default:
        return !__builtin_mul_overflow(*left, right, left);
    }
}

static bool read_literal(Text word, int64_t *value)
{
    char *suffix = NULL;
    errno = 0;
    *value = strtoll(word.at, &suffix, 0);
    return errno == 0 && suffix + strspn(suffix, "uUlL") == text_end(word);
}

/* NOLINTBEGIN(misc-no-recursion): bounded by DEEPEST_NESTING. */
static bool take_expression(Evaluator *evaluator, Text *text, int lowest, int64_t *value);

static const Result *evaluate(Evaluator *evaluator, size_t number)
{
    Define *define = &evaluator->source->defines.items[number];
    Result *result = &evaluator->results[number];
    if (!result->visited) {
        /* Marked first, so that a define that leads back to itself finds no number. */
        result->visited = true;
        Text body = text_of(define->body);
        result->known = take_expression(evaluator, &body, 0, &result->value) && body.size == 0;
        define->is_number = result->known && result->value >= 0;
        define->number = (uint64_t)result->value;
    }
    return result;
}

static bool take_operand(Evaluator *evaluator, Text *text, int64_t *value)
{
    *text = text_trim_start(*text);
    if (text_take(text, "("))
        return take_expression(evaluator, text, 0, value) && text_take(text, ")");
    if (text_take(text, "-"))
        return take_expression(evaluator, text, ABOVE_ALL_OPERATORS, value) &&
               !__builtin_sub_overflow(0, *value, value);
    if (text->size > 2 && text->at[0] == '\'' && text->at[1] != '\\' && text->at[2] == '\'') {
        *value = (unsigned char)text->at[1];
        *text = text_after(*text, 3);
        return true;
    }
    Text word = text_take_word(text);
    if (word.size && is_digit(word.at[0]))
        return read_literal(word, value);
    size_t name = names_find(&evaluator->names, word);
    if (name >= evaluator->latest.count)
        return false;
    const Result *result = evaluate(evaluator, evaluator->latest.items[name]);
    *value = result->value;
    return result->known;
}

static const struct Operator *take_operator(Text *text, int lowest)
{
    *text = text_trim_start(*text);
    for (size_t i = 0; i < COUNT_OF(operators); i++) {
        if (operators[i].precedence >= lowest && text_take(text, operators[i].spelling))
            return &operators[i];
    }
    return NULL;
}

static bool take_expression(Evaluator *evaluator, Text *text, int lowest, int64_t *value)
{
    bool valid = ++evaluator->depth <= DEEPEST_NESTING && take_operand(evaluator, text, value);
    while (valid) {
        const struct Operator *operation = take_operator(text, lowest);
        if (!operation)
            break;
        int64_t right = 0;
        valid = take_expression(evaluator, text, operation->precedence + 1, &right) &&
                apply(operation, value, right);
    }
    evaluator->depth--;
    return valid;
}
/* NOLINTEND(misc-no-recursion) */

void c_source_evaluate(CSource *source)
{
    Evaluator evaluator = {.source = source};
    evaluator.results = memory_new(source->defines.count, sizeof *evaluator.results);
    for (size_t i = 0; i < source->defines.count; i++) {
        size_t name = names_intern(&evaluator.names, text_of(source->defines.items[i].name));
        *(name < evaluator.latest.count ? &evaluator.latest.items[name]
                                        : LIST_APPEND(evaluator.latest)) = i;
    }
    for (size_t i = 0; i < source->defines.count; i++)
        evaluate(&evaluator, i);
    names_release(&evaluator.names);
    free(evaluator.latest.items);
    free(evaluator.results);
}
