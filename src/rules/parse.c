/* ADDRESS OP LIMIT [and OP LIMIT]..., read from the right, since a row's key may hold anything. */
#include "vmstats/rules/rules.h"

static bool take_value(Text *text, Limit *limit)
{
    limit->is_percentage = text_take_suffix(text, "%");
    *text = text_trim_end(*text);
    const char *start = text_end(*text);
    while (start > text->at && (is_digit(start[-1]) || (start[-1] && strchr(".,_", start[-1]))))
        start--;
    Text fraction = text_between(start, text_end(*text));
    Text whole = text_take_field(&fraction, '.');
    Buffer digits = {0};
    buffer_add_replacing(&digits, whole, "_", ",");
    uint64_t integer = 0;
    uint64_t ignored = 0;
    bool valid = (whole.size || fraction.size) &&
                 (whole.size == 0 || text_to_grouped_number(buffer_text(&digits), &integer)) &&
                 (fraction.size == 0 || text_to_number(fraction, &ignored));
    buffer_truncate(&digits, 0);
    buffer_format(&digits, "%llu.%.*s%s", (unsigned long long)integer, TEXT_ARGS(fraction),
                  limit->is_percentage ? "e-2" : "");
    limit->value = strtod(digits.bytes, NULL);
    buffer_release(&digits);

    *text = text_between(text->at, start);
    bool negative = text_take_suffix(text, "-");
    limit->on_change = negative || text_take_suffix(text, "+");
    limit->value = negative ? -limit->value : limit->value;
    *text = text_trim_end(*text);
    return valid;
}

/* Returns NULL, or what is wrong. */
static const char *parse(Arena *arena, Text text, Rule *rule)
{
    rule->text = arena_copy_printable(arena, text);
    do {
        if (rule->limit_count == MOST_LIMITS)
            return "it has more than four limits";
        Limit *limit = &rule->limits[rule->limit_count++];
        text = text_trim_end(text);
        if (!take_value(&text, limit))
            return rule->limit_count > 1 ? "no limit comes before its `and`"
                                         : "it does not end in a number";
        limit->or_equal = text_take_suffix(&text, "=");
        limit->above = text_take_suffix(&text, ">");
        if (!limit->above && !text_take_suffix(&text, "<"))
            return "its limit does not follow <, <=, > or >=";
        text = text_trim_end(text);
    } while (text_take_suffix(&text, " and"));
    Text table;
    Text row;
    Text column;
    if (!text_split(text_trim(text), "/", &table, &row) ||
        !text_split_last(row, "/", &row, &column) || table.size == 0 || row.size == 0 ||
        column.size == 0)
        return "it does not start with TABLE/ROW/COLUMN";
    Text before;
    Text after;
    if (text_split(row, " and ", &before, &after) && strpbrk(arena_copy(arena, before), "<>") &&
        text_find(before, "/") && text_find(after, "/"))
        return "`and` joins limits of one cell, not two addresses";
    rule->table = arena_copy_printable(arena, table);
    rule->row = arena_copy_printable(arena, row);
    rule->column = arena_copy_printable(arena, column);
    return NULL;
}

bool rules_add(Rules *rules, Text text, const char *where, Error *error)
{
    Rule rule = {.where = arena_copy(&rules->arena, text_of(where))};
    const char *fault = parse(&rules->arena, text_trim(text), &rule);
    if (fault)
        return error_set(error,
                         "%s: `%s` is no rule, as %s; write it like 'TABLE/ROW/COLUMN > +2%%'",
                         where, rule.text, fault);
    *LIST_APPEND(rules->list) = rule;
    return true;
}

/* A key may hold a #, as Integer#to_s does, so a comment starts only after a whole rule. */
static Text without_comment(Arena *arena, Text line)
{
    Text rest = line;
    for (Text before; text_split(rest, "#", &before, &rest);) {
        Text code = text_trim(text_between(line.at, text_end(before)));
        Rule ignored = {0};
        if (code.size == 0 || (code.size < line.size && !parse(arena, code, &ignored)))
            return code;
    }
    return line;
}

bool rules_add_file(Rules *rules, Text text, const char *path, Error *error)
{
    enum { LONGEST_RULE = 4096 };
    size_t known = rules->list.count;
    for (size_t number = 1; text.size && !error->failed; number++) {
        Text line = text_trim(text_take_field(&text, '\n'));
        line = line.size > LONGEST_RULE ? line : without_comment(&rules->arena, line);
        if (line.size)
            rules_add(rules, line, arena_format(&rules->arena, "%s:%zu", path, number), error);
    }
    if (rules->list.count == known)
        error_set(error, "%s: holds no rule, so nothing could fail; write one a line", path);
    return !error->failed;
}

void rules_release(Rules *rules)
{
    free(rules->list.items);
    arena_release(&rules->arena);
    *rules = (Rules){0};
}
