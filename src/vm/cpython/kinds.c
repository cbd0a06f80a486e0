/* Which define a failure kind's number stands for. Families reuse numbers, so the family decides:
 *   1. the define that starts with the family's name, or else with its alias;
 *   2. the only define of no family or, of several, the one under a comment naming the family;
 *   3. none. */
#include "vocabulary.h"

static const struct {
    const char *families, *prefix;
} aliases[] = {
    {"LOAD_ATTR|STORE_ATTR", "ATTR"}, {"LOAD_SUPER_ATTR", "SUPER"},       {"*_SUBSCR", "SUBSCR"},
    {"PRECALL*|CALL_*", "CALL"},      {"FOR_ITER|GET_ITER|SEND", "ITER"}, {"COMPARE_OP", "COMPARE"},
};

/* Families with kinds of their own, for a vocabulary that lists no families. */
static const char *const usual_families[] = {"BINARY_OP",      "CONTAINS_OP", "FOR_ITER",
                                             "LOAD_GLOBAL",    "LOAD_METHOD", "TO_BOOL",
                                             "UNPACK_SEQUENCE"};

/* In 3.11 these families also record a define of another prefix, whose number one of their own
 * has too (Python/specialize.c). No reader can tell the two apart. */
static const struct {
    const char *family, *own, *borrowed;
} shared_numbers[] = {
    {"BINARY_SUBSCR", "SUBSCR_ARRAY_SLICE", "CALL_COMPLEX_PARAMETERS"},
    {"BINARY_SUBSCR", "SUBSCR_LIST_SLICE", "CALL_CO_NOT_OPTIMIZED"},
    {"LOAD_METHOD", "LOAD_METHOD_CLASS_METHOD_OBJ", "ATTR_NON_STRING_OR_SPLIT"},
    {"LOAD_METHOD", "LOAD_METHOD_OBJECT_SLOT", "ATTR_MODULE_ATTR_NOT_FOUND"},
};

static bool has_prefix(const char *name, const char *prefix)
{
    size_t size = strlen(prefix);
    return strncmp(name, prefix, size) == 0 && name[size] == '_' && name[size + 1];
}

static const char *alias_of(const char *family)
{
    for (size_t i = 0; i < COUNT_OF(aliases); i++) {
        if (glob_matches_any(aliases[i].families, family))
            return aliases[i].prefix;
    }
    return family;
}

bool kind_has_family_prefix(const Vocabulary *vocabulary, const char *name)
{
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(aliases); i++)
        found |= has_prefix(name, aliases[i].prefix);
    for (size_t i = 0; i < COUNT_OF(usual_families); i++)
        found |= has_prefix(name, usual_families[i]);
    const Constants *members = &vocabulary->constants[SORT_MEMBER];
    for (size_t i = 0; i < members->list.count && !found; i++)
        found = has_prefix(name, members->list.items[i].detail);
    return found;
}

static KindName with_prefix(const Constants *kinds, uint64_t number, const char *prefix)
{
    for (size_t i = 0; i < kinds->list.count; i++) {
        const Constant *kind = &kinds->list.items[i];
        if (kind->number == number && has_prefix(kind->name, prefix))
            return (KindName){kind, strlen(prefix) + 1};
    }
    return (KindName){0};
}

KindName kind_name(const Vocabulary *vocabulary, const char *family, uint64_t number)
{
    const Constants *kinds = &vocabulary->constants[SORT_KIND];
    const char *alias = alias_of(family);
    KindName name = with_prefix(kinds, number, family);
    if (!name.constant)
        name = with_prefix(kinds, number, alias);
    if (name.constant)
        return name;

    const Constant *common = NULL;
    const Constant *under_heading = NULL;
    size_t commons = 0;
    size_t headed = 0;
    for (size_t i = 0; i < kinds->list.count; i++) {
        const Constant *kind = &kinds->list.items[i];
        if (kind->number != number || kind_has_family_prefix(vocabulary, kind->name))
            continue;
        common = kind;
        commons++;
        if (strcasestr(kind->detail, family) || strcasestr(kind->detail, alias)) {
            under_heading = kind;
            headed++;
        }
    }
    return (KindName){commons == 1 ? common : headed == 1 ? under_heading : NULL, 0};
}

static bool is_borrowed(const char *family, const Constant *own, const Constant *other)
{
    for (size_t i = 0; i < COUNT_OF(shared_numbers); i++) {
        if (strcmp(family, shared_numbers[i].family) == 0 &&
            strcmp(own->name, shared_numbers[i].own) == 0 &&
            strcmp(other->name, shared_numbers[i].borrowed) == 0)
            return true;
    }
    return false;
}

void kind_add_other_meanings(const Vocabulary *vocabulary, const char *family, uint64_t number,
                             KindName name, Buffer *into)
{
    const Constants *kinds = &vocabulary->constants[SORT_KIND];
    for (size_t i = 0; i < kinds->list.count; i++) {
        const Constant *other = &kinds->list.items[i];
        if (other->number != number || other == name.constant)
            continue;
        bool same_prefix =
            name.prefix_size && strncmp(other->name, name.constant->name, name.prefix_size) == 0;
        if (!name.constant || same_prefix || is_borrowed(family, name.constant, other))
            buffer_format(into, "%sSPEC_FAIL_%s", into->size ? ", " : "", other->name);
    }
}
