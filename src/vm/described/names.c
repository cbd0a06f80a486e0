/* Names the rows that are numbers, by the constants in the VM's C source. */
#include "description.h"

#include <inttypes.h>

static bool is_wanted(const Description *description, const Define *define)
{
    for (size_t i = 0; i < description->prefixes.count; i++) {
        if (text_starts(text_of(define->name), description->prefixes.items[i]))
            return define->is_number;
    }
    return false;
}

/* As in OP_LAST = OP_RETURN. */
static bool is_alias(const Define *define)
{
    Text rest = text_trim(text_of(define->body));
    return rest.size && !is_digit(*rest.at) && text_take_word(&rest).size && rest.size == 0;
}

/* Aliases come last, so that a number is named by the constant that they stand for. */
static void from_source(const Resolver *resolver, const CSource *source, Buffer *into)
{
    Buffer aliases = {0};
    for (size_t i = 0; i < source->defines.count; i++) {
        const Define *define = &source->defines.items[i];
        if (is_wanted(DESCRIPTION_OF(resolver, resolver), define))
            buffer_format(is_alias(define) ? &aliases : into, "%s\t%" PRIu64 "\n", define->name,
                          define->number);
    }
    buffer_add(into, buffer_text(&aliases));
    buffer_release(&aliases);
}

static void resolve(VmData *data, const Symbols *given)
{
    if (given->rank == SYMBOLS_NONE)
        return;
    symbols_release(&data->symbols);
    data->symbols = (Symbols){given->rank, memory_copy_string(given->origin),
                              memory_copy_string(given->text), false};
}

/* With no run to tell the subjects, one is taken to end at the first match of the text that follows
 * it in the template. */
static void list_rows(const Resolver *resolver, const char *names, KnownRows *rows)
{
    const Description *description = DESCRIPTION_OF(resolver, resolver);
    for (Text rest = text_of(names); rest.size;) {
        Text line = text_take_field(&rest, '\n');
        const char *constant = arena_copy(&rows->arena, text_take_field(&line, '\t'));
        for (size_t i = 0; i < description->table_count; i++) {
            const DescribedTable *table = &description->tables[i];
            Fields fields;
            if (!table->names)
                continue;
            const char *patterns = arena_format(&rows->arena, "%s{key}|%s{key}", table->names,
                                                table->or_names ? table->or_names : table->names);
            if (pattern_matches(patterns, text_of(constant), &fields))
                *LIST_APPEND(rows->list) = (KnownRow){
                    .key = arena_copy(&rows->arena, fields.items[fields.count - 1].value),
                    .table = table->spec->id,
                    .constant = constant,
                    .sort = "a row"};
        }
    }
}

void description_add_resolver(Description *description, const char *const *tree_files)
{
    static const BuiltInSymbols none[] = {{0}};
    Buffer wanted = {0};
    for (size_t i = 0; i < description->prefixes.count; i++)
        buffer_format(&wanted, "%s%s*", i ? " or " : "", description->prefixes.items[i]);
    description->resolver = (Resolver){.built_in = none,
                                       .tree_files = tree_files,
                                       .wanted = buffer_move_to(&wanted, &description->arena),
                                       .from_source = from_source,
                                       .resolve = resolve,
                                       .list_rows = list_rows};
    if (description->prefixes.count)
        description->vm.resolver = &description->resolver;
}

void naming_add_symbols(Naming *naming, const Symbols *symbols)
{
    for (Text rest = text_of(symbols && symbols->text ? symbols->text : ""); rest.size;) {
        Text line = text_take_field(&rest, '\n');
        Text name = text_take_field(&line, '\t');
        uint64_t number = 0;
        if (text_to_number(line, &number))
            constants_add(&naming->constants, name, number, text_of(""));
    }
}

/* Whether the constant starts with some table's prefix of this many bytes or more. */
static bool has_table(const Naming *naming, const Constant *constant, size_t shortest)
{
    for (size_t size = shortest; size < strlen(constant->name); size++) {
        if (names_has(&naming->prefixes, (Text){constant->name, size}))
            return true;
    }
    return false;
}

/* Returns the first candidate, or NULL. */
static const Constant *add_candidates(const Naming *naming, uint64_t number, const char *prefix,
                                      size_t shortest_rival, Buffer *defines)
{
    const Constant *first = NULL;
    for (const Constant *constant = NULL;
         (constant = constants_next(&naming->constants, constant, number, prefix));) {
        if (has_table(naming, constant, shortest_rival))
            continue;
        buffer_format(defines, "%s%s", first ? " or " : "", constant->name);
        first = first ? first : constant;
    }
    return first;
}

bool naming_find(const Naming *naming, uint64_t number, const char *names, const char *or_names,
                 Buffer *key, Buffer *defines)
{
    /* FAIL_CALL_KW_X belongs to the table of CALL_KW, if there is one, and not to that of CALL. */
    const Constant *own = add_candidates(naming, number, names, strlen(names) + 1, defines);
    if (own) {
        buffer_add_string(key, own->name + strlen(names));
        return true;
    }
    const Constant *common =
        or_names ? add_candidates(naming, number, or_names, strlen(or_names), defines) : NULL;
    if (!common)
        return false;

    /* FAIL_OTHER and FAIL_CALL_OTHER must not share a row. */
    const char *rest = common->name + strlen(or_names);
    Buffer twin = {0};
    buffer_format(&twin, "%s%s", names, rest);
    buffer_add_string(key,
                      constants_find(&naming->constants, buffer_text(&twin)) ? common->name : rest);
    buffer_release(&twin);
    return true;
}

void naming_release(Naming *naming)
{
    constants_release(&naming->constants);
    names_release(&naming->prefixes);
}
