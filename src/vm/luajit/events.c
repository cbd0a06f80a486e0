/* Parses one line of `luajit -jv`. */
#include "events.h"

#include "vmstats/base/escapes.h"

/* LuaJIT 2.1 printed these by number until April 2024. The numbers are those of lj_bc.h. */
static const struct {
    const char *numbered, *named;
} bytecodes[] = {
    {"NYI: bytecode 50", "NYI: bytecode UCLO"},   {"NYI: bytecode 51", "NYI: bytecode FNEW"},
    {"NYI: bytecode 63", "NYI: bytecode TSETM"},  {"NYI: bytecode 69", "NYI: bytecode ITERC"},
    {"NYI: bytecode 70", "NYI: bytecode ITERN"},  {"NYI: bytecode 71", "NYI: bytecode VARG"},
    {"NYI: bytecode 72", "NYI: bytecode ISNEXT"},
};

static bool is_hex(Text text)
{
    uint64_t number = 0;
    return text_take_hex(&text, &number) && text.size == 0;
}

/* A C function is printed as C:ADDRESS, which differs from run to run. */
static Text without_address(Text text)
{
    Text before;
    Text address;
    if (text_split_last(text, "C:", &before, &address) && is_hex(address) &&
        (before.size == 0 || text_ends(before, " ")))
        text.size = before.size + 1;
    return text;
}

static Text stable_reason(Text reason)
{
    reason = without_address(text_trim_end(reason));
    for (size_t i = 0; i < COUNT_OF(bytecodes); i++) {
        if (text_is(reason, bytecodes[i].numbered))
            return text_of(bytecodes[i].named);
    }
    return reason;
}

static bool parse_place(Text text, LuaPlace *place)
{
    uint64_t line = 0;
    if (text_split_last(text, ":", &place->file, &place->line) &&
        text_to_number(place->line, &line)) {
        /* A chunk without a name goes by its address. */
        if (text_starts(place->file, "0x") && is_hex(place->file))
            place->file = text_of("<chunk>");
        return true;
    }
    *place = (LuaPlace){text, text_of("")};
    return text_take(&text, "builtin:") && text_take_word(&text).size && text.size == 0;
}

/* -- REASON, or -- REASON at PLACE */
static bool parse_abort(Text text, Event *event)
{
    Text reason;
    Text place;
    if (!text_take(&text, "-- "))
        return false;
    if (!text_split(text, " at ", &reason, &place) || !parse_place(place, &event->aborted_at)) {
        reason = text;
        event->aborted_at = event->start;
    }
    event->reason = stable_reason(reason);
    return true;
}

static bool is_link_type(Text text)
{
    for (size_t i = 0; i < text.size; i++) {
        if (!is_letter(text.at[i]) && text.at[i] != '-')
            return false;
    }
    return text.size > 0;
}

static bool parse_link(Text text, Event *event)
{
    uint64_t target = 0;
    if (text_is(text, "-- fallback to interpreter")) {
        event->link = text_of("interpreter");
    } else if (text_take(&text, "stitch ")) {
        event->link = text_of("stitch");
        event->function = without_address(text);
    } else if (text_take(&text, "-> ")) {
        if (!text_take_number(&text, &target) || (text.size && !text_take(&text, " ")))
            return false;
        event->link = text.size ? text : text_of("root");
    } else {
        event->link = text;
    }
    return is_link_type(event->link);
}

/* (PARENT/EXIT) or (PARENT/stitch) */
static TraceKind take_parent(Text *text, uint64_t *parent)
{
    Text rest = *text;
    uint64_t exit_number = 0;
    if (!text_take(&rest, "(") || !text_take_number(&rest, parent) || !text_take(&rest, "/"))
        return TRACE_ROOT;
    bool is_stitched = text_take(&rest, "stitch");
    if (!(is_stitched || text_take_number(&rest, &exit_number)) || !text_take(&rest, ") "))
        return TRACE_ROOT;
    *text = rest;
    return is_stitched ? TRACE_STITCHED : TRACE_SIDE;
}

/* The trace's number in three columns or more, or dashes. */
static bool take_head(Text *line, Event *event)
{
    if (!text_take(line, " "))
        return false;
    if (text_take(line, "--- ")) {
        event->type = EVENT_ABORT;
        return true;
    }
    *line = text_trim_start(*line);
    return text_take_number(line, &event->number) && text_take(line, " ");
}

bool luajit_starts_event(Text line)
{
    Event event = {0};
    return take_head(&line, &event);
}

bool luajit_parse_event(Text line, Event *event)
{
    *event = (Event){.type = text_is(line, " flush]") ? EVENT_FLUSH : EVENT_TRACE};
    if (event->type == EVENT_FLUSH)
        return true;
    if (!take_head(&line, event) || !text_take_suffix(&line, "]"))
        return false;
    event->kind = take_parent(&line, &event->parent);

    /* A chunk's name is not escaped, so the start is the shortest that lets the rest fit. */
    Text word;
    for (Text rest = line; text_split(rest, " ", &word, &rest);) {
        bool may_end_place = word.size && (is_digit(text_end(word)[-1]) || word.at == line.at);
        if (may_end_place && parse_place(text_between(line.at, text_end(word)), &event->start) &&
            (event->type == EVENT_ABORT ? parse_abort(rest, event) : parse_link(rest, event)))
            return true;
    }
    return false;
}
