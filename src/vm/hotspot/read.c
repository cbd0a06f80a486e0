/* Finds the parts of a log, and gives each element of its body to a handler. */
#include "read.h"

#include "extras.h"

enum { LONGEST_RELEASE = 64 };

/* ---- Handlers by tag ---- */

static uint8_t first_slot(Text tag)
{
    return (uint8_t)(tag.size * 29 + (size_t)(uint8_t)tag.at[0] * 7 + (uint8_t)text_end(tag)[-1]);
}

static void add_handlers(HotspotReader *self, const Handler *handlers)
{
    for (; handlers->handle; handlers++) {
        uint8_t slot = first_slot(handlers->tag);
        while (self->handlers[slot])
            slot++;
        self->handlers[slot] = handlers;
    }
}

static const Handler *find_handler(const HotspotReader *self, Text tag)
{
    unsigned place = self->log.in_c2_thread ? IN_C2_TASK : IN_C1_TASK;
    if (!self->log.task.is_open)
        place = IN_EVENTS;
    for (uint8_t slot = first_slot(tag); self->handlers[slot]; slot++) {
        if (self->handlers[slot]->places & place && text_same(tag, self->handlers[slot]->tag))
            return self->handlers[slot];
    }
    return NULL;
}

/* ---- Starts and ends ---- */

static void start_log(HotspotReader *self, Text line)
{
    bool has_header = text_find(line, "<hotspot_log");
    self->since = 0;
    if (text_take(&line, "<hotspot_log since='")) /* see mark_start() in convert.c */
        text_take_number(&line, &self->since);
    if (!self->has_handlers) {
        add_handlers(self, hotspot_event_handlers);
        add_handlers(self, hotspot_task_handlers);
        self->has_handlers = true;
    }
    self->log.tally.counters = &self->reader.data->counters;
    self->part = has_header ? PART_VERSION : PART_BODY;
    self->framing = (Framing){0};
    framing_start(&self->framing, &self->reader);
    self->has_header = has_header;
    self->has_compilations = false;
    self->reader.in_dump = self->reader.found = true;
    self->reader.data->dumps++;
    tally_total(&self->log.tally, "logs", has_header);
}

static void end_log(HotspotReader *self, bool at_end_tag)
{
    if (self->part == PART_NONE)
        return;
    /* A thread's own file has neither a header nor an end tag. */
    self->framing.lacks_start = at_end_tag && !self->has_header;
    self->framing.ends = at_end_tag || !self->has_header;
    if (!framing_check(&self->framing, &self->reader))
        tally_total(&self->log.tally, "truncated", 1);
    else if (self->has_header && !self->has_compilations)
        reader_warn(&self->reader, "this HotSpot log holds no compilation; run java with "
                                   "-XX:+LogCompilation, and without -Xint");
    if (self->release)
        vm_data_add_version(self->reader.data, self->release);
    self->release = NULL;
    tally_finish(&self->log.tally);
    buffer_release(&self->class_lines);
    hotspot_task_release(&self->log.task);
    self->log = (Log){0};
    self->part = PART_NONE;
    self->reader.in_dump = false;
}

/* ---- Lines ---- */

static bool is_release(Text line)
{
    for (size_t i = 0; i < line.size; i++) {
        if (!is_word_char(line.at[i]) && !(line.at[i] && strchr(".+-~", line.at[i])))
            return false;
    }
    return line.size > 0 && line.size <= LONGEST_RELEASE && is_digit(line.at[0]);
}

/* The header lists every argument and property, passwords too. Only the release is kept. Up to JDK
 * 8 that is HotSpot's own number, and the JDK's follows, as in "for linux-amd64 JRE
 * (1.8.0_472-b08)". */
static void read_header(HotspotReader *self, Text tag, Text line)
{
    Text release = self->part == PART_RELEASE ? line : text_of("");
    const char *old = self->part == PART_INFO ? text_find(line, " (1.") : NULL;
    if (old) {
        line = text_between(old + strlen(" ("), text_end(line));
        release = text_take_field(&line, ')');
    }
    if (is_release(release))
        self->release = tally_intern(&self->log.tally, release);
    if (text_is(tag, "tty"))
        self->part = PART_BODY;
    else if (text_is(tag, "vm_arguments") || text_is(tag, "/vm_version"))
        self->part = PART_ARGUMENTS;
    else if (self->part == PART_RELEASE)
        self->part = PART_INFO;
    else if (self->part == PART_VERSION && text_is(tag, "release"))
        self->part = PART_RELEASE;
}

/* The start of a compiler's thread, which names the process, is needed whenever it came. */
static bool is_work_of_sampling(const HotspotReader *self, const Element *element)
{
    Text stamp = element_text(element, "stamp"); /* seconds, with three decimals */
    uint64_t seconds = 0;
    uint64_t thousandths = 0;
    if (!self->since || self->log.task.is_open || !stamp.size || element_has(element, "process"))
        return false;
    return text_starts(element_text(element, "method"), "jdk.jfr.") ||
           (text_take_number(&stamp, &seconds) && text_take(&stamp, ".") &&
            text_take_number(&stamp, &thousandths) && seconds * 1000 + thousandths < self->since);
}

static void handle(HotspotReader *self, const Handler *handler, Text attributes)
{
    Element element;
    if (!hotspot_parse_element(attributes, &element) ||
        (handler->needs && !element_has(&element, handler->needs))) {
        reader_warn_of_damage(&self->reader);
        return;
    }
    self->has_compilations = true;
    if (!is_work_of_sampling(self, &element))
        handler->handle(&self->log, &element);
}

/* As in "    684    2       3       java.lang.String::hashCode (60 bytes)", which -Xlog prints
 * behind fields in brackets. */
static bool is_printed_compilation(Text line)
{
    uint64_t number = 0;
    while (text_starts(line, "["))
        text_take_field(&line, ']');
    line = text_trim_start(line);
    return text_take_number(&line, &number) && text_take(&line, " ") && text_find(line, "::") &&
           text_find(line, " bytes)");
}

static bool take_line_outside_log(HotspotReader *self, Text line)
{
    if (text_starts(line, "<hotspot_log ") || text_starts(line, "<start_compile_thread ")) {
        start_log(self, line);
        return true;
    }
    if (is_printed_compilation(line))
        reader_refuse(&self->reader,
                      "this is the text of -XX:+PrintCompilation, which lacks the reasons for "
                      "traps; run java with -XX:+UnlockDiagnosticVMOptions -XX:+LogCompilation "
                      "-XX:LogFile=hotspot.log, and give that file");
    return false;
}

static bool take_line(Reader *reader, Text line)
{
    HotspotReader *self = (HotspotReader *)reader;
    bool is_first = self->part == PART_NONE;
    if (is_first && hotspot_take_extra(reader, line))
        return true;
    if (is_first && !take_line_outside_log(self, line))
        return false;
    Text rest = line;
    Text tag = hotspot_take_tag(&rest);
    const Handler *handler = self->part == PART_BODY && tag.size ? find_handler(self, tag) : NULL;
    if (handler) {
        if (!reader->unterminated)
            handle(self, handler, rest);
    } else if (text_is(tag, "hotspot_log") && !is_first) {
        end_log(self, false);
        start_log(self, line);
    } else if (text_is(tag, "/hotspot_log") && rest.size) {
        end_log(self, true);
    } else if (self->part < PART_BODY) {
        read_header(self, tag, line);
    } else if (text_is(tag, "fragment")) { /* a task that was still running at exit */
        self->part = PART_FRAGMENT;
    } else if (text_is(tag, "/fragment")) {
        self->part = PART_BODY;
    }
    return true;
}

/* ---- C1's tasks, which are most of a log but tell only of huge methods and failures ---- */

static bool is_in_c1_task(const HotspotReader *self)
{
    return self->part == PART_BODY && self->log.task.is_open && !self->log.in_c2_thread;
}

static bool is_huge_method(Text line)
{
    uint64_t bytes = 0;
    const char *attribute = text_find_last(line, " bytes='");
    Text digits = text_between(attribute ? attribute : text_end(line), text_end(line));
    return text_take(&digits, " bytes='") && text_take_number(&digits, &bytes) &&
           bytes > HUGE_METHOD_LIMIT;
}

/* The commonest tags that no handler has for C1: bc, call, dependency, inline_*, parse, phase. */
static bool is_unwanted_in_c1(Text line)
{
    static const bool initials[UINT8_MAX + 1] = {
        ['b'] = 1, ['c'] = 1, ['d'] = 1, ['i'] = 1, ['p'] = 1};
    if (!text_take(&line, "<"))
        return false;
    text_take(&line, "/");
    return line.size && initials[(uint8_t)line.at[0]];
}

static void take_class_lines(HotspotReader *self)
{
    for (Text rest = buffer_text(&self->class_lines); rest.size;)
        take_line(&self->reader, text_trim_end(text_take_field(&rest, '\n')));
    buffer_truncate(&self->class_lines, 0);
}

/* Stops before the first line that needs a closer look. */
static void skim_c1_task(HotspotReader *self, Block *block)
{
    for (Text rest = block->rest; rest.size; block->rest = rest, block->line++) {
        Text line = text_take_field(&rest, '\n');
        if (is_unwanted_in_c1(line))
            continue;
        if (text_starts(line, "<klass ")) {
            buffer_add(&self->class_lines, text_between(line.at, rest.at));
        } else if (!text_starts(line, "<method ")) {
            return;
        } else if (is_huge_method(line)) {
            take_class_lines(self);
            return;
        }
    }
}

void hotspot_read(Reader *reader, Block *block)
{
    HotspotReader *self = (HotspotReader *)reader;
    reader->takes_long_lines = true; /* a class path can be that long */
    do {
        if (is_in_c1_task(self))
            skim_c1_task(self, block);
        else
            self->class_lines.size = 0;
    } while (block->rest.size && reader_take_line(reader, block, take_line));
}

void hotspot_end_file(Reader *reader)
{
    end_log((HotspotReader *)reader, false);
}
