/* Finds the mistakes in the description of a VM, and names the member that has one. */
#include "description.h"

#include "vmstats/base/spelling.h"
#include "vmstats/tables/report.h"
#include "words.h"

typedef enum { TYPE_TEXT, TYPE_ID, TYPE_TEXTS, TYPE_OBJECTS } Type;

typedef struct Member {
    const char *name;
    Type type;
    bool required;
    const char *choices;          /* of a text; may be NULL */
    const struct Member *members; /* of objects */
} Member;

static const Member meaning_members[] = {{"rows", TYPE_TEXT, .required = true},
                                         {"text", TYPE_TEXT, .required = true},
                                         {"advice", TYPE_TEXT, .required = false},
                                         {0}};

static const Member figure_members[] = {{"id", TYPE_ID, .required = true},
                                        {"title", TYPE_TEXT, .required = false},
                                        {"sum", TYPE_TEXTS, .required = true},
                                        {"over", TYPE_TEXTS, .required = false},
                                        {"unit", TYPE_TEXT, .choices = UNIT_WORDS},
                                        {"better", TYPE_TEXT, .choices = BETTER_WORDS},
                                        {0}};

static const Member table_members[] = {{"id", TYPE_TEXT, .required = true},
                                       {"title", TYPE_TEXT, .required = false},
                                       {"help", TYPE_TEXT, .required = false},
                                       {"counter", TYPE_TEXT, .required = true},
                                       {"names", TYPE_TEXT, .required = false},
                                       {"or_names", TYPE_TEXT, .required = false},
                                       {"better", TYPE_TEXT, .choices = BETTER_WORDS},
                                       {"meanings", TYPE_OBJECTS, .members = meaning_members},
                                       {0}};

static const Member top_members[] = {{"$schema", TYPE_TEXT, .required = false},
                                     {"id", TYPE_ID, .required = true},
                                     {"name", TYPE_TEXT, .required = false},
                                     {"starts", TYPE_TEXT, .required = false},
                                     {"ends", TYPE_TEXT, .required = false},
                                     {"maximum", TYPE_TEXTS, .required = false},
                                     {"work", TYPE_TEXT, .required = false},
                                     {"sources", TYPE_TEXTS, .required = false},
                                     {"overview", TYPE_OBJECTS, .members = figure_members},
                                     {"tables", TYPE_OBJECTS, .members = table_members},
                                     {0}};

/* Each table is checked against every other, so their number has a limit. */
enum { MOST_ITEMS = 1000 };

typedef struct {
    const char *file;
    Arena arena;
    Error *error;
} Checker;

/* `path` is that of the object, as in "tables[1].", or "" at the top. */
static bool PRINTF_LIKE(4, 5)
    fail(Checker *checker, const char *path, const char *member, const char *format, ...)
{
    Buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&text, format, arguments);
    va_end(arguments);
    error_set(checker->error, "%s: `%s%s` %s", checker->file, path, member, text.bytes);
    buffer_release(&text);
    return false;
}

static const char *string_in(const json_t *object, const char *member)
{
    return json_string_value(json_object_get(object, member));
}

/* ---- Members and their types ---- */

static bool is_text(const json_t *value)
{
    Text text = {json_string_value(value), json_string_length(value)};
    return text.size && text_is_printable(text) && text_trim(text).size;
}

static bool is_made_of(Text text, const char *others)
{
    for (size_t i = 0; i < text.size; i++) {
        if (!is_word_char(text.at[i]) && !strchr(others, text.at[i]))
            return false;
    }
    return true;
}

static bool check_text(Checker *checker, const char *path, const Member *member,
                       const json_t *value)
{
    if (!is_text(value))
        return fail(checker, path, member->name, "must be a string of visible characters");
    const char *text = json_string_value(value);
    if (member->type == TYPE_ID && !is_made_of(text_of(text), "-"))
        return fail(checker, path, member->name, "may hold only letters, digits, _ and -");
    if (member->choices && !glob_matches_any(member->choices, text))
        return fail(checker, path, member->name, "cannot be `%s`; use %s", text, member->choices);
    return true;
}

static bool check_array(Checker *checker, const char *path, const Member *member,
                        const json_t *value)
{
    bool of_texts = member->type == TYPE_TEXTS;
    bool is_sound = json_is_array(value);
    for (size_t i = 0; i < json_array_size(value); i++) {
        const json_t *item = json_array_get(value, i);
        is_sound &= of_texts ? is_text(item) : json_is_object(item);
    }
    if (!is_sound)
        return fail(checker, path, member->name, "must be an array of %s",
                    of_texts ? "strings, as in [\"a\", \"b\"]" : "objects");
    if (json_array_size(value) > MOST_ITEMS)
        return fail(checker, path, member->name, "has over %d items", MOST_ITEMS);
    if (json_array_size(value) == 0 && glob_matches_any("sum|over", member->name))
        return fail(checker, path, member->name, "is empty; name a counter in it");
    return true;
}

static void fail_for_unknown(Checker *checker, const char *path, const char *name,
                             const Member *members)
{
    Strings known = {0};
    Buffer all = {0};
    Buffer near = {0};
    for (const Member *member = members; member->name; member++) {
        *LIST_APPEND(known) = member->name;
        buffer_format(&all, "%s%s", all.size ? ", " : "", member->name);
    }
    if (buffer_add_near_matches(&near, name, &known))
        fail(checker, path, name, "is no member of a description; did you mean %s?", near.bytes);
    else
        fail(checker, path, name, "is no member of a description; here it may have %s", all.bytes);
    buffer_release(&all);
    buffer_release(&near);
    free(known.items);
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the tables of members. */
static bool check_object(Checker *checker, const char *path, json_t *object, const Member *members)
{
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        const Member *member = members;
        while (member->name && strcmp(member->name, json_object_iter_key(at)) != 0)
            member++;
        if (!member->name)
            fail_for_unknown(checker, path, json_object_iter_key(at), members);
    }
    for (const Member *member = members; member->name && !checker->error->failed; member++) {
        json_t *value = json_object_get(object, member->name);
        if (!value && member->required)
            fail(checker, path, member->name, "is missing");
        else if (value && (member->type == TYPE_TEXT || member->type == TYPE_ID))
            check_text(checker, path, member, value);
        else if (value && check_array(checker, path, member, value) && member->members) {
            for (size_t i = 0; i < json_array_size(value); i++)
                check_object(checker,
                             arena_format(&checker->arena, "%s%s[%zu].", path, member->name, i),
                             json_array_get(value, i), member->members);
        }
    }
    return !checker->error->failed;
}

/* ---- The overview ---- */

static bool check_overview(Checker *checker, const json_t *description)
{
    const json_t *figures = json_object_get(description, "overview");
    const char *work = string_in(description, "work");
    bool has_work = !work;
    Names ids = {0};
    names_intern(&ids, text_of("dumps"));
    names_intern(&ids, text_of("counters"));
    for (size_t i = 0; i < json_array_size(figures); i++) {
        const json_t *figure = json_array_get(figures, i);
        const char *path = arena_format(&checker->arena, "overview[%zu].", i);
        const char *id = string_in(figure, "id");
        const char *unit = string_in(figure, "unit");
        bool is_quotient = json_object_get(figure, "over");
        if (names_has(&ids, text_of(id)))
            fail(checker, path, "id", "is `%s`, as another figure's is", id);
        if (unit && glob_matches_any("share|ratio", unit) != is_quotient)
            fail(checker, path, "unit", "cannot be `%s` %s `over`", unit,
                 is_quotient ? "with" : "without");
        names_intern(&ids, text_of(id));
        has_work |= work && strcmp(id, work) == 0 && !is_quotient;
    }
    names_release(&ids);
    if (!has_work)
        fail(checker, "", "work",
             "is `%s`, but must be the id of a figure of `overview` that has no `over`", work);
    return !checker->error->failed;
}

/* ---- Tables ---- */

static bool check_counter(Checker *checker, const char *path, Text counter)
{
    if (!words_have(counter, text_of("{row}")))
        return fail(checker, path, "counter", "has no {row}, which gives each row its key");
    size_t count = 0;
    for (Text word = word_next(counter), rest; word.size; word = word_next(rest)) {
        rest = text_between(text_end(word), text_end(counter));
        if (words_have(rest, word))
            return fail(checker, path, "counter", "has %.*s twice", TEXT_ARGS(word));
        bool is_followed = text_starts(rest, "*") || (rest.size && word_next(rest).at == rest.at);
        if (is_followed || text_ends(text_between(counter.at, word.at), "*"))
            return fail(checker, path, "counter",
                        "needs text between %.*s and the wildcard beside it", TEXT_ARGS(word));
        if (++count > FIELD_LIMIT)
            return fail(checker, path, "counter", "has more than %d words in braces", FIELD_LIMIT);
    }
    return true;
}

static void check_words(Checker *checker, const char *path, const json_t *table, const char *member)
{
    Text counter = text_of(string_in(table, "counter"));
    Text rest = text_of(string_in(table, member) ? string_in(table, member) : "");
    for (Text word = word_next(rest); word.size; word = word_next(rest)) {
        if (text_is(word, "{row}"))
            fail(checker, path, member, "cannot have {row}, as it holds for the whole table");
        else if (!words_have(counter, word))
            fail(checker, path, member, "has %.*s, which `counter` lacks", TEXT_ARGS(word));
        rest = text_between(text_end(word), text_end(rest));
    }
}

/* The fixed ends of a table's id. They are the whole id if it has no word. */
typedef struct {
    Text start, end;
    bool has_words;
} IdEnds;

static bool agree(Text a, Text b, bool at_end)
{
    size_t size = a.size < b.size ? a.size : b.size;
    return memcmp(at_end ? text_end(a) - size : a.at, at_end ? text_end(b) - size : b.at, size) ==
           0;
}

static bool may_be_same(const IdEnds *a, const IdEnds *b)
{
    if (!a->has_words && !b->has_words)
        return text_same(a->start, b->start);
    const IdEnds *fixed = a->has_words ? b : a;
    const IdEnds *varying = a->has_words ? a : b;
    return agree(a->start, b->start, false) && agree(a->end, b->end, true) &&
           (fixed->has_words || fixed->start.size > varying->start.size + varying->end.size);
}

static IdEnds ends_of(Text id)
{
    Text words = words_span(id);
    if (words.size == 0)
        return (IdEnds){id, id, false};
    return (IdEnds){text_between(id.at, words.at), text_between(text_end(words), text_end(id)),
                    true};
}

static bool check_tables(Checker *checker, const json_t *tables)
{
    static const char *const reserved[] = {"overview", "all", PARTS_TABLE};
    IdEnds *ids =
        arena_new(&checker->arena, COUNT_OF(reserved) + json_array_size(tables), sizeof *ids);
    size_t id_count = 0;
    for (; id_count < COUNT_OF(reserved); id_count++)
        ids[id_count] = ends_of(text_of(reserved[id_count]));

    for (size_t i = 0; i < json_array_size(tables) && !checker->error->failed; i++) {
        const json_t *table = json_array_get(tables, i);
        const char *path = arena_format(&checker->arena, "tables[%zu].", i);
        Text counter = text_of(string_in(table, "counter"));
        if (!check_counter(checker, path, counter))
            break;
        static const char *const with_words[] = {"id", "title", "names", "or_names"};
        for (size_t at = 0; at < COUNT_OF(with_words); at++)
            check_words(checker, path, table, with_words[at]);
        if (string_in(table, "or_names") && !string_in(table, "names"))
            fail(checker, path, "or_names", "needs `names`, which is tried first");

        Buffer whole = {0};
        add_whole_id(&whole, text_of(string_in(table, "id")), counter);
        IdEnds id = ends_of(text_of(buffer_move_to(&whole, &checker->arena)));
        if (!is_made_of(id.start, "-.") || !is_made_of(id.end, "-."))
            fail(checker, path, "id", "may hold only letters, digits, _, -, . and a {word}");
        for (size_t at = 0; at < id_count; at++) {
            if (may_be_same(&ids[at], &id))
                fail(checker, path, "id",
                     "may be that of another table; start it with a word of its own");
        }
        ids[id_count++] = id;
    }
    return !checker->error->failed;
}

bool description_check(json_t *description, const char *file, Error *error)
{
    if (!json_is_object(description))
        return error_set(error, "%s: a description is a JSON object, as in {\"id\": \"toy\"}",
                         file);
    Checker checker = {.file = file, .error = error};
    bool is_sound = check_object(&checker, "", description, top_members) &&
                    check_overview(&checker, description) &&
                    check_tables(&checker, json_object_get(description, "tables"));
    arena_release(&checker.arena);
    return is_sound;
}
