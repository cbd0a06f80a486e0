/* Hashes the lines of a source file, and finds where its functions end. */
#include "vmstats/model/fingerprint.h"

/* ---- Lines of code ---- */

typedef struct {
    Text rest;
    bool is_python;
    bool is_in_comment; /* of the kind that C has, and several lines long */
    size_t indent;      /* of the line that was last taken */
} Source;

/* The comments of Python, Ruby, JavaScript, Java and Lua. Code may start with # or -- too, but not
 * with a blank after them. A formatter may start a line with an operator: * or Python's //. */
static bool is_comment(const Source *source, Text line)
{
    if (source->is_python)
        return text_starts(line, "#");
    static const char *const starts[] = {"//", "/*", "*/", "# ", "##", "-- ", "---"};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        if (text_starts(line, starts[i]))
            return true;
    }
    return text_is(line, "#") || text_is(line, "--") ||
           (source->is_in_comment && (text_starts(line, "* ") || text_is(line, "*")));
}

/* Takes a line, and returns it without the blanks around it. A comment comes back empty. */
static Text take_code(Source *source)
{
    Text whole = text_take_field(&source->rest, '\n');
    Text line = text_trim(whole);
    source->indent = (size_t)(line.at - whole.at);
    bool holds_code = !is_comment(source, line);
    source->is_in_comment =
        (source->is_in_comment || text_starts(line, "/*")) && !text_find(line, "*/");
    return holds_code ? line : (Text){line.at, 0};
}

/* ---- Hashes ---- */

typedef LIST(size_t) Indents;

/* In Python, indentation alone moves a line into a loop or out of a condition. Returns how many
 * such blocks are around the line. `open` has the indents of their first lines. */
static size_t python_depth(Indents *open, Text line, size_t indent)
{
    static const char *const keywords[] = {"for", "while", "if",     "elif",    "else",
                                           "try", "with",  "except", "finally", "case"};
    bool ends_header = strchr(")]}", line.at[0]);
    while (open->count && open->items[open->count - 1] >= indent + ends_header)
        open->count--;
    size_t depth = open->count;
    text_take(&line, "async ");
    Text word = text_take_word(&line);
    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        if (text_is(word, keywords[i]))
            *LIST_APPEND(*open) = indent;
    }
    return depth;
}

/* FNV-1a, folded. Saved runs hold these, so the function must never change. */
static uint16_t hash_of(Text line, size_t depth)
{
    uint32_t hash = 2166136261U + (uint32_t)depth;
    for (size_t i = 0; i < line.size; i++) {
        if (!is_blank(line.at[i]))
            hash = (hash ^ (unsigned char)line.at[i]) * 16777619U;
    }
    uint16_t folded = (uint16_t)(hash ^ hash >> 16);
    return folded ? folded : 1;
}

void fingerprint_file(Places *places, FileId file, Text text)
{
    Source source = {text, .is_python = text_ends(text_of(places->files.items[file].name), ".py")};
    Indents open = {0};
    LIST(uint16_t) hashes = {0};
    while (source.rest.size) {
        Text line = take_code(&source);
        size_t depth = line.size && source.is_python ? python_depth(&open, line, source.indent) : 0;
        *LIST_APPEND(hashes) = line.size ? hash_of(line, depth) : 0;
    }
    places_set_hashes(places, file, hashes.items, (uint32_t)hashes.count);
    free(hashes.items);
    free(open.items);
}

/* ---- The ends of blocks ---- */

/* Whether a line belongs to a block whose first line is indented as far as it is: a closing
 * bracket, the end of a long list of parameters, or a clause of Ruby. */
static bool continues_block(Text line)
{
    Text rest = line;
    Text word = text_take_word(&rest);
    return strchr("{}])", line.at[0]) || text_is(word, "end") || text_is(word, "rescue") ||
           text_is(word, "ensure");
}

typedef struct {
    uint32_t line;
    size_t indent;
    bool is_decorator; /* as @cache, which Python counts as a function's first line */
} OpenBlock;

LineNumbers fingerprint_block_ends(Text text)
{
    Source source = {.rest = text};
    LineNumbers ends = {0};
    LIST(OpenBlock) open = {0};
    *LIST_APPEND(ends) = 0;
    uint32_t last_code = 0;
    for (uint32_t number = 1; source.rest.size; number++) {
        Text line = take_code(&source);
        *LIST_APPEND(ends) = number;
        if (!line.size)
            continue;
        size_t indent = source.indent;
        bool continues = continues_block(line);
        for (; open.count; open.count--) {
            const OpenBlock *block = &open.items[open.count - 1];
            if (block->indent < indent ||
                (block->indent == indent && (continues || block->is_decorator)))
                break;
            ends.items[block->line] = last_code;

            /* A function's decorators end with it. */
            while (open.count > 1 && open.items[open.count - 2].is_decorator &&
                   open.items[open.count - 2].indent == block->indent)
                ends.items[open.items[--open.count - 1].line] = last_code;
        }
        if (!continues)
            *LIST_APPEND(open) = (OpenBlock){number, indent, line.at[0] == '@'};
        last_code = number;
    }
    for (size_t i = 0; i < open.count; i++)
        ends.items[open.items[i].line] = last_code;
    free(open.items);
    return ends;
}

void fingerprint_add_lines(Buffer *into, const SourceFile *file, uint32_t first, uint32_t last)
{
    for (uint32_t line = first ? first : 1; line <= last && line <= file->line_count; line++) {
        const uint16_t *hash = &file->line_hashes[line - 1];
        if (*hash)
            buffer_add(into, (Text){(const char *)hash, sizeof *hash});
    }
}
