/* What a summary and a comparison say. The user's own frames come first: they are 1% of a log. */
#include "tables.h"

#include "vmstats/tables/figures.h"
#include "vmstats/tables/peers.h"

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

/* If the JIT no longer gives up on a frame because the frame is gone, that is no improvement. */
static bool code_stayed(const Row *row, size_t higher, size_t lower)
{
    PeerQuery frames = {"frames", .same = "function file"};
    return lower < higher || peers_of(row, lower, &frames).most > 0;
}

/* Likewise for a call that was not inlined, if its callee is gone. A library's callee may still be
 * in the log only because other code calls it. */
static bool call_stayed(const Row *row, size_t higher, size_t lower)
{
    Peers callees = moarvm_callees(row, lower);
    return lower < higher ||
           (callees.has_own && callees.most > 0 && code_stayed(row, higher, lower));
}

/* If a frame's bytecode changed, a polymorphic site that is gone may just have been deleted. */
static bool site_stayed(const Row *row, size_t higher, size_t lower)
{
    PeerQuery sizes = {"specializations", "topic", .column = "size_before"};
    double size = peers_of(row, lower, &sizes).most;
    return row->own && (lower < higher || (size > 0 && size == peers_of(row, higher, &sizes).most));
}

static bool has_no_own_frames(const Row *row, size_t run)
{
    return metric_figure(row->table->section, "own_frames", run) == 0;
}

/* The library's anonymous blocks tell the user nothing. */
static bool is_newly_specialized(const Row *frame, size_t higher, size_t lower)
{
    const Row *made = section_find_row(frame->table->section, "specializations", frame->key);
    return made && higher > lower && cell_number(&made->cells[higher]) > 0 &&
           cell_number(&made->cells[lower]) == 0 && (frame->own || !row_field(frame, "line").size);
}

/* Hits are capped and times are noisy, so changes rank by their kind and not by their size. */
const Symptom moarvm_symptoms[] = {
    {"not_jitted", .kind = SYMPTOM_STATE, .most = 3, .summary_of = CODE_OWN, .is_news = code_stayed,
     .is = "{place} was not JIT-compiled because of `{op}`",
     .became = "The JIT now gives up on {place} because of `{op}`",
     .ceased = "The JIT no longer gives up on {place} because of `{op}`"},
    {"not_inlined", .kind = SYMPTOM_STATE, .most = 3, .is_news = call_stayed,
     .is = "MoarVM could not inline {row}: {reason_text}",
     .became = "MoarVM now refuses to inline {row}: {reason_text}",
     .ceased = "MoarVM no longer refuses to inline {row}; the reason was: {reason_text}"},
    {"sites", "ways", .kind = SYMPTOM_STATE, .at_least = 2, .most = 3, .summary_of = CODE_OWN,
     .factor = 2, .is_news = site_stayed,
     .is = "A site in {place} stays polymorphic when specialized, {ways} ways in a capped sample: "
           "{seen}",
     .became = "{place} became more polymorphic: a site sees {seen}",
     .ceased = "{place} became less polymorphic: a site saw {seen}",
     .advice = "Give the values one type here, or split the sub into a multi for each type."},
    /* About 100 hits get a frame specialized, so one near that passes it by chance. */
    {"frames", "hits", .kind = SYMPTOM_STATE, .at_least = 100, .peers = "key", .factor = 10,
     .is_news = is_newly_specialized, .became = "{place} now runs often enough to be specialized",
     .advice = "This code is new, or newly hot. If it is the library's, look for what calls it."},
    {"frames", "hits", .kind = SYMPTOM_STATE, .summary_of = CODE_OWN,
     .is = "Of your own frames, {place} has the most hits, {hits}; hits are a capped sample, not "
           "calls"},
    {"overview", "value", "batches", SYMPTOM_STATE, .applies = has_no_own_frames,
     .is = "No frame of your own files was logged: the program ended too soon, and all that "
           "follows is about Rakudo itself"},
    {"not_jitted", .kind = SYMPTOM_STATE, .most = 3, .summary_of = CODE_FOREIGN,
     .is = "The library's {place} was not JIT-compiled because of `{op}`"},
    {0}};
