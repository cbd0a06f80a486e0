/* Lists the package, types and methods of a source file. It is no parser: any name that is followed
 * by parentheses and a block passes for a method, since only known names are looked up later. */
#include "source_tree.h"

typedef struct {
    Text rest;
    uint32_t line;
} Scanner;

static void skip_byte(Scanner *scanner)
{
    scanner->line += scanner->rest.at[0] == '\n';
    scanner->rest = text_after(scanner->rest, 1);
}

/* Skips a comment or a literal. One that cannot span lines ends with its line at the latest. */
static bool skip_quoted(Scanner *scanner)
{
    static const struct {
        const char *start, *end;
        bool has_escapes, spans_lines;
    } kinds[] = {{"//", "\n", false, false},
                 {"/*", "*/", false, true},
                 {"\"\"\"", "\"\"\"", true, true},
                 {"\"", "\"", true, false},
                 {"'", "'", true, false}};
    Text *rest = &scanner->rest;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (!text_take(rest, kinds[i].start))
            continue;
        while (rest->size && (kinds[i].spans_lines || rest->at[0] != '\n') &&
               !text_take(rest, kinds[i].end)) {
            if (kinds[i].has_escapes && rest->at[0] == '\\' && rest->size > 1)
                skip_byte(scanner);
            skip_byte(scanner);
        }
        return true;
    }
    return false;
}

static bool is_name_char(char c)
{
    return is_word_char(c) || c == '$' || (unsigned char)c >= 0x80;
}

/* A name, or else one character. Empty at the end. */
static Text take_token(Scanner *scanner)
{
    Text *rest = &scanner->rest;
    while (rest->size && (is_blank(rest->at[0]) || !is_name_char(rest->at[0]))) {
        if (is_blank(rest->at[0]))
            skip_byte(scanner);
        else if (!skip_quoted(scanner))
            break;
    }
    Text token = {rest->at, 0};
    while (token.size < rest->size && is_name_char(token.at[token.size]))
        token.size++;
    token.size += token.size == 0 && rest->size;
    *rest = text_after(*rest, token.size);
    return token;
}

static const char *take_package(Scanner *scanner, Arena *arena)
{
    Text rest = text_trim_start(scanner->rest);
    Text name = {rest.at, 0};
    while (name.size < rest.size && (is_name_char(rest.at[name.size]) || rest.at[name.size] == '.'))
        name.size++;
    return arena_copy(arena, name);
}

static bool starts_type(Text token)
{
    return text_is(token, "class") || text_is(token, "interface") || text_is(token, "enum") ||
           text_is(token, "record") || text_is(token, "object") || text_is(token, "trait");
}

/* The name before a parenthesis, which is also kept for the brace that follows the closing one. */
typedef struct {
    Text name;
    uint32_t line;
} Opening;

void outline_read(Outline *outline, Text source, Arena *arena)
{
    Scanner scanner = {source, 1};
    LIST(Opening) open = {0};
    Opening previous = {0};
    Opening header = {0};
    outline->package = "";
    for (Text token; (token = take_token(&scanner)).size;
         previous = (Opening){token, scanner.line}) {
        char c = token.at[0];
        if (text_is(token, "package") && !*outline->package && !outline->types.count)
            outline->package = take_package(&scanner, arena);
        else if (starts_type(previous.name) && is_name_char(c) && open.count == 0)
            *LIST_APPEND(outline->types) = arena_copy(arena, token);
        else if (c == '(' || c == '{')
            *LIST_APPEND(open) = c == '(' ? previous : header;
        Opening closed =
            (c == ')' || c == '}') && open.count ? open.items[--open.count] : (Opening){0};
        if (c == '}' && closed.name.size)
            *LIST_APPEND(outline->methods) =
                (Declaration){arena_copy(arena, closed.name), closed.line, scanner.line};
        if (c == ')')
            header = closed;
        else if (c == ';' || c == '(' || c == '{' || c == '}')
            header = (Opening){0};
    }
    free(open.items);
}

const Declaration *outline_find(const Outline *outline, Text name, uint32_t line)
{
    for (size_t i = 0; i < outline->methods.count; i++) {
        const Declaration *method = &outline->methods.items[i];
        if ((!line || (method->first_line <= line && line <= method->last_line)) &&
            text_is(name, method->name))
            return method;
    }
    return NULL;
}

void outline_release(Outline *outline)
{
    free(outline->types.items);
    free(outline->methods.items);
    *outline = (Outline){0};
}
