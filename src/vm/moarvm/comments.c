/* Counts the comments that the specializer and the JIT leave in the graph of a frame after
 * specializing it. */
#include "graph.h"

/* The texts are those of src/spesh/disp.c and optimize.c. */
static const struct {
    const char *start, *class;
} dispatch_notes[] = {
    {"Start of dispatch program translation", "translated"},
    {"Never dispatched", "never_dispatched"},
    {"Monomorphic in the inline cache", "monomorphic"},
    {"Monomorphic but flattening", "monomorphic_flattening"},
    {"Polymorphic callsite made monomorphic", "made_monomorphic"},
    {"Polymorphic callsite still polymorphic", "polymorphic"},
    {"Polymorphic callsite and polymorphic in this", "polymorphic_no_stats"},
    {"No stats available to resolve polymorphic", "polymorphic_no_stats"},
    {"Polymorphic and flattening", "polymorphic_flattening"},
    {"Cannot specialize runbytecode; no target", "no_target"},
    {"dispatch not compiled: ", "not_compiled"},
    {"Unknown inline cache entry kind", "unknown"},
};

static void count(Specialization *specialization, const char *table, Text row)
{
    COUNTERS_ADD(&specialization->notes, 1, MERGE_SUM, text_of(table), row, text_of("count"));
}

static const Frame *own_frame(const Specialization *specialization)
{
    return specialization->graphs.items[specialization->graphs.count - 1].frame;
}

static Text own_op(const Specialization *specialization)
{
    Text line = {specialization->op, sizeof specialization->op};
    return text_take_word(&line);
}

/* "'rate' (5) candidate 0: cannot inline code that ..." */
static void add_refusal(Specialization *specialization, Text comment, Text blocker)
{
    Text callee;
    Text cuid;
    Text reason;
    if (!text_split_last(comment, ") candidate ", &callee, &reason) ||
        !text_split_last(callee, "' (", &callee, &cuid) ||
        !text_split(reason, ": ", &cuid, &reason))
        return;
    Buffer row = {0};
    buffer_add(&row, reason);
    if (blocker.size)
        buffer_format(&row, " [%.*s]", TEXT_ARGS(blocker));
    count(specialization, "inline_reasons", buffer_text(&row));
    COUNTERS_ADD(&specialization->notes, 1, MERGE_SUM, text_of("not_inlined"),
                 FRAME_FIELDS(own_frame(specialization)), callee.size ? callee : text_of("<anon>"),
                 buffer_text(&row));
    specialization->inline_failures++;
    buffer_release(&row);
}

static void add_bail(Specialization *specialization, Text op)
{
    op = op.size ? op : own_op(specialization);
    count(specialization, "jit_bails", op);
    COUNTERS_ADD(&specialization->notes, 1, MERGE_SUM, text_of("not_jitted"),
                 FRAME_FIELDS(own_frame(specialization)), op);
}

static void add_expression_bail(Specialization *specialization, Text comment)
{
    Text before;
    bool names_op =
        text_take(&comment, "Cannot get template for: ") ||
        (text_take_suffix(&comment, ")") && text_split_last(comment, "(ins=", &before, &comment));
    count(specialization, "expr_bails", names_op ? comment : own_op(specialization));
    specialization->expr_bails++;
}

/* Free-standing numbers become N, so that the same complaint is one row. */
static void add_argument_bail(Specialization *specialization, Text comment)
{
    Buffer row = {0};
    while (comment.size) {
        Text word = text_take_word(&comment);
        uint64_t number = 0;
        if (text_ends(buffer_text(&row), " ") && text_to_number(word, &number))
            word = text_of("N");
        if (word.size == 0) {
            word.size = 1;
            comment = text_after(comment, 1);
        }
        buffer_add(&row, word);
    }
    count(specialization, "arg_bails", buffer_text(&row));
    buffer_release(&row);
}

static void add_dispatch_note(Specialization *specialization, Text comment)
{
    for (size_t i = 0; i < COUNT_OF(dispatch_notes); i++) {
        if (comment.size && comment.at[0] == dispatch_notes[i].start[0] &&
            text_starts(comment, dispatch_notes[i].start)) {
            count(specialization, "dispatch", text_of(dispatch_notes[i].class));
            return;
        }
    }
}

void specialization_add_comments(Specialization *specialization, Text comments)
{
    Text blocker = text_of(""); /* comes just before the refusal that it explains */
    while (comments.size) {
        Text comment = text_take_field(&comments, '\n');
        if (text_take(&comment, "inline-preventing instruction: ")) {
            blocker = comment;
        } else if (text_take(&comment, "could not inline '")) {
            add_refusal(specialization, comment, blocker);
            blocker.size = 0;
        } else if (text_take(&comment, "JIT: bailed completely") ||
                   text_take(&comment, "BAIL: op <")) {
            text_take(&comment, " because of <");
            add_bail(specialization, text_take_field(&comment, '>'));
        } else if (text_take(&comment, "expr bail: ")) {
            add_expression_bail(specialization, comment);
        } else if (text_take(&comment, "bailed argument spesh: ")) {
            add_argument_bail(specialization, comment);
        } else {
            add_dispatch_note(specialization, comment);
        }
    }
}
