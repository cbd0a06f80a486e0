/* Splits C source into its defines, their comments, and the code that is left. */
#include "tokens.h"

typedef struct {
    CSource *source;
    const char *heading;
    Text comment;    /* the last on the current line */
    size_t disabled; /* the depth of conditionals, counted from an `#if 0` */
    Buffer code;     /* of this file, with ENUM_GAP where a directive may add or remove some */
} Parser;

static void splice_lines(Text file, Buffer *into)
{
    while (file.size) {
        Text line = text_trim_end(text_take_field(&file, '\n'));
        bool continued = text_take_suffix(&line, "\\");
        buffer_add(into, line);
        buffer_add_string(into, continued ? "" : "\n");
    }
}

/* Takes one line of code, with a space for each comment. */
static void take_line(Parser *parser, Text *text, Buffer *line)
{
    Text comment = {0};
    while (text->size && !text_take(text, "\n")) {
        if (c_take_comment(text, &comment)) {
            buffer_add_string(line, " ");
        } else {
            buffer_add(line, c_take_token(text));
        }
    }
    parser->comment = comment;
    if (comment.size && text_trim(buffer_text(line)).size == 0)
        parser->heading = arena_copy(&parser->source->arena, text_trim(comment));
}

static const char *in_one_line(Text comment, Arena *arena)
{
    Buffer words = {0};
    for (Text rest = text_trim_end(comment); rest.size;) {
        bool starts_line = rest.at[0] == '\n';
        rest = text_trim_start(rest);
        Text word = {rest.at, 1};
        while (word.size < rest.size && !is_blank(rest.at[word.size]))
            word.size++;
        rest = text_after(rest, word.size);
        if (!text_is(word, "*") || !starts_line)
            buffer_format(&words, "%s%.*s", words.size ? " " : "", TEXT_ARGS(word));
    }
    return buffer_move_to(&words, arena);
}

static void read_directive(Parser *parser, Text line)
{
    Text directive = text_take_word(&line);
    line = text_trim(line);
    if (parser->disabled) {
        if (text_starts(directive, "if"))
            parser->disabled++;
        else if (text_is(directive, "endif") ||
                 (parser->disabled == 1 && text_starts(directive, "el")))
            parser->disabled--;
        return;
    }
    parser->disabled = text_is(directive, "if") && text_is(line, "0");
    if (!parser->disabled && (text_starts(directive, "if") || text_starts(directive, "el") ||
                              text_is(directive, "endif") || text_is(directive, "include")))
        buffer_add_string(&parser->code, ENUM_GAP " ");
    Text name = text_take_word(&line);
    if (!text_is(directive, "define") || name.size == 0 || text_starts(line, "("))
        return;
    CSource *source = parser->source;
    *LIST_APPEND(source->defines) =
        (Define){.name = arena_copy(&source->arena, name),
                 .body = arena_copy(&source->arena, text_trim(line)),
                 .heading = parser->heading,
                 .comment = in_one_line(parser->comment, &source->arena),
                 .file = source->files};
}

void c_source_add(CSource *source, Text file)
{
    Parser parser = {.source = source, .heading = ""};
    Buffer spliced = {0};
    Buffer line = {0};
    splice_lines(file, &spliced);
    for (Text rest = buffer_text(&spliced); rest.size;) {
        buffer_truncate(&line, 0);
        take_line(&parser, &rest, &line);
        Text code = text_trim(buffer_text(&line));
        if (text_take(&code, "#"))
            read_directive(&parser, text_trim_start(code));
        else if (!parser.disabled)
            buffer_format(&parser.code, "%.*s\n", TEXT_ARGS(code));
    }
    enumerators_add(source, buffer_text(&parser.code));
    buffer_add_replacing(&source->code, buffer_text(&parser.code), ENUM_GAP, "");
    buffer_release(&parser.code);
    source->files++;
    buffer_release(&spliced);
    buffer_release(&line);
}

Text c_source_initializer(const CSource *source, const char *array)
{
    Text rest = buffer_text(&source->code);
    for (Text before; text_split(rest, array, &before, &rest);) {
        if (!text_take(&rest, "["))
            continue;
        text_take_field(&rest, ']');
        rest = text_trim_start(rest);
        if (text_take(&rest, "="))
            return text_take_field(&rest, '}');
    }
    return text_of("");
}

bool c_initializer_take(Text *initializer, Text *index, Text *value)
{
    while (initializer->size) {
        Text element = text_take_field(initializer, ',');
        text_take_field(&element, '[');
        *index = text_trim(text_take_field(&element, ']'));
        text_take_field(&element, '=');
        *value = text_trim(element);
        if (index->size && value->size)
            return true;
    }
    return false;
}

void c_source_release(CSource *source)
{
    free(source->defines.items);
    buffer_release(&source->code);
    arena_release(&source->arena);
    *source = (CSource){0};
}
