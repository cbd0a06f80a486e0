/* An enumerator without a value becomes the define "LAST + N", from the last one that has one. */

#include "tokens.h"

typedef struct {
    CSource *source;
    Names macros;     /* an item with one of these names may stand for many enumerators */
    const char *last; /* what the next enumerator counts from, or NULL if that is unknown */
    size_t steps;
} Enumeration;

/* Takes the text up to one of the stops outside parentheses, and leaves the stop. */
static Text take_until(Text *code, const char *stops)
{
    const char *start = code->at;
    size_t depth = 0;
    while (code->size && (depth > 0 || !strchr(stops, code->at[0]))) {
        Text token = c_take_token(code);
        if (text_is(token, "("))
            depth++;
        else if (text_is(token, ")") && depth > 0)
            depth--;
    }
    return text_between(start, code->at);
}

/* After `enum`: takes a tag, a type and attributes, and the brace if this is a definition. */
static bool take_opening(Text *code)
{
    Text head = text_trim(take_until(code, "{};=,)"));
    bool is_function = text_ends(head, ")") && !text_starts(head, "__attribute__");
    return !is_function && text_take(code, "{");
}

static void add_item(Enumeration *enumeration, Text item)
{
    while (text_take(&item, ENUM_GAP)) {
        enumeration->last = NULL;
        item = text_trim_start(item);
    }
    Text name = text_take_word(&item);
    bool ends_in_gap = text_find(item, ENUM_GAP);
    Text rest = text_trim(text_take_field(&item, ENUM_GAP[0]));
    if (name.size == 0 || names_has(&enumeration->macros, name) ||
        (rest.size && !text_take(&rest, "="))) {
        enumeration->last = NULL;
        return;
    }
    CSource *source = enumeration->source;
    Define define = {arena_copy(&source->arena, name), "", .heading = "", .comment = "",
                     .file = source->files};
    if (rest.size) {
        define.body = arena_copy(&source->arena, text_trim(rest));
        enumeration->last = define.name;
        enumeration->steps = 0;
    } else if (enumeration->last) {
        define.body =
            arena_format(&source->arena, "%s + %zu", enumeration->last, ++enumeration->steps);
    }
    *LIST_APPEND(source->defines) = define;
    if (ends_in_gap)
        enumeration->last = NULL;
}

void enumerators_add(CSource *source, Text code)
{
    Enumeration enumeration = {.source = source};
    for (size_t i = 0; i < source->defines.count; i++) {
        const Define *define = &source->defines.items[i];
        if (strchr(define->body, ',') || strchr(define->body, '('))
            names_intern(&enumeration.macros, text_of(define->name));
    }
    while (code.size) {
        if (!text_is(c_take_token(&code), "enum") || !take_opening(&code))
            continue;
        enumeration.last = "-1";
        enumeration.steps = 0;
        do
            add_item(&enumeration, text_trim(take_until(&code, ",}")));
        while (text_take(&code, ","));
    }
    names_release(&enumeration.macros);
}
