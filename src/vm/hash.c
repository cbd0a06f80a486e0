/* Finds a printed hash of counters among the lines of a log, and takes it apart. */
#include "vmstats/vm/hash.h"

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

static bool take_key(Text *entries, Text *key)
{
    Text rest = text_trim_start(*entries);
    text_take(&rest, ":");
    if (text_starts(rest, "\"")) {
        const char *start = rest.at + 1;
        take_token(&rest);
        *key = text_between(start, rest.at);
        text_take_suffix(key, "\"");
    } else {
        *key = text_take_word(&rest);
        text_take(&rest, "?");
    }
    rest = text_trim_start(rest);
    if (!text_take(&rest, "=>") && !text_take(&rest, ":"))
        return false;
    *entries = rest;
    return true;
}

bool hash_take_entry(Text *entries, Text *key, Text *value)
{
    if (!take_key(entries, key))
        return false;
    *value = (Text){entries->at, 0};
    for (size_t depth = 0; entries->size; *value = text_between(value->at, entries->at)) {
        char token = take_token(entries);
        if (depth == 0 && (token == ',' || token == '}'))
            break;
        depth += token == '{' || token == '[';
        depth -= depth && (token == '}' || token == ']');
    }
    *value = text_trim(*value);
    text_take(value, "{");
    return true;
}

bool hash_value_to_count(Text value, uint64_t *count)
{
    if (text_take(&value, "\""))
        text_take_suffix(&value, "\"");
    text_take_suffix(&value, ".0");
    return text_to_number(value, count);
}

/* ---- Finding a hash's start ---- */

static const char *find_any(Text text, const char *const *keys)
{
    const char *first = NULL;
    for (; *keys; keys++) {
        const char *found = text_find(text, *keys);
        first = found && (!first || found < first) ? found : first;
    }
    return first;
}

/* Nested hashes may come between the brace and the key. */
static const char *brace_before(Text line, const char *key)
{
    size_t depth = 1;
    for (const char *at = key; at > line.at;) {
        at--;
        depth += *at == '}';
        depth -= *at == '{';
        if (depth == 0)
            return at;
    }
    return NULL;
}

/* A reader is only offered lines with a marker, so it has missed an opening brace that stood on a
 * line of its own. */
static bool open_at_entry(HashText *hash, const HashKind *kind, Text *line, const char *key_at)
{
    const char *start = key_at;
    while (start > line->at && !is_blank(start[-1]))
        start--;
    Text entry = text_between(start, text_end(*line));
    Text key;
    Text value;
    Text rest = entry;
    if (!text_ends(entry, ",") || !hash_take_entry(&rest, &key, &value) || rest.size)
        return false;
    /* `pp` indents by one, and has entries on the line of the brace. */
    bool follows_brace = text_ends(text_between(line->at, start), "  ") || entry.at[0] == '"';
    hash->lacks_start = !follows_brace || !text_is(key, kind->first_keys[0]);
    *line = entry;
    return true;
}

static bool open_hash(HashText *hash, const HashKind *kind, const Reader *reader, Text *line)
{
    const char *key = find_any(*line, kind->first_keys);
    if (!key)
        return false;
    const char *start = line->at;
    const char *brace = brace_before(*line, key);
    hash->lacks_start = false;
    if (brace)
        *line = text_between(brace + 1, text_end(*line));
    else if (!open_at_entry(hash, kind, line, key))
        return false;
    buffer_truncate(&hash->before, 0);
    buffer_add(&hash->before, text_between(start, brace ? brace : line->at));
    buffer_truncate(&hash->entries, 0);
    hash->depth = 1;
    hash->start = reader->position;
    return true;
}

/* ---- Its further lines ---- */

/* Takes what the line shares with the first one, whatever the numbers in it. */
static Text without_prefix(Text line, Text example)
{
    Text rest = line;
    uint64_t number = 0;
    while (rest.size && example.size && rest.at[0] != '"') {
        if (is_digit(rest.at[0]) && is_digit(example.at[0]) && text_take_number(&rest, &number) &&
            text_take_number(&example, &number))
            continue;
        if (rest.at[0] != example.at[0])
            break;
        if (rest.at[0] == ' ') {
            line = rest;
            rest = text_trim_start(rest);
            example = text_trim_start(example);
            continue;
        }
        rest = text_after(rest, 1);
        example = text_after(example, 1);
    }
    return line;
}

/* Printers indent every line but the last, and break only around an entry or before its value. */
static bool goes_on(const HashText *hash, Text line)
{
    Text so_far = buffer_text(&hash->entries);
    Text rest = text_trim_start(line);
    Text key;
    if (text_starts(rest, "}") || text_starts(rest, "]"))
        return true;
    if (!text_starts(line, " ") || so_far.size > LINE_LIMIT)
        return false;
    if (text_ends(so_far, ":") || text_ends(so_far, "=>") || text_ends(so_far, "["))
        return true;
    return (text_ends(so_far, ",") || text_ends(so_far, "{")) &&
           (take_key(&rest, &key) || text_find_last(so_far, "["));
}

static void abandon(HashText *hash, const HashKind *kind, Reader *reader)
{
    if (hash->depth && find_any(buffer_text(&hash->entries), kind->own_keys))
        reader_warn(reader,
                    "a hash of counters is cut off, and was left out; use the whole output");
    hash->depth = 0;
}

/* ---- Its end ---- */

/* As loggers write it: "[2026-05-11T09:00:00 #4101]", "pid=4101", "\"pid\":4101" or "[4101]". */
static int64_t find_pid(Text text)
{
    static const struct {
        const char *before, *between, *after;
    } forms[] = {{"pid", "\\\":=> ", ""}, {"PID", "\\\":=> ", ""}, {" #", "", "]"}, {"[", "", "]"}};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        for (Text rest = text, before; text_split(rest, forms[i].before, &before, &rest);) {
            bool is_in_word = is_letter(forms[i].before[0]) && before.size &&
                              is_letter(before.at[before.size - 1]);
            while (rest.size && rest.at[0] && strchr(forms[i].between, rest.at[0]))
                rest = text_after(rest, 1);
            uint64_t pid = 0;
            enum { LARGEST_PID = 1 << 22 }; /* beyond it, a number in brackets is a time */
            if (!is_in_word && text_take_number(&rest, &pid) && pid <= LARGEST_PID &&
                text_starts(rest, forms[i].after))
                return (int64_t)pid;
        }
    }
    return PID_UNKNOWN;
}

static void close_hash(HashText *hash, const HashKind *kind, Reader *reader, Text after,
                       Dumps *into)
{
    Text entries = buffer_text(&hash->entries);
    Text rest = entries;
    Dump dump = {.position = hash->start, .pid = PID_UNKNOWN};
    bool is_own = false;
    for (Text key, value; hash_take_entry(&rest, &key, &value);) {
        for (const char *const *own = kind->own_keys; *own; own++)
            is_own |= text_is(key, *own);
        uint64_t pid = 0;
        if (text_is(key, "pid") && hash_value_to_count(value, &pid) && pid <= INT64_MAX)
            dump.pid = (int64_t)pid;
    }
    if (text_trim(rest).size > 1 && find_any(entries, kind->own_keys))
        reader_warn(reader, "a hash of counters is damaged or quoted, so counts are missing; "
                            "print it by itself");
    if (!is_own)
        return;
    if (dump.pid == PID_UNKNOWN)
        dump.pid = find_pid(buffer_text(&hash->before));
    if (dump.pid == PID_UNKNOWN)
        dump.pid = find_pid(after);
    if (hash->lacks_start)
        warnings_add(reader->warnings, hash->start,
                     "this hash is not in the VM's order, so entries before this line may be "
                     "missing; print it on one line, or as a JSON file of its own");
    kind->read(reader, entries, &dump);
    *LIST_APPEND(*into) = dump;
    reader->found = true;
}

bool hash_collect(HashText *hash, const HashKind *kind, Reader *reader, Text line, Dumps *into)
{
    if (hash->depth) {
        Text bare = without_prefix(line, buffer_text(&hash->before));
        if (goes_on(hash, bare))
            line = bare;
        else
            abandon(hash, kind, reader);
    }
    bool taken = false;
    while (line.size && (hash->depth || open_hash(hash, kind, reader, &line))) {
        const char *start = line.at;
        while (line.size && hash->depth) {
            char token = take_token(&line);
            hash->depth += token == '{';
            hash->depth -= token == '}';
        }
        buffer_add(&hash->entries, text_between(start, line.at));
        size_t known = into->count;
        if (hash->depth == 0)
            close_hash(hash, kind, reader, line, into);
        taken |= hash->depth || into->count > known;
    }
    return taken;
}

void hash_finish(HashText *hash, const HashKind *kind, Reader *reader)
{
    abandon(hash, kind, reader);
    buffer_release(&hash->before);
    buffer_release(&hash->entries);
}
