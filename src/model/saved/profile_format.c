/* A profile in a saved run. The files and functions stand once, for all repetitions:
 *
 *   "files": {NAME: HASHES}, "functions": [[NAME, FILE, FIRST_LINE, LAST_LINE]]
 *
 * HASHES has four hexadecimal digits for each line of the file, or is "several" if runs of
 * different texts were added up. FILE is the file's name, or "". A repetition's "calls" is a string
 * with five numbers for each node of its tree, parents first: the depth, the function's position in
 * the list, the line, the samples and the microseconds. */
#include "format.h"
#include "vmstats/base/printable.h"

#include <inttypes.h>

json_t *saved_files_of(const Places *places)
{
    Strings names = {0};
    for (size_t i = 0; i < places->files.count; i++)
        *LIST_APPEND(names) = places->files.items[i].name;
    strings_sort(&names);
    json_t *json = json_object();
    Buffer text = {0};
    for (size_t i = 0; i < names.count; i++) {
        const SourceFile *file =
            &places->files.items[names_find(&places->file_names, text_of(names.items[i]))];
        buffer_truncate(&text, 0);
        source_file_add_hashes(file, &text);
        if (text.size)
            json_object_set_new(json, file->name, json_stringn_nocheck(text.bytes, text.size));
    }
    buffer_release(&text);
    free(names.items);
    return json;
}

json_t *saved_functions_of(const Places *places, Places *numbered)
{
    size_t count = places->functions.count;
    FunctionId *by_rank = places_sorted_functions(places);
    json_t *json = json_array();
    for (size_t rank = 0; rank < count; rank++) {
        const Function *function = &places->functions.items[by_rank[rank]];
        const SourceFile *file = places_file_of(places, by_rank[rank]);
        json_array_append_new(
            json, json_pack("[s, s, I, I]", function->name, file ? file->name : "",
                            (json_int_t)function->first_line, (json_int_t)function->last_line));
        places_copy_function(numbered, places, by_rank[rank]);
    }
    free(by_rank);
    return json;
}

json_t *saved_calls_of(const Profile *profile, Places *numbered)
{
    if (profile->nodes.count == 0)
        return NULL;
    FunctionId *numbers = places_merge(numbered, &profile->places);
    Visit *visits = profile_walk(profile);
    Buffer text = {0};
    for (size_t i = 0; i < profile->nodes.count; i++) {
        const CallNode *node = &profile->nodes.items[visits[i].node];
        buffer_format(&text, "%s%" PRIu32 " %" PRIu32 " %" PRIu32 " %" PRIu64 " %" PRIu64,
                      i ? " " : "", visits[i].depth, numbers[node->place.function],
                      node->place.line, node->self.samples, node->self.microseconds);
    }
    json_t *json = json_stringn_nocheck(text.bytes, text.size);
    buffer_release(&text);
    free(visits);
    free(numbers);
    return json;
}

bool saved_files_read(json_t *json, Places *places)
{
    for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at)) {
        const char *hashes = json_string_value(json_object_iter_value(at));
        FileId file = places_file(places, text_of(json_object_iter_key(at)), text_of(""));
        if (!hashes || file == NO_FILE || !places_parse_hashes(places, file, text_of(hashes)))
            return false;
    }
    return true;
}

bool saved_functions_read(const json_t *json, Places *places)
{
    for (size_t i = 0; i < json_array_size(json); i++) {
        const char *name = NULL;
        const char *file = NULL;
        json_int_t first = 0;
        json_int_t last = 0;
        if (json_unpack(json_array_get(json, i), "[s, s, I, I]", &name, &file, &first, &last) ||
            (uint64_t)first > UINT32_MAX || (uint64_t)last > UINT32_MAX ||
            places_function(places, text_of(name), places_file(places, text_of(file), text_of("")),
                            (uint32_t)first) != i)
            return false;
        places_extend(places, (FunctionId)i, (uint32_t)last);
    }
    return true;
}

bool saved_calls_read(const json_t *json, const Places *numbered, Profile *profile)
{
    enum { DEPTH, FUNCTION, LINE, SAMPLES, MICROSECONDS, FIELD_COUNT };
    if (!json_is_string(json))
        return !json;
    Text text = {json_string_value(json), json_string_length(json)};
    FunctionId *own = memory_new(numbered->functions.count, sizeof *own); /* plus 1 */
    uint32_t path[STACK_DEPTH_LIMIT];
    bool valid = true;
    for (size_t open = 0; text.size && valid;) {
        uint64_t fields[FIELD_COUNT] = {0};
        for (size_t i = 0; i < FIELD_COUNT; i++, text_take(&text, " "))
            valid &= text_take_number(&text, &fields[i]);
        uint64_t depth = fields[DEPTH];
        valid &= depth <= open && depth < STACK_DEPTH_LIMIT && fields[LINE] <= UINT32_MAX &&
                 fields[FUNCTION] < numbered->functions.count;
        if (!valid)
            break;
        FunctionId *function = &own[fields[FUNCTION]];
        if (*function == 0)
            *function =
                1 + places_copy_function(&profile->places, numbered, (FunctionId)fields[FUNCTION]);
        path[depth] = profile_node(profile, depth ? path[depth - 1] : NO_NODE,
                                   (Place){*function - 1, (uint32_t)fields[LINE]});
        profile_add_at(profile, path[depth], (Weight){fields[SAMPLES], fields[MICROSECONDS]});
        open = depth + 1;
    }
    free(own);
    return valid;
}
