/* Takes the keys of a pystats dump apart, and tells from them which CPython made it. */
#include "keys.h"

#include <stdio.h>

/* In a pattern, % is a name, # a number and * the rest of the key. */
typedef struct {
    const char *text;
    KeyKind kind;
} KeyPattern;

/* What follows "opcode[NAME]" in the key of each figure. */
static const Text figure_endings[OPCODE_FIGURE_COUNT] = {
    [KEY_MARK] = TEXT(".specializable"),
    [KEY_EXECUTIONS] = TEXT(".execution_count"),
    [KEY_HIT] = TEXT(".specialization.hit"),
    [KEY_MISS] = TEXT(".specialization.miss"),
    [KEY_DEFERRED] = TEXT(".specialization.deferred"),
    [KEY_DEOPT] = TEXT(".specialization.deopt"),
    [KEY_SUCCESS] = TEXT(".specialization.success"),
    [KEY_FAILURE] = TEXT(".specialization.failure"),
};

static const KeyPattern other_patterns[] = {
    {"uop[%].pair_count[%]", KEY_OF_TIER_2},
    {"uops[%].execution_count", KEY_OF_TIER_2},
    {"uops[%].specialization.miss", KEY_OF_TIER_2},
    {"unsupported_opcode[%].count", KEY_OF_TIER_2},
    {"error_in_opcode[%].count", KEY_OF_TIER_2},
    {"Calls via PyEval_EvalFrame[#]", KEY_EVAL_CALL},
    {"GC[#] *", KEY_GC},
    {"Trace length[#]", KEY_IN_WORDS},
    {"Optimized trace length[#]", KEY_IN_WORDS},
    {"Trace run length[#]", KEY_IN_WORDS},
    {"Trace total memory size[#]", KEY_IN_WORDS},
    {"Calls to *", KEY_IN_WORDS},
    {"Frames pushed", KEY_IN_WORDS},
    {"Frame objects created", KEY_IN_WORDS},
    {"Object *", KEY_IN_WORDS},
    {"Optimization *", KEY_IN_WORDS},
    {"Optimizer *", KEY_IN_WORDS},
    {"Executors *", KEY_IN_WORDS},
    {"JIT *", KEY_IN_WORDS},
    {"Rare event (%)", KEY_IN_WORDS},
    {"Mutex sleeps (%)", KEY_IN_WORDS},
    {"QSBR polls (%)", KEY_IN_WORDS},
    {"World stops (%)", KEY_IN_WORDS},
    {0},
};

static bool match(const char *pattern, Text name, Text *capture, Text *next_capture)
{
    for (uint64_t number = 0; *pattern; pattern++) {
        if (*pattern == '*') {
            *capture = name;
            return name.size > 0;
        }
        if (*pattern == '%' || *pattern == '#') {
            *capture = text_take_word(&name);
            if (capture->size == 0 || (*pattern == '#' && !text_to_number(*capture, &number)))
                return false;
            capture = next_capture;
        } else if (name.size && name.at[0] == *pattern) {
            name = text_after(name, 1);
        } else {
            return false;
        }
    }
    return name.size == 0;
}

/* Most keys are of opcodes, so those go without a pattern. `rest` follows "opcode[". */
static Key opcode_key(Text rest)
{
    Key key = {.kind = KEY_OTHER, .first = text_take_word(&rest)};
    if (key.first.size == 0 || !text_take(&rest, "]"))
        return (Key){.kind = KEY_OTHER};
    bool is_pair = text_take(&rest, ".pair_count[");
    if (is_pair || text_take(&rest, ".specialization.failure_kinds[")) {
        uint64_t number = 0;
        key.second = text_take_word(&rest);
        if (key.second.size && text_is(rest, "]") &&
            (is_pair || text_to_number(key.second, &number)))
            key.kind = is_pair ? KEY_PAIR : KEY_FAILURE_KIND;
    } else {
        for (KeyKind kind = 0; kind < OPCODE_FIGURE_COUNT; kind++)
            key.kind = text_same(rest, figure_endings[kind]) ? kind : key.kind;
    }
    return key.kind == KEY_OTHER ? (Key){.kind = KEY_OTHER} : key;
}

Key key_parse(Text name)
{
    if (text_take(&name, "opcode["))
        return opcode_key(name);
    for (const KeyPattern *pattern = other_patterns; name.size && pattern->text; pattern++) {
        Key key = {.kind = pattern->kind};
        if (*pattern->text == *name.at && match(pattern->text, name, &key.first, &key.second))
            return key;
    }
    return (Key){.kind = KEY_OTHER};
}

enum { BINARY_SUBSCR, GET_ITER, CALL_FUNCTION_EX, CALLS, EVAL_CALLS, INCREFS, MORTAL_INCREFS };

static const Text telling_keys[] = {
    [BINARY_SUBSCR] = TEXT("opcode[BINARY_SUBSCR].specializable"),
    [GET_ITER] = TEXT("opcode[GET_ITER].specializable"),
    [CALL_FUNCTION_EX] = TEXT("opcode[CALL_FUNCTION_EX].specializable"),
    [CALLS] = TEXT("Calls to PyEval_EvalDefault"),
    [EVAL_CALLS] = TEXT("Calls via PyEval_EvalFrame[0]"),
    [INCREFS] = TEXT("Object increfs"),
    [MORTAL_INCREFS] = TEXT("Object mortal increfs"),
};

static unsigned telling_bit(Text name)
{
    for (unsigned i = 0; i < COUNT_OF(telling_keys); i++) {
        if (text_same(name, telling_keys[i]))
            return 1U << i;
    }
    return 0;
}

static bool saw(const VersionClues *clues, unsigned telling_key)
{
    return clues->seen & (1U << telling_key);
}

bool key_is_a_clue(Text name, Key key)
{
    if (key.kind == KEY_MARK)
        return is_digit(key.first.at[0]) || telling_bit(name);
    return !key_is_of_opcode(key) && telling_bit(name);
}

void clues_note(VersionClues *clues, Text name, Key key)
{
    /* These are most keys, and they tell nothing more. */
    if (key.kind == KEY_PAIR || key.kind == KEY_OF_TIER_2)
        return;
    clues->seen |= telling_bit(name);
    if (!key_is_of_opcode(key))
        return;
    uint64_t number = 0;
    bool numeric = text_to_number(key.first, &number);
    clues->numeric |= numeric;
    clues->named |= !numeric;
    if (numeric && key.kind == KEY_MARK && number <= UINT8_MAX)
        clues->marked_numbers[number / 64] |= (uint64_t)1 << number % 64;
}

static const struct NumericRelease {
    const char *name;
    bool has_eval_calls;
    uint8_t marked[16]; /* ends in 0 */
} numeric_releases[] = {
    {"3.11", false, {25, 60, 92, 93, 95, 106, 107, 116, 122, 160, 166, 171}},
    {"3.12", true, {25, 26, 27, 60, 92, 93, 95, 106, 107, 116, 122, 123, 141, 171}},
};

static Version release(const char *name, bool is_certain)
{
    Version version = {.is_release = true, .is_certain = is_certain};
    snprintf(version.name, sizeof version.name, "%s", name);
    return version;
}

static Version numeric_version(const VersionClues *clues)
{
    const uint64_t *marked = clues->marked_numbers;
    for (size_t i = 0; i < COUNT_OF(numeric_releases); i++) {
        const struct NumericRelease *candidate = &numeric_releases[i];
        uint64_t expected[COUNT_OF(clues->marked_numbers)] = {0};
        for (const uint8_t *number = candidate->marked; *number; number++)
            expected[*number / 64] |= (uint64_t)1 << *number % 64;
        uint64_t any = 0;
        uint64_t missing = 0;
        uint64_t foreign = 0;
        for (size_t word = 0; word < COUNT_OF(expected); word++) {
            any |= marked[word];
            missing |= expected[word] & ~marked[word];
            foreign |= marked[word] & ~expected[word];
        }
        /* A dump that is cut off among its opcodes can only show some of the marks. */
        bool fits = saw(clues, CALLS)
                        ? !missing && (candidate->has_eval_calls || !saw(clues, EVAL_CALLS))
                        : any != 0;
        if (fits && !foreign)
            return release(candidate->name, !missing);
    }

    /* Builds that mark other numbers also number their opcodes otherwise: keep them apart. */
    uint64_t digest = 0;
    for (size_t word = 0; word < COUNT_OF(clues->marked_numbers); word++)
        digest = (digest ^ (digest >> 32) ^ marked[word]) * 0x9e3779b97f4a7c15U;
    Version version = {0};
    snprintf(version.name, sizeof version.name, "development build %04x", (unsigned)(digest >> 48));
    return version;
}

static Version named_version(const VersionClues *clues)
{
    const char *later = saw(clues, CALL_FUNCTION_EX) ? "3.15" : "3.14";
    bool marks_later = saw(clues, GET_ITER) || saw(clues, CALL_FUNCTION_EX);
    if (saw(clues, BINARY_SUBSCR) && marks_later) {
        Version version = release("3.13", false);
        version.also = later;
        return version;
    }
    if (marks_later || saw(clues, MORTAL_INCREFS))
        return release(later, saw(clues, GET_ITER) && saw(clues, MORTAL_INCREFS));
    return release("3.13", saw(clues, BINARY_SUBSCR) && saw(clues, INCREFS));
}

Version clues_version(const VersionClues *clues)
{
    if (!clues->numeric)
        return named_version(clues);
    Version version = numeric_version(clues);
    version.also = clues->named ? "3.13 or later" : NULL;
    return version;
}
