/* Takes off what CI services, terminals and editors add to a line. */
#include "decoration.h"

#include "vmstats/base/scan.h"
#include "vmstats/input/input.h"

#define NO_BREAK_SPACE "\xc2\xa0"

static bool take_space(Text *line)
{
    return text_take(line, " ") || text_take(line, NO_BREAK_SPACE);
}

/* "job<TAB>step<TAB>", where an editor may have turned the tabs into spaces. */
static Stamp take_job_and_stamp(Text *line, Prefix *prefix)
{
    const size_t year_size = strlen("0000");
    if (line->size == 0 || is_blank(line->at[0]))
        return STAMP_NONE;
    for (size_t at = year_size + 1; at < line->size; at++) {
        if (line->at[at] != '-')
            continue;
        Text before = {line->at, at - year_size};
        Text rest = text_after(*line, before.size);
        text_take_suffix(&before, BYTE_ORDER_MARK);
        bool follows_a_blank = before.size && is_blank(before.at[before.size - 1]);
        Stamp stamp = follows_a_blank ? stamp_take(&rest) : STAMP_NONE;
        if (stamp > STAMP_LOOSE && (take_space(&rest) || rest.size == 0)) {
            prefix->job_and_step = before;
            *line = rest;
            return stamp;
        }
    }
    return STAMP_NONE;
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
    prefix.stamp = stamp_take(line);
    if (prefix.stamp)
        take_space(line);
    else
        prefix.stamp = take_job_and_stamp(line, &prefix);
    if (prefix.stamp == STAMP_UTC)
        take_channel(line, &prefix);

    /* A job may print a log that has timestamps of its own. */
    if (prefix.stamp && !prefix.continues && stamp_take(line))
        take_space(line);
    return prefix;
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
    } else if (text_take(text, "\033]") || text_take(text, "\033_")) {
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
