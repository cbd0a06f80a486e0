/* Parses the entries of the log. Each parser has the entry's fields above it. */
#include "entries.h"

#include "vmstats/base/escapes.h"

enum { LONGEST_PATH = 4096, MOST_DIGITS = 9 };

bool v8_take_offset(Text *text, int64_t *offset)
{
    bool is_negative = text_take(text, "-");
    uint64_t size = 0;
    if (!text_take_number(text, &size) || size > INT32_MAX)
        return false;
    *offset = is_negative ? -(int64_t)size : (int64_t)size;
    return true;
}

/* V8 writes -1 for a line or column that it does not know. */
static inline bool take_coordinate(Text *text, uint32_t *coordinate)
{
    size_t size = 0;
    uint32_t number = 0;
    for (; size < text->size && size < MOST_DIGITS && is_digit(text->at[size]); size++)
        number = 10 * number + (uint32_t)(text->at[size] - '0');
    *coordinate = number;
    *text = text_after(*text, size);
    return size > 0 || text_take(text, "-1");
}

static bool take_last_coordinate(Text *text, uint32_t *coordinate)
{
    Text digits;
    return text_split_last(*text, ":", text, &digits) && take_coordinate(&digits, coordinate) &&
           digits.size == 0;
}

static bool take_last_position(Text *text, Position *position)
{
    return take_last_coordinate(text, &position->column) &&
           take_last_coordinate(text, &position->line);
}

bool v8_parse_place(Text place, Text *script, Position *position)
{
    if (!text_take(&place, "<") || !text_take_suffix(&place, ">") ||
        !take_last_position(&place, position))
        return false;
    *script = place;
    return true;
}

static inline bool take_address(Text *fields, uint64_t *address)
{
    return text_take_hex(fields, address) && text_take(fields, ",");
}

static bool take_count(Text *fields, uint64_t *count)
{
    return text_take_number(fields, count) && text_take(fields, ",");
}

static bool take_signed(Text *fields, int64_t *number)
{
    return v8_take_offset(fields, number) && text_take(fields, ",");
}

/* Fails on the last field, which may have lost its end. */
static inline bool take_field(Text *fields, Text *field)
{
    size_t size = fields->size;
    *field = text_take_field(fields, ',');
    return field->size < size;
}

static bool skip_field(Text *fields)
{
    Text field;
    return take_field(fields, &field);
}

/* TAG,KIND,TIME,ADDRESS,SIZE,DESCRIPTION */
bool v8_parse_code_creation(Text fields, CodeCreation *creation)
{
    Text tag;
    int64_t kind = 0;
    if (!take_field(&fields, &tag) || !take_signed(&fields, &kind) || !skip_field(&fields) ||
        !take_address(&fields, &creation->address) || !take_count(&fields, &creation->size))
        return false;
    if (text_is(tag, "JS") || text_is(tag, "Function") || text_is(tag, "LazyCompile") ||
        text_is(tag, "Script") || text_is(tag, "Eval"))
        creation->type = CODE_FUNCTION;
    else if (text_is(tag, "Builtin"))
        creation->type = CODE_BUILTIN;
    else
        creation->type = text_is(tag, "RegExp") ? CODE_REGEXP : CODE_OTHER;
    creation->description = fields;
    return true;
}

/* The numbers in KIND change between releases, but these marks do not. */
static Tier tier_of(Text mark)
{
    text_take(&mark, "o");        /* entered in a loop */
    text_take_suffix(&mark, "'"); /* specialized to one closure */
    if (mark.size == 0 || text_is(mark, "~"))
        return TIER_IGNITION;
    if (text_is(mark, "^"))
        return TIER_SPARKPLUG;
    if (text_is(mark, "+"))
        return TIER_MAGLEV;
    return text_is(mark, "*") ? TIER_TURBOFAN : TIER_NONE;
}

/* NAME SCRIPT:LINE:COLUMN,SHARED_INFO,MARK. The name is not escaped, so this reads backwards. */
bool v8_parse_function(Text description, FunctionDescription *function)
{
    Text mark;
    Text address;
    if (!text_split_last(description, ",", &description, &mark) ||
        !text_split_last(description, ",", &description, &address) ||
        !text_take_hex(&address, &function->shared_info) || address.size ||
        !take_last_position(&description, &function->position))
        return false;
    function->name_and_script = description;
    function->tier = tier_of(mark);
    return function->tier != TIER_NONE;
}

static bool looks_like_a_path(Text text)
{
    return text_starts(text, "/") || text_starts(text, "file:") || text_starts(text, "node:") ||
           text_starts(text, "ext:");
}

void v8_split_name(Text name_and_script, const Names *scripts, Text *name, Text *script)
{
    const char *known = text_starts(name_and_script, " ") ? name_and_script.at : NULL;
    const char *path = NULL;
    const char *last = NULL;
    Text word;
    for (Text rest = name_and_script; !known && text_split(rest, " ", &word, &rest);) {
        last = text_end(word);
        if (rest.size <= LONGEST_PATH && names_has(scripts, rest))
            known = last;
        if (!path && looks_like_a_path(rest))
            path = last;
    }
    const char *blank = known ? known : path;
    if (!blank)
        blank = last;
    *name = text_between(name_and_script.at, blank ? blank : name_and_script.at);
    *script = text_after(name_and_script, blank ? name->size + 1 : 0);
}

/* ADDRESS,SCRIPT,START,END,POSITIONS,INLININGS,S0x1aS0x2b */
bool v8_parse_source_info(Text fields, SourceInfo *info)
{
    if (!take_address(&fields, &info->address) || !skip_field(&fields) ||
        !take_count(&fields, &info->start) || !take_count(&fields, &info->end))
        return false;
    /* The positions in a huge function are more than is kept of a line. It inlines nothing. */
    take_field(&fields, &info->instructions);
    take_field(&fields, &info->calls);
    info->inlined = fields;
    return true;
}

bool v8_take_inlined(Text *inlined, uint64_t *shared_info)
{
    return text_take(inlined, "S") && text_take_hex(inlined, shared_info);
}

bool v8_parse_move(Text fields, uint64_t *from, uint64_t *to)
{
    return take_address(&fields, from) && text_take_hex(&fields, to) && fields.size == 0;
}

/* TIME,SIZE,ADDRESS,INLINING_ID,OFFSET,KIND,PLACES,REASON */
bool v8_parse_code_deopt(Text fields, CodeDeopt *deopt)
{
    uint64_t size = 0;
    int64_t inlining = 0;
    if (!skip_field(&fields) || !take_count(&fields, &size) ||
        !take_address(&fields, &deopt->address) || !take_signed(&fields, &inlining) ||
        !take_signed(&fields, &deopt->offset) || !take_field(&fields, &deopt->kind) ||
        !take_field(&fields, &deopt->place))
        return false;
    Text callers;
    text_split(deopt->place, INLINED_AT, &deopt->place, &callers);
    deopt->is_inlined = inlining >= 0;
    deopt->reason = text_take_field(&fields, ',');
    return true;
}

/* The letters are those of IC::TransitionMarkFromState(). */
static inline bool take_state(Text *fields, CacheState *state)
{
    if (fields->size < 2 || fields->at[1] != ',')
        return false;
    char letter = fields->at[0];
    if (letter == 'N' || letter == 'D' || letter == 'G')
        *state = CACHE_MEGAMORPHIC;
    else
        *state = letter == 'P' ? CACHE_POLYMORPHIC : CACHE_MONOMORPHIC;
    *fields = text_after(*fields, 2);
    return true;
}

/* symbol("DESCRIPTION" hash 1f), or symbol(hash 1f). The hash differs from run to run. */
static bool parse_symbol(Text key, Text *description)
{
    Text hash;
    if (!text_take(&key, "symbol(") || !text_take_suffix(&key, ")") ||
        !text_split_last(key, "hash ", &key, &hash) ||
        (key.size && !(text_take(&key, "\"") && text_take_suffix(&key, "\" "))))
        return false;
    *description = key;
    return true;
}

/* PC,TIME,LINE,COLUMN,OLD,NEW,MAP,KEY,MODIFIER,SLOW_REASON */
bool v8_parse_cache_event(Text fields, bool has_time, CacheEvent *event)
{
    event->time = (Text){fields.at, 0};
    if (!take_address(&fields, &event->pc) || (has_time && !take_field(&fields, &event->time)) ||
        !take_coordinate(&fields, &event->position.line) || !text_take(&fields, ",") ||
        !take_coordinate(&fields, &event->position.column) || !text_take(&fields, ",") ||
        !take_state(&fields, &event->from))
        return false;
    event->has_feedback = !text_starts(fields, "X");
    if (!take_state(&fields, &event->to) || !take_field(&fields, &event->map) ||
        !take_field(&fields, &event->key))
        return false;
    event->is_symbol = parse_symbol(event->key, &event->key);
    return true;
}

/* PC,TIME,IS_IN_CALLBACK,CALLBACK,STATE[,overflow][,ADDRESS]... */
bool v8_parse_tick(Text fields, Tick *tick)
{
    /* By StateTag in v8-unwinder.h. All later ones are kinds of waiting, and logging. */
    static const VmState states[] = {STATE_RUNNING,  STATE_COLLECTOR, STATE_COMPILER,
                                     STATE_COMPILER, STATE_COMPILER,  STATE_RUNNING,
                                     STATE_NATIVE};
    uint64_t state = 0;
    if (!take_address(&fields, &tick->pc) || !take_count(&fields, &tick->time) ||
        !skip_field(&fields) || !skip_field(&fields) || !text_take_number(&fields, &state))
        return false;
    tick->state = state < COUNT_OF(states) ? states[state] : STATE_IDLE;
    text_take(&fields, ",overflow");
    tick->callers = fields;
    return true;
}

bool v8_take_caller(Text *callers, uint64_t *address)
{
    Text rest = *callers;
    if (!text_take(&rest, ",") || !text_take_hex(&rest, address))
        return false;
    *callers = rest;
    return true;
}
