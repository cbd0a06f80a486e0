/* Joins the VM's symptoms to the time. One that stands where a finding's time went is that
 * finding's reason. Any other costs nothing and is dropped, unless the runs cannot tell. */
#include "time_steps.h"
#include "vmstats/findings/work_change.h"
#include "vmstats/tables/opportunities.h"
#include "vmstats/tables/template.h"

#include <math.h>

enum { MOST_REASONS = 3 };

/* ---- Places ---- */

/* Some VMs' logs give a file without its folders. */
static bool is_same_file(const char *symptom, const char *profile)
{
    Text rest = text_of(profile);
    return text_take_suffix(&rest, symptom) && (rest.size == 0 || text_ends(rest, "/"));
}

/* Logs and profiles qualify a name in their own ways: org.a.Cart::total, Cart.total, Cart#total. */
static Text last_name(const char *name)
{
    Text text = text_of(name);
    text.size = name[0] == '(' ? text.size : strcspn(name, "(");
    const char *start = text_end(text = text_trim_end(text));
    while (start > text.at && !strchr(".:# ", start[-1]))
        start--;
    return text_between(start, text_end(text));
}

static bool is_in_function(const Location *place, const TreeFunction *function)
{
    const Location *own = &function->place;
    if (place->file && (!own->file || !is_same_file(place->file, own->file)))
        return false;
    if (place->file && place->line && own->line && function->last_line)
        return place->line >= own->line && place->line <= function->last_line;
    return place->function && text_same(last_name(place->function), last_name(own->function));
}

static bool has_place(const Finding *finding)
{
    return finding->place.function || finding->place.file;
}

/* ---- Where a finding's time passes ---- */

typedef struct {
    uint32_t function, line; /* the line is 0 for the function as a whole */
    uint32_t last_leaf;      /* plus 1; a stack counts once */
    bool is_caller;
    double part;
} Spot;

typedef LIST(Spot) Spots;

static void add_spot(Map *spots, Spot spot)
{
    const uint32_t key[] = {spot.function, spot.line, spot.is_caller};
    Spot *known = map_get(spots, BYTES_OF(key), sizeof *known);
    spot.part = known->part + (known->last_leaf == spot.last_leaf ? 0 : spot.part);
    *known = spot;
}

static void add_frame(Map *spots, const TimeStudy *study, uint32_t node, Spot spot)
{
    const TreeNode *frame = &study->tree->nodes[node];
    spot.function = study->owners[frame->function];
    if (!spot.is_caller)
        add_spot(spots, spot);
    spot.function = frame->function;
    spot.line = frame->line;
    if (spot.line)
        add_spot(spots, spot);
}

/* The lines and functions in which much of the charge is spent. A symptom slows the code at its
 * place or a call from there, and not all that lies below. So a stack counts for its innermost
 * frame with a source, and for the line that calls that. The caller frees `items`. */
static Spots hot_spots(const TimeStudy *study, const Charge *charge)
{
    const CallTree *tree = study->tree;
    Map spots = {0};
    for (uint32_t leaf = 0; leaf < tree->node_count; leaf++) {
        uint32_t charged = study->charged[leaf];
        double part = node_rise(study, &tree->nodes[leaf]) / charge->rise;
        if (part == 0 || node_owner(study, charged) != charge->function)
            continue;
        uint32_t frame = leaf;
        while (frame != charged && !tree->functions[tree->nodes[frame].function].place.file)
            frame = tree->nodes[frame].parent;
        if (frame != charged &&
            tree->functions[tree->nodes[frame].function].origin == ORIGIN_RUNTIME)
            continue;
        add_frame(&spots, study, frame, (Spot){.last_leaf = leaf + 1, .part = part});
        uint32_t caller = caller_of(study, frame);
        if (caller != NO_NODE && tree->has_base)
            add_frame(&spots, study, caller,
                      (Spot){.last_leaf = leaf + 1, .is_caller = true, .part = part});
    }
    Spots hot = {0};
    for (size_t i = 0; i < spots.values.count; i++) {
        const Spot *spot = spots.values.items[i];
        if (spot->part >= LEAST_SHARE_OF_REASON)
            *LIST_APPEND(hot) = *spot;
    }
    map_release(&spots);
    return hot;
}

/* A symptom at a hot line explains that line's time. One elsewhere in the function may have slowed
 * all of it, as a deoptimization does, but an edit of the function is then the likelier cause. */
typedef enum { FIT_NONE, FIT_NEARBY, FIT_FUNCTION, FIT_LINE } Fit;

static Fit fit_of(const TimeStudy *study, const Spots *spots, const Finding *symptom)
{
    Fit best = FIT_NONE;
    for (const Spot *spot = spots->items; spot < LIST_END(*spots); spot++) {
        const TreeFunction *function = &study->tree->functions[spot->function];
        if (!is_in_function(&symptom->place, function) ||
            (spot->line && spot->line != symptom->place.line))
            continue;
        bool is_likely = study->tree->has_base && function->source != SOURCE_CHANGED;
        Fit fit = spot->line ? FIT_LINE : is_likely ? FIT_FUNCTION : FIT_NEARBY;
        best = fit > best ? fit : best;
    }
    return best;
}

/* ---- Reasons ---- */

typedef LIST(Finding *) Symptoms;

/* A symptom's sentence mostly starts with its place, which need not be said twice. Where the code
 * was edited, the edit may cost more than the symptom, so the sentence claims no cause. */
static void give_reason(Section *section, Finding *finding, const Finding *symptom)
{
    Buffer place = {0};
    template_add_place(&place, &finding->place);
    Text rest = text_of(symptom->text);
    bool is_at_place = text_take(&rest, place.bytes) && text_take(&rest, " ");
    buffer_release(&place);
    const char *joint = !is_at_place                      ? ". At the same time: "
                        : finding->changed == SOURCE_SAME ? ", as it "
                                                          : ". There it ";
    Text text = text_of(finding->text);
    text_take_suffix(&text, CODE_DID_NOT_CHANGE);
    finding->text = arena_format(&section->arena, "%.*s%s%s", TEXT_ARGS(text), joint,
                                 is_at_place ? rest.at : symptom->text);
    finding->reason = symptom->reason ? symptom->reason : symptom->cited;
    finding->advice = symptom->advice;
}

static bool goes_with(const Finding *symptom, const Charge *charge)
{
    return symptom->tone == TONE_NEUTRAL || symptom->tone == tone_of(BETTER_LOWER, charge->rise);
}

/* Takes the symptoms that it uses out of the list. */
static void explain(const TimeStudy *study, const Charge *charge, Finding *finding,
                    const Symptoms *symptoms)
{
    Spots spots = hot_spots(study, charge);
    const char **others = arena_new(&study->section->arena, MOST_REASONS, sizeof *others);
    finding->effects = others;
    for (Fit wanted = FIT_LINE; wanted > FIT_NONE; wanted--) {
        for (size_t i = 0; i < symptoms->count; i++) {
            Finding *symptom = symptoms->items[i];
            if (!symptom || !has_place(symptom) || !goes_with(symptom, charge) ||
                fit_of(study, &spots, symptom) != wanted)
                continue;
            if (!finding->reason && wanted >= FIT_FUNCTION)
                give_reason(study->section, finding, symptom);
            else if (finding->effect_count < MOST_REASONS)
                others[finding->effect_count++] = symptom->text;
            symptom->is_minor = true;
            symptoms->items[i] = NULL;
        }
    }
    free(spots.items);
}

/* Functions are found by their last name, or in a log without names by their file's. */
static void mark_functions(const TimeStudy *study, const Symptoms *symptoms)
{
    Map by_name = {0};
    for (size_t i = 0; i < symptoms->count; i++) {
        const Location *place = &symptoms->items[i]->place;
        if (!has_place(symptoms->items[i]) || symptoms->items[i]->tone == TONE_BETTER)
            continue;
        Text name =
            place->function ? last_name(place->function) : file_base_name(text_of(place->file));
        *LIST_APPEND(*(Symptoms *)map_get(&by_name, name, sizeof(Symptoms))) = symptoms->items[i];
    }
    for (size_t i = 0; i < study->tree->function_count; i++) {
        TreeFunction *function = &study->tree->functions[i];
        const Text names[] = {
            last_name(function->place.function),
            file_base_name(text_of(function->place.file ? function->place.file : "/"))};
        for (size_t name = 0; name < COUNT_OF(names); name++) {
            const Symptoms *named = map_find(&by_name, names[name]);
            for (size_t at = 0; named && at < named->count && !function->has_symptom; at++)
                function->has_symptom = is_in_function(&named->items[at]->place, function);
        }
    }
    for (size_t i = 0; i < by_name.values.count; i++)
        free(((Symptoms *)by_name.values.items[i])->items);
    map_release(&by_name);
}

/* ---- The symptoms that explain no time ---- */

/* Counts of work repeat far better than time does, so they can show a change that time cannot. But
 * an edit may move work into C, where no counter sees it, so then a fall proves nothing. */
Tone time_tone_of_work(const TimeChange *change, const Section *of_vm, size_t run)
{
    WorkChange work = work_change_of(of_vm, run);
    Tone tone = work.base > 0 ? work_change_tone(&work, of_vm->schema) : TONE_NEUTRAL;
    bool would_show = change->least_visible > 0 && work.change > change->least_visible;
    bool stands = change->tone != TONE_NEUTRAL
                      ? tone == change->tone
                      : !change->has_edits || (tone == TONE_WORSE && !would_show);
    return stands ? tone : TONE_NEUTRAL;
}

/* Where no sampled code was edited, the VM may be what changed. */
static bool stands_by_work(const TimeStudy *study, const Finding *symptom)
{
    const Section *section = symptom->cited->table->section;
    const TimeChange *change = study->change;
    if (section->schema->measure == MEASURE_SIZE)
        return true;
    if (symptom->rank_class == RANK_UNWEIGHED)
        return false;
    if (study->run == 0) /* the place of an opportunity is only an example */
        return !has_place(symptom) || !change->is_sampled ||
               table_lists_opportunities(symptom->cited->table);
    if (!change->has_edits && !has_place(symptom) && work_change_of(section, study->run).base > 0)
        return true;
    if (change->tone != TONE_NEUTRAL)
        return symptom->tone == change->tone && !has_place(symptom);
    return symptom->tone != TONE_NEUTRAL &&
           symptom->tone == time_tone_of_work(change, section, study->run);
}

static void judge(const TimeStudy *study, Finding *symptom, bool is_explained)
{
    const TimeChange *change = study->change;
    if (symptom->is_minor || stands_by_work(study, symptom))
        return;
    bool can_tell = change->is_sampled && !change->is_short;
    bool may_explain = change->tone != TONE_NEUTRAL && symptom->tone == change->tone;
    if (study->run == 0 ? !can_tell || !has_place(symptom)
                        : may_explain && (!is_explained || !has_place(symptom)))
        return;
    symptom->is_minor = can_tell || change->tone != TONE_NEUTRAL;
    symptom->is_lead = true;
    symptom->tone = TONE_NEUTRAL;
}

void join_symptoms(const TimeStudy *study, const Charge *const *charges, size_t charge_count,
                   Findings *findings, size_t first)
{
    Symptoms symptoms = {0};
    bool has_places = false;
    for (size_t i = 0; i < first; i++) {
        Finding *finding = &findings->items[i];
        if (finding->run != study->run || !strings_are_same(finding->part, study->section->part))
            continue;
        *LIST_APPEND(symptoms) = finding;
        has_places |= has_place(finding);
    }
    if (study->tree && has_places) {
        mark_functions(study, &symptoms);
        for (size_t i = 0; i < charge_count; i++)
            explain(study, charges[i], &findings->items[first + i], &symptoms);
    }
    for (size_t i = 0; i < symptoms.count; i++) {
        if (symptoms.items[i])
            judge(study, symptoms.items[i], charge_count > 0);
    }
    free(symptoms.items);
}
