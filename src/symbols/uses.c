/* Finds where C code names a constant. */
#include "tokens.h"
#include "vmstats/base/printable.h"
#include "vmstats/base/scan.h"
#include "vmstats/symbols/symbols.h"

/* Where in the file a token stands. Empty when zeroed. */
typedef struct {
    size_t braces, parentheses;
    Text function; /* the last name that was followed by ( outside all brackets */
    Text macro;    /* in a #define */
    Text previous;
    bool in_directive;
} Position;

static void follow_directive(Position *position, Text token)
{
    if (text_is(token, "\n") && !text_is(position->previous, "\\"))
        *position =
            (Position){position->braces, position->parentheses, .function = position->function};
    else if (text_is(position->previous, "define") && position->macro.size == 0)
        position->macro = token;
}

static void follow_code(Position *position, Text token, bool starts_line)
{
    bool at_top = position->braces == 0 && position->parentheses == 0;
    switch (*token.at) {
    case '#':
        position->in_directive = true;
        break;
    case '(':
        position->function = at_top ? position->previous : position->function;
        position->parentheses++;
        break;
    case ')':
        position->parentheses -= position->parentheses > 0;
        break;
    case '{':
        /* After anything but a list of parameters, this opens a type or an initializer. */
        if (at_top && !text_is(position->previous, ")"))
            position->function.size = 0;
        position->braces++;
        break;
    case '}':
        /* Both sides of an #if may open a block, but a brace in the margin ends a function. */
        position->braces = starts_line || position->braces == 0 ? 0 : position->braces - 1;
        position->parentheses = starts_line ? 0 : position->parentheses;
        break;
    default:
        break;
    }
}

static Text line_around(Text file, Text token)
{
    const char *start = token.at;
    while (start > file.at && start[-1] != '\n')
        start--;
    Text rest = text_between(start, text_end(file));
    return text_trim(text_take_field(&rest, '\n'));
}

void c_find_uses(Text file, const char *path, const char *constant, Arena *arena,
                 ConstantUses *uses)
{
    Position position = {0};
    const char *counted = file.at;
    uint64_t line = 1;
    uint64_t last_use = 0;
    for (Text rest = file, comment; rest.size;) {
        if (c_take_comment(&rest, &comment))
            continue;
        Text token = c_take_token(&rest);
        Text holder = position.in_directive ? position.macro
                      : position.braces     ? position.function
                                            : text_of("");
        if (holder.size && text_is(token, constant)) {
            line += scan_count_lines(text_between(counted, token.at));
            counted = token.at;
            if (line != last_use)
                *LIST_APPEND(*uses) =
                    (ConstantUse){path, line, arena_copy_printable(arena, holder),
                                  arena_copy_printable(arena, line_around(file, token))};
            last_use = line;
        }
        if (is_blank(*token.at) && !(position.in_directive && *token.at == '\n'))
            continue;
        if (position.in_directive)
            follow_directive(&position, token);
        else
            follow_code(&position, token, token.at == file.at || token.at[-1] == '\n');
        position.previous = token;
    }
}
