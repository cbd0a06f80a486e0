#include "hash.h"

/* Takes one character, or a whole quoted string. */
static char take_token(Text *text)
{
    char first = text->at[0];
    size_t size = 1;
    if (first == '"') {
        while (size < text->size && text->at[size] != '"')
            size += text->at[size] == '\\' && size + 1 < text->size ? 2 : 1;
        size += size < text->size;
    }
    *text = text_after(*text, size);
    return first;
}

static bool starts_with_any(Text text, const char *const *keys)
{
    while (*keys && !text_starts(text, *keys))
        keys++;
    return *keys != NULL;
}

/* The brace of the first hash with one of the keys. Nested hashes may come before that key. */
static const char *find_opening(Text line, const char *const *keys)
{
    size_t at = 0;
    while (at < line.size && !starts_with_any(text_after(line, at), keys))
        at++;
    if (at == line.size)
        return NULL;
    for (size_t depth = 1; at-- > 0;) {
        depth += line.at[at] == '}';
        depth -= line.at[at] == '{';
        if (depth == 0)
            return line.at + at;
    }
    return NULL;
}

void hash_abandon(HashText *hash, Reader *reader)
{
    if (hash->depth)
        reader_warn(reader,
                    "a hash of counters is cut off, and was left out; use the whole output");
    hash->depth = 0;
}

static bool open_hash(HashText *hash, Text *line, const char *const *keys)
{
    const char *brace = find_opening(*line, keys);
    if (!brace)
        return false;
    *line = text_between(brace + 1, text_end(*line));
    buffer_truncate(&hash->text, 0);
    hash->depth = 1;
    return true;
}

bool hash_collect(HashText *hash, Reader *reader, Text line, const HashKind *kind)
{
    /* `pp` indents every line after the first. */
    if (hash->depth &&
        (!(text_starts(line, " ") || text_starts(line, "}")) || hash->text.size > LINE_LIMIT))
        hash_abandon(hash, reader);
    bool taken = false;
    while (line.size && (hash->depth || open_hash(hash, &line, kind->keys))) {
        const char *start = line.at;
        while (line.size && hash->depth) {
            char token = take_token(&line);
            hash->depth += token == '{';
            hash->depth -= token == '}';
        }
        buffer_add(&hash->text, text_between(start, line.at));
        if (hash->depth == 0)
            kind->take(reader, buffer_text(&hash->text));
        taken = true;
    }
    return taken;
}

bool hash_take_entry(Text *entries, Text *key, Text *value)
{
    *entries = text_trim_start(*entries);
    text_take(entries, ":");
    if (text_starts(*entries, "\"")) {
        const char *start = entries->at + 1;
        take_token(entries);
        *key = text_between(start, entries->at);
        text_take_suffix(key, "\"");
    } else {
        *key = text_take_word(entries);
    }
    *entries = text_trim_start(*entries);
    if (!text_take(entries, "=>") && !text_take(entries, ":"))
        return false;

    *value = (Text){entries->at, 0};
    for (size_t depth = 0; entries->size; *value = text_between(value->at, entries->at)) {
        char token = take_token(entries);
        if (depth == 0 && (token == ',' || token == '}'))
            break;
        depth += token == '{';
        depth -= token == '}';
    }
    *value = text_trim(*value);
    text_take(value, "{");
    return true;
}

bool snapshot_continues(const Counters *earlier, const Counters *later)
{
    size_t shared = 0;
    for (size_t i = 0; i < counters_count(earlier); i++) {
        size_t other = names_find(&later->names, counters_name(earlier, i));
        if (other == NAME_ABSENT || earlier->values.items[i].rule != MERGE_SUM)
            continue;
        if (counters_value(later, other) < counters_value(earlier, i))
            return false;
        shared++;
    }
    return shared > 0;
}
