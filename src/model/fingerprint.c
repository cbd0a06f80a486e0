/* Hashes the lines of a source file, and finds where its functions end. */
#include "vmstats/model/fingerprint.h"

/* The comments of Python, Ruby, JavaScript, Java and Lua. Code may start with #, * or -- too, but
 * not with a blank after them. */
static bool is_comment(Text line)
{
    static const char *const starts[] = {"//", "/*", "*/", "* ", "# ", "##", "-- ", "---"};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        if (text_starts(line, starts[i]))
            return true;
    }
    return line.size == 0 || text_is(line, "#") || text_is(line, "*") || text_is(line, "--");
}

/* FNV-1a, folded. Saved runs hold these, so the function must never change. */
static uint16_t hash_of(Text line)
{
    line = text_trim(line);
    if (is_comment(line))
        return 0;
    uint32_t hash = 2166136261U;
    for (size_t i = 0; i < line.size; i++) {
        if (!is_blank(line.at[i]))
            hash = (hash ^ (unsigned char)line.at[i]) * 16777619U;
    }
    uint16_t folded = (uint16_t)(hash ^ hash >> 16);
    return folded ? folded : 1;
}

void fingerprint_file(Places *places, FileId file, Text source)
{
    LIST(uint16_t) hashes = {0};
    while (source.size)
        *LIST_APPEND(hashes) = hash_of(text_take_field(&source, '\n'));
    places_set_hashes(places, file, hashes.items, (uint32_t)hashes.count);
    free(hashes.items);
}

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

LineNumbers fingerprint_block_ends(Text source)
{
    LineNumbers ends = {0};
    LIST(OpenBlock) open = {0};
    *LIST_APPEND(ends) = 0;
    uint32_t last_code = 0;
    for (uint32_t number = 1; source.size; number++) {
        Text whole = text_take_field(&source, '\n');
        Text line = text_trim(whole);
        *LIST_APPEND(ends) = number;
        if (is_comment(line))
            continue;
        size_t indent = (size_t)(line.at - whole.at);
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
