/* Names for a VM's numbers, kept as text and looked up by prefix and value. */
#include "vmstats/symbols/symbols.h"

void constants_add(Constants *constants, Text name, uint64_t number, Text detail)
{
    Text rest = name;
    if (text_take_word(&rest).size == 0 || rest.size || names_has(&constants->names, name))
        return;
    size_t at = names_intern(&constants->names, name);
    *LIST_APPEND(constants->list) = (Constant){constants->names.keys.items[at].at, number,
                                               arena_copy(&constants->names.arena, detail)};
}

const Constant *constants_find(const Constants *constants, Text name)
{
    size_t at = names_find(&constants->names, name);
    return at == NAME_ABSENT ? NULL : &constants->list.items[at];
}

static bool constant_has_prefix(const Constant *constant, const char *prefix)
{
    Text name = text_of(constant->name);
    return text_take(&name, prefix) && name.size > 0;
}

const Constant *constants_next(const Constants *constants, const Constant *after, uint64_t number,
                               const char *prefix)
{
    size_t start = after ? (size_t)(after - constants->list.items) + 1 : 0;
    for (size_t i = start; i < constants->list.count; i++) {
        const Constant *constant = &constants->list.items[i];
        if (constant->number == number && constant_has_prefix(constant, prefix))
            return constant;
    }
    return NULL;
}

void constants_release(Constants *constants)
{
    free(constants->list.items);
    names_release(&constants->names);
    *constants = (Constants){0};
}
