/* What a summary and a comparison say. The user's own frames come first: they are 1% of a log. */
#include "tables.h"

#include "vmstats/tables/tabulate.h"

#include <math.h>

/* The reasons are those of src/spesh/inline.c. */
const Meaning moarvm_refusals[] = {
    /* Most refusals are for size, and often follow from a change in what the callee inlines. */
    {"*too large*", .weight = 0.08, .text = "the callee's bytecode exceeds the limit for inlining",
     .advice = "Move the callee's rare branches into a sub of their own."},
    {"*state variable*", .text = "a state variable is set up when a frame is made",
     .advice = "The callee has `state`, `once` or a bare `$`. Use a variable outside the sub."},
    {"*takeclosure*", .text = "the callee makes a closure on every call",
     .advice =
         "The callee has an inner block, such as a CATCH or a lambda. Move it to the caller."},
    {"*getlexref*", .text = "the callee takes a reference to a native variable",
     .advice = "A native variable is passed to a routine. Pass a copy, or use a plain variable."},
    {"*param_*|*assertparamcheck*", .text = "the callee's parameters could not be specialized",
     .advice = "Try plain positional parameters, without `where`, slurpies or a mix of native "
               "and boxed integers."},
    {"*caller*|*ctx*|*dynlex*", .text = "the callee looks at its caller's frame",
     .advice = "Regexes, `$/` and dynamic variables do this. Keep them out of small, hot subs."},
    {"*:noinline*", .text = "the callee has an op that needs a frame of its own",
     .advice = "Move the code that compiles to the op in brackets into a sub of its own."},
    {"*HLLs are different*", .text = "one of the two is NQP code and the other is Raku",
     .advice = "This is a call into the runtime. Only calling it less often helps."},
    {"*outer lexical*", .text = "the callee binds a variable of an outer scope",
     .advice = "Assign to the outer variable in place of binding it, or return the value."},
    {"recursive*", .text = "a frame cannot be inlined into itself",
     .advice = "Turn the recursion into a loop if it is hot."},
    {"*thunk*", .text = "the callee is an expression that the compiler wrapped in a block",
     .advice = "Operators such as `xx` and `andthen` make these. Write the loop or test out."},
    {"*flattening*|too many arguments*", .text = "the call has flattened or too many arguments",
     .advice = "Pass a few arguments one by one, without `|`."},
    {"inliner has*", .text = "the caller has grown too large by inlining",
     .advice = "Split the caller."},
    {"*marked as no-inline*", .text = "the compiler forbade inlining the callee",
     .advice = "Routines that call `callsame` and its kin, or `EVAL`, need their own frame."},
    {"inlining *", .text = "inlining is switched off",
     .advice = "Unset MVM_SPESH_INLINE_DISABLE, and run without the debug server."},
    {0}};

const Meaning moarvm_bails[] = {
    {"param_*", .text = "a parameter was left unspecialized",
     .advice = "moarvm.arg_bails says why. Pass the native type that the parameter declares."},
    {"getenvhash", .text = "it reads the environment",
     .advice = "Read the environment once, outside the hot code."},
    {"*", .text = "the JIT cannot compile this op, so the whole frame is interpreted",
     .advice = "Move the code that compiles to this op into a sub of its own."},
    {0}};

#define SITE_ADVICE "Give the values one type here, or split the sub into a multi for each type."

/* ---- Summaries ---- */

static bool calls_foreign_code(const Row *refusal)
{
    return !moarvm_calls_own_code(refusal);
}

static const Highlight in_own_code[] = {
    {"not_jitted", .sentence = "{place} was not JIT-compiled because of `{op}`.", .most = 3,
     .code = CODE_OWN},
    {"not_inlined", .sentence = "MoarVM could not inline {row}: {reason_text}.", .most = 3,
     .code = CODE_OWN, .applies = moarvm_calls_own_code},
    {"sites",
     .sentence = "A site in {place} stays polymorphic when specialized, {ways} ways in a capped "
                 "sample: {seen}.",
     .advice = SITE_ADVICE, .most = 3, .least = 2, .code = CODE_OWN},
    {0}};

static const Highlight beyond_the_user[] = {
    {"not_jitted", .sentence = "The library's {place} was not JIT-compiled because of `{op}`.",
     .most = 3, .code = CODE_FOREIGN},
    {"not_inlined", .sentence = "MoarVM could not inline the library's {row}: {reason_text}.",
     .code = CODE_OWN, .applies = calls_foreign_code},
    {0}};

void moarvm_explain(Section *section)
{
    tabulate_highlights(section, in_own_code);
    const Row *own = section_find_row(section, "overview", "own_frames");
    const Table *frames = section_find_table(section, "frames");
    const Row *hottest = frames ? frames->rows.items[0] : NULL;
    if (hottest && hottest->own)
        section_finding(
            section, hottest, "hits",
            "Your files hold %s of the %s frames logged. The most hits, %s, are in " QUOTED("%s") "; "
                      "hits are a capped sample, not calls.",
                figure_of(own->cells, UNIT_COUNT).text,
                figure_of_count(section_metric_value(section, "frames")).text,
                figure_of_count(row_number(hottest, "hits")).text, hottest->key);
    else if (own && cell_number(own->cells) == 0 && section_metric_value(section, "batches") > 0)
        section_finding(section, own, "value",
                        "No frame of your own files was logged: the program ended too soon, and "
                        "all that follows is about Rakudo itself.");
    tabulate_highlights(section, beyond_the_user);
}

/* ---- Comparisons ---- */

/* The hits of the frames with this name and, unless that is NULL, this topic. */
static double hits_of(const Section *section, Text function, const char *topic, size_t run)
{
    const Table *frames = section_find_table(section, "frames");
    double hits = 0;
    for (size_t i = 0; frames && i < frames->rows.count; i++) {
        const Row *frame = frames->rows.items[i];
        if (text_same(row_field(frame, "function"), function) &&
            (!topic || text_starts(text_of(topic), row_topic(frame))))
            hits += fmax(0, cell_number(&frame->cells[run]));
    }
    return hits;
}

/* A refusal or a bail that left with its code is no improvement. */
static bool code_stayed(const Row *row, size_t higher, size_t lower)
{
    const Section *section = row->table->section;
    Text callee = row_field(row, "callee");
    return lower < higher ||
           (hits_of(section, row_field(row, "function"), row_topic(row), lower) > 0 &&
            (!callee.size || hits_of(section, callee, NULL, lower) > 0));
}

/* The callee of a refusal that vanished may run elsewhere, and so seem to have stayed. */
static bool refusal_applies(const Row *row, size_t higher, size_t lower)
{
    return lower < higher || (moarvm_calls_own_code(row) && code_stayed(row, higher, lower));
}

/* A site that vanished from a frame whose bytecode changed may have left with its code. */
static bool site_applies(const Row *row, size_t higher, size_t lower)
{
    const Table *made = section_find_table(row->table->section, "specializations");
    for (size_t i = 0; made && row->own && lower > higher && i < made->rows.count; i++) {
        const Cell *sizes = row_cell(made->rows.items[i], "size_before");
        if (strcmp(row_topic(made->rows.items[i]), row_topic(row)) == 0 &&
            cell_number(&sizes[higher]) == cell_number(&sizes[lower]))
            return true;
    }
    return row->own && lower < higher;
}

/* The library's anonymous blocks tell the user nothing. */
static bool is_newly_specialized(const Row *frame, size_t higher, size_t lower)
{
    const Row *made = section_find_row(frame->table->section, "specializations", frame->key);
    return made && higher > lower && cell_number(&made->cells[higher]) > 0 &&
           cell_number(&made->cells[lower]) == 0 && (frame->own || !row_field(frame, "line").size);
}

/* Hits are capped and times are noisy, so changes rank by their kind and not by their size. */
const Signal moarvm_signals[] = {
    {"not_jitted", "count", .kind = SIGNAL_STATE, .weight = 100, .applies = code_stayed,
     .sentence = "The JIT now gives up on {place} because of `{op}`",
     .if_fell = "The JIT no longer gives up on {place} because of `{op}`"},
    {"not_inlined", "count", .kind = SIGNAL_STATE, .weight = 10, .applies = refusal_applies,
     .sentence = "MoarVM now refuses to inline {row}: {reason_text}",
     .if_fell = "MoarVM no longer refuses to inline {row}; the reason was: {reason_text}"},
    {"sites", "ways", .kind = SIGNAL_STATE, .weight = 3, .least = 2, .factor = 2,
     .applies = site_applies, .advice = SITE_ADVICE,
     .sentence = "{place} became more polymorphic: a site sees {seen}",
     .if_fell = "{place} became less polymorphic: a site saw {seen}"},
    /* About 100 hits get a frame specialized, so one near that passes it by chance. */
    {"frames", "hits", .kind = SIGNAL_STATE, .weight = 2, .least = 100, .factor = 10,
     .peers = "{key}", .applies = is_newly_specialized,
     .sentence = "{place} now runs often enough to be specialized",
     .advice = "This code is new, or newly hot. If it is the library's, look for what calls it."},
    {0}};
