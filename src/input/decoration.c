#include "decoration.h"

#include "vmstats/base/scan.h"
#include "vmstats/input.h"

#define NO_BREAK_SPACE "\xc2\xa0"
#define STAMP_SHAPE "0000-00-00T00:00:00"

static bool take_stamp(Text *line)
{
    Text rest = *line;
    if (rest.size < sizeof STAMP_SHAPE)
        return false;
    for (size_t i = 0; STAMP_SHAPE[i]; i++) {
        if (STAMP_SHAPE[i] == '0' ? !is_digit(rest.at[i]) : rest.at[i] != STAMP_SHAPE[i])
            return false;
    }
    rest = text_after(rest, strlen(STAMP_SHAPE));
    uint64_t fraction = 0;
    if (text_take(&rest, "."))
        text_take_number(&rest, &fraction);
    if (!text_take(&rest, "Z"))
        return false;
    *line = rest;
    return true;
}

static bool take_space(Text *line)
{
    return text_take(line, " ") || text_take(line, NO_BREAK_SPACE);
}

/* "job<TAB>step<TAB>", where an editor may have turned the tabs into spaces. */
static bool take_job_and_stamp(Text *line, Prefix *prefix)
{
    const size_t year_size = strlen("0000");
    if (line->size == 0 || is_blank(line->at[0]))
        return false;
    for (size_t at = year_size + 1; at < line->size; at++) {
        if (line->at[at] != '-')
            continue;
        Text before = {line->at, at - year_size};
        Text rest = text_after(*line, before.size);
        text_take_suffix(&before, BYTE_ORDER_MARK);
        if (before.size && is_blank(before.at[before.size - 1]) && take_stamp(&rest)) {
            prefix->job_and_step = before;
            *line = rest;
            return true;
        }
    }
    return false;
}

static bool is_hex_digit(char c)
{
    return is_digit(c) || (c >= 'a' && c <= 'f');
}

/* GitLab follows the stamp with "01O " or "01E+" (gitlab-runner, timestamper.go). */
static void take_channel(Text *line, Prefix *prefix)
{
    const size_t size = strlen("01O");
    if (line->size < size || !is_hex_digit(line->at[0]) || !is_hex_digit(line->at[1]) ||
        (line->at[2] != 'O' && line->at[2] != 'E'))
        return;
    Text rest = text_after(*line, size);
    prefix->continues = text_take(&rest, "+");
    if (prefix->continues || take_space(&rest) || rest.size == 0) {
        prefix->channel = (Text){line->at, size};
        *line = rest;
    }
}

Prefix decoration_take_prefix(Text *line)
{
    Prefix prefix = {0};
    text_take(line, BYTE_ORDER_MARK);
    Text bracketed = *line; /* as Jenkins writes it */
    if (text_take(&bracketed, "[") && take_stamp(&bracketed) && text_take(&bracketed, "]"))
        *line = bracketed;
    else if (!take_stamp(line) && !take_job_and_stamp(line, &prefix))
        return prefix;
    prefix.stamped = true;
    take_space(line);
    take_channel(line, &prefix);
    return prefix;
}

bool text_is_stamped(Text text)
{
    Text line = text_take_field(&text, '\n');
    return decoration_take_prefix(&line).stamped;
}

static void take_range(Text *text, char lowest, char highest, size_t most)
{
    for (; most && text->size && text->at[0] >= lowest && text->at[0] <= highest; most--)
        *text = text_after(*text, 1);
}

/* The forms are those of ECMA-48: a control sequence, a command string, or a short escape. */
static bool take_escape_sequence(Text *text)
{
    if (text_take(text, "\033[")) {
        take_range(text, ' ', '?', SIZE_MAX);
        take_range(text, '@', '~', 1);
    } else if (text_take(text, "\033]")) {
        take_range(text, ' ', '~', SIZE_MAX);
        if (!text_take(text, "\a"))
            text_take(text, "\033\\");
    } else if (text_take(text, "\033(")) {
        take_range(text, '0', '~', 1);
    } else {
        return false;
    }
    return true;
}

void decoration_strip(Text line, Buffer *into)
{
    /* Between quotes stands a name, whose escape codes and spaces are its own. */
    const char *first_quote = text_find(line, " '");
    const char *last_quote = first_quote ? text_find_last(line, "' ") : NULL;
    const char *start = line.at;
    while (line.size) {
        size_t plain = scan_decoration(line);
        buffer_add(into, (Text){line.at, plain});
        line = text_after(line, plain);
        if (line.size == 0)
            break;
        bool quoted = last_quote && line.at > first_quote && line.at < last_quote;
        bool after_digit = line.at > start && is_digit(line.at[-1]);
        bool groups_digits = after_digit && line.size > 2 && is_digit(line.at[2]);
        if (line.at[0] == '\0') {
            line = text_after(line, 1);
        } else if (text_take(&line, "\t") ||
                   (!quoted && !groups_digits && text_take(&line, NO_BREAK_SPACE))) {
            buffer_add_string(into, " ");
        } else if (quoted || !(text_take(&line, BYTE_ORDER_MARK) || take_escape_sequence(&line))) {
            buffer_add(into, (Text){line.at, 1});
            line = text_after(line, 1);
        }
    }
}
