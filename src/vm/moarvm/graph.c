/* Reads the graphs of one specialization: its sizes, its guards and its comments. */
#include "graph.h"

#include "vmstats/base/scan.h"

/* A string literal in the code is printed unescaped, and may look like any entry of the log. So no
 * line between these two markers starts an entry. */
#define CODE_OPENS "    Instructions:"
#define CODE_CLOSES "    Successors:"
#define INSTRUCTION_INDENT "      "

/* Whether the code is open after these lines, as told by the last of the two markers in them. */
static bool ends_in_code(Text lines, bool starts_in_code)
{
    while (lines.size) {
        const char *start = text_end(lines) - 1;
        while (start > lines.at && start[-1] != '\n')
            start--;
        Text line = text_between(start, text_end(lines));
        if (text_starts(line, CODE_CLOSES) || text_is(text_trim_end(line), CODE_OPENS))
            return !text_starts(line, CODE_CLOSES);
        lines.size -= line.size;
    }
    return starts_in_code;
}

/* Nothing is counted in these graphs but their size, which is on an unindented line. */
static void skip_body(Specialization *specialization, Block *block)
{
    while (block->rest.size) {
        size_t indented = scan_unindented(block->rest);
        if (specialization->part <= IN_CODE)
            specialization->part =
                ends_in_code((Text){block->rest.at, indented}, specialization->part == IN_CODE)
                    ? IN_CODE
                    : IN_BLOCKS;
        block_skip(block, indented);
        if (specialization->part != IN_CODE || block->rest.size == 0)
            return;
        text_take_field(&block->rest, '\n');
        block->line++;
    }
}

/* Adds "text" of "  # [071] text" as a line. */
static void keep_comment(Buffer *comments, Text comment)
{
    Text rest = comment;
    uint64_t number = 0;
    if (text_take(&rest, "[") && text_take_number(&rest, &number) && text_take(&rest, "] "))
        comment = rest;
    /* Half of all comments are this one, which counts for nothing. */
    if (comments->size < LINE_LIMIT && !text_starts(comment, "start of exprjit tree")) {
        buffer_add(comments, text_trim_end(comment));
        buffer_add_string(comments, "\n");
    }
}

/* The text after the first "  # " that starts at or behind `hash`, the line's first #. */
static bool find_comment(Text line, const char *hash, Text *comment)
{
    for (; hash; hash = memchr(hash + 1, '#', (size_t)(text_end(line) - hash - 1))) {
        *comment = text_between(hash, text_end(line));
        if (text_ends(text_between(line.at, hash), "  ") && text_take(comment, "# "))
            return true;
    }
    return false;
}

/* `hash` is the line's first #, or NULL. */
static void take_instruction(Specialization *specialization, Text line, const char *hash)
{
    Text code = line;
    bool indented = text_take(&code, INSTRUCTION_INDENT) && code.size;
    if (indented && code.at[0] == '[')
        return;
    if (indented && text_take(&code, "# ")) {
        keep_comment(&specialization->waiting, code);
        return;
    }
    bool is_instruction = indented && is_letter(code.at[0]);
    specialization->guards += is_instruction && text_starts(code, "sp_guard");
    Text comment;
    bool has_comment = find_comment(line, hash, &comment);
    /* Kept even without a comment, which a literal's newline would move to a later line. */
    if (is_instruction)
        memcpy(specialization->op, code.at, sizeof specialization->op);
    if (has_comment)
        keep_comment(&specialization->waiting, comment);
    if (specialization->waiting.size && (is_instruction || has_comment)) {
        specialization_add_comments(specialization, buffer_text(&specialization->waiting));
        buffer_truncate(&specialization->waiting, 0);
    }
}

/* "    3 = STable (Num)" today; "    2 log slots" before 2017.08. */
static void take_slot(Specialization *specialization, Text line)
{
    uint64_t number = 0;
    if (!text_take(&line, "    ") || !text_take_number(&line, &number))
        return;
    if (text_starts(line, " ="))
        specialization->spesh_slots++;
    else if (text_is(line, " spesh slots"))
        specialization->spesh_slots = number;
    else if (text_is(line, " log slots"))
        specialization->log_slots = number;
}

void specialization_take_body(Specialization *specialization, Block *block)
{
    size_t count = specialization->graphs.count;
    if (count == 0 || specialization->graphs.items[count - 1].role != GRAPH_AFTER ||
        specialization->part == IN_FACTS) {
        skip_body(specialization, block);
        return;
    }
    Text rest = block->rest;
    const char *hash = rest.at; /* the next #; few lines have one, so it is sought far ahead */
    uint64_t lines = 0;
    for (; rest.size; lines++) {
        char first = rest.at[0];
        if (specialization->part != IN_CODE && first != ' ' && first != '\n')
            break;
        if (hash && hash <= rest.at)
            hash = memchr(rest.at, '#', rest.size);
        Text line = text_take_field(&rest, '\n');
        if (specialization->part == IN_CODE && text_starts(line, CODE_CLOSES))
            specialization->part = IN_BLOCKS;
        else if (specialization->part == IN_CODE)
            take_instruction(specialization, line, hash && hash < rest.at ? hash : NULL);
        else if (specialization->part == IN_SLOTS)
            take_slot(specialization, text_trim_end(line));
        else if (text_starts(line, CODE_OPENS) && text_is(text_trim_end(line), CODE_OPENS))
            specialization->part = IN_CODE;
    }
    block->rest = rest;
    block->line += lines;
}

bool specialization_take_heading(Specialization *specialization, Log *log, Text line)
{
    static const char *const roles[] = {
        [GRAPH_AFTER] = "After:", [GRAPH_BEFORE] = "Before:", [GRAPH_INLINED] = "Inlining graph"};
    for (size_t role = 0; role < COUNT_OF(roles); role++) {
        if (text_is(line, roles[role])) {
            specialization->next_role = (GraphRole)role;
            return true;
        }
    }
    if (text_take(&line, "Spesh of ")) {
        Frame *frame = log_frame(log, line);
        log->out->full |= specialization->graphs.count >= COUNTER_LIMIT;
        if (frame)
            *LIST_APPEND(specialization->graphs) =
                (Graph){.role = specialization->next_role, .frame = frame};
        specialization->part = IN_BLOCKS;
    } else if (text_is(line, "Facts:")) {
        specialization->part = IN_FACTS;
    } else if (text_is(line, "Spesh slots:") || text_is(line, "Stats:")) {
        specialization->part = IN_SLOTS;
    } else if (text_take(&line, "Frame size: ") && specialization->graphs.count) {
        Graph *graph = &specialization->graphs.items[specialization->graphs.count - 1];
        if (text_take_number(&line, &graph->size) && text_take(&line, " bytes ("))
            text_take_number(&line, &graph->inlined_size);
    } else {
        return false;
    }
    return true;
}

Frame *specialization_commit(const Specialization *specialization, Log *log, uint64_t microseconds)
{
    if (specialization->graphs.count == 0)
        return NULL;
    const Graph *after = &specialization->graphs.items[specialization->graphs.count - 1];
    Frame *frame = after->frame;
    Totals *totals = &log->totals;
    for (const Graph *graph = specialization->graphs.items; graph < after; graph++) {
        if (graph->role == GRAPH_BEFORE) {
            raise_to(&frame->size_before, graph->size);
            continue;
        }
        graph->frame->times_inlined++;
        raise_to(&graph->frame->size_inlined, graph->size);
        frame->inlines++;
        totals->inlines++;
    }
    frame->specializations++;
    frame->guards += specialization->guards;
    frame->inline_failures += specialization->inline_failures;
    log_add(log, &frame->spesh_us, microseconds);
    raise_to(&frame->size, after->size);
    raise_to(&frame->inlined_size, after->inlined_size);

    totals->specializations++;
    totals->guards += specialization->guards;
    totals->inline_failures += specialization->inline_failures;
    totals->expr_bails += specialization->expr_bails;
    log_add(log, &totals->spesh_us, microseconds);
    log_add(log, &totals->frame_bytes, after->size);
    log_add(log, &totals->inlined_bytes, after->inlined_size);
    log_add(log, &totals->spesh_slots, specialization->spesh_slots);
    log_add(log, &totals->log_slots, specialization->log_slots);
    counters_merge(log->out, &specialization->notes);
    return frame;
}

void specialization_release(Specialization *specialization)
{
    free(specialization->graphs.items);
    buffer_release(&specialization->waiting);
    counters_release(&specialization->notes);
    *specialization = (Specialization){0};
}
