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

static const char *find_opening(Text line, const char *const *keys)
{
    const char *first_key = NULL;
    for (; *keys; keys++) {
        const char *key = text_find(line, *keys);
        first_key = key && (!first_key || key < first_key) ? key : first_key;
    }
    return first_key ? text_find_last(text_between(line.at, first_key), "{") : NULL;
}

void hash_abandon(HashText *hash, Reader *reader)
{
    if (hash->depth)
        reader_warn(reader,
                    "a hash of counters is cut off, and was left out; use the whole output");
    hash->depth = 0;
}

HashProgress hash_collect(HashText *hash, Reader *reader, Text line, const char *const *keys)
{
    /* `pp` indents every line after the first. */
    if (hash->depth &&
        (!(text_starts(line, " ") || text_starts(line, "}")) || hash->text.size > LINE_LIMIT))
        hash_abandon(hash, reader);
    if (hash->depth == 0) {
        const char *brace = find_opening(line, keys);
        if (!brace)
            return HASH_ABSENT;
        line = text_between(brace + 1, text_end(line));
        buffer_truncate(&hash->text, 0);
        hash->depth = 1;
    }
    Text rest = line;
    while (rest.size && hash->depth) {
        char token = take_token(&rest);
        hash->depth += token == '{';
        hash->depth -= token == '}';
    }
    buffer_add(&hash->text, text_between(line.at, rest.at));
    return hash->depth ? HASH_OPEN : HASH_COMPLETE;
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
