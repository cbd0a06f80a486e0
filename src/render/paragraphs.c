/* Words the top of a report for people: its runs, verdict, findings, rules and warnings. */
#include "paragraphs.h"

#include "vmstats/base/shell.h"
#include "vmstats/tables/template.h"
#include "vmstats/trend/trend.h"

#include <inttypes.h>
#include <math.h>

enum { LONGEST_SOURCE_LINE = 84 };

static Paragraph *add(Paragraphs *paragraphs, Buffer *text, Tone tone, Arena *arena)
{
    Paragraph *paragraph = LIST_APPEND(*paragraphs);
    *paragraph = (Paragraph){.text = buffer_move_to(text, arena), .tone = tone};
    return paragraph;
}

static void add_note(Paragraph *paragraph, NoteKind kind, const char *text)
{
    *LIST_APPEND(paragraph->notes) = (Note){.kind = kind, .text = text};
}

void paragraphs_release(Paragraphs *paragraphs)
{
    for (size_t i = 0; i < paragraphs->count; i++)
        free(paragraphs->items[i].notes.items);
    free(paragraphs->items);
}

const char *prose_of_words(const char *words, Arena *arena)
{
    Buffer prose = {0};
    Text rest = text_of(words);
    for (Text before, name, after;
         text_split(rest, "`", &before, &after) && text_split(after, "`", &name, &rest);)
        buffer_format(&prose, "%.*s" QUOTED("%.*s"), TEXT_ARGS(before), TEXT_ARGS(name));
    buffer_add(&prose, rest);
    return buffer_move_to(&prose, arena);
}

/* ---- Runs ---- */

static void describe_run(const RunNote *run, Buffer *text)
{
    for (size_t i = 0; i < run->vm_count; i++) {
        const VmNote *vm = &run->vms[i];
        /* Time is no VM to a reader, and its dumps are our own. */
        if (i > 0 && strcmp(vm->schema->id, TIME_VM) == 0)
            continue;
        buffer_format(text, "%s %s", i ? ";" : "", vm->schema->name);
        if (vm->version)
            buffer_format(text, " " NAME("%s"), vm->version);
        if (vm->dumps && strcmp(vm->schema->id, TIME_VM) != 0)
            buffer_format(text, ", %s dump%s", figure_of_count((double)vm->dumps).text,
                          plural((double)vm->dumps));
        if (vm->symbols)
            buffer_format(text, ", names: " NAME("%s"), vm->symbols);
    }
    if (run->parts)
        buffer_format(text, "; %zu part%s", run->parts, plural((double)run->parts));
    if (run->repetitions > 1)
        buffer_format(text, "; medians of %s%zu repetitions", run->repetitions_vary ? "up to " : "",
                      run->repetitions);
    for (size_t i = 0; i < run->tag_count; i++)
        buffer_format(text, "%s " NAME("%.*s=%.*s"), i ? "," : ";", TEXT_ARGS(run->tags[i].name),
                                       TEXT_ARGS(run->tags[i].value));
}

Paragraphs paragraphs_of_runs(const Report *report, const ParagraphLimits *limits, Arena *arena)
{
    Paragraphs runs = {0};
    size_t count = report->runs.count;
    for (size_t i = report->trend ? count - 1 : 0; i < count && limits->runs; i++) {
        Buffer text = {0};
        buffer_format(&text, NAME("%s") "%s:", report->runs.items[i].label,
                                  report->trend ? ", the last run" : "");
        describe_run(&report->runs.items[i], &text);
        add(&runs, &text, TONE_NEUTRAL, arena);
    }
    return runs;
}

/* ---- Rules and the verdict ---- */

static double size_of_offence(const Offence *offence)
{
    const Cell *base = row_cells(offence->row, offence->column);
    double value = cell_number(&base[offence->run]);
    double from = cell_number(base);
    /* fmax() passes over the side that is unknown. */
    if (offence->run == 0 || isnan(value - from))
        return fmax(0, fmax(fabs(value), fabs(from)));
    return fabs(value - from);
}

static int compare_offences(const void *left, const void *right)
{
    const Offence *a = *(const Offence *const *)left;
    const Offence *b = *(const Offence *const *)right;
    int order = ORDER_OF(size_of_offence(b), size_of_offence(a));
    return order ? order : ORDER_OF(a, b);
}

static void add_largest_offences(Paragraph *paragraph, const Report *report, const RuleResult *rule,
                                 size_t most, Arena *arena)
{
    LIST(const Offence *) sorted = {0};
    for (size_t i = 0; i < rule->offences.count; i++)
        *LIST_APPEND(sorted) = &rule->offences.items[i];
    LIST_SORT(sorted, compare_offences);
    for (size_t i = 0; i < sorted.count && i < most; i++) {
        Buffer text = {0};
        const Offence *offence = sorted.items[i];
        report_describe_offence(report, offence, &text);
        *LIST_APPEND(paragraph->notes) = (Note){NOTE_CELL, buffer_move_to(&text, arena),
                                                .citation = {offence->row, offence->column}};
    }
    free(sorted.items);
}

static void add_rule(Paragraphs *verdicts, const Report *report, const RuleResult *rule,
                     size_t most, Arena *arena)
{
    Buffer text = {0};
    size_t count = rule->offences.count;
    const Offence *first = rule->offences.items;
    buffer_format(&text, "%s " QUOTED("%s"), rule_failed(rule) ? "Failed:" : "Passed:", rule->text);
    if (rule->note)
        buffer_format(&text, ", %s %s", rule->tested_nothing ? "as" : "but", rule->note);
    if (count == 0) {
        buffer_add_string(&text, ".");
        add(verdicts, &text, rule->tested_nothing ? TONE_WORSE : TONE_NEUTRAL, arena);
    } else if (count == 1 && most > 0) {
        buffer_add_string(&text, ", since ");
        report_describe_offence(report, first, &text);
        buffer_add_string(&text, ".");
        add(verdicts, &text, TONE_WORSE, arena)->citation = (Citation){first->row, first->column};
    } else {
        buffer_format(&text, ", in %s cell%s%s", figure_of_count((double)count).text,
                      plural((double)count),
                      most == 0      ? "."
                      : count > most ? ". The largest:"
                                     : ":");
        add_largest_offences(add(verdicts, &text, TONE_WORSE, arena), report, rule, most, arena);
    }
}

Paragraphs paragraphs_of_verdicts(const Report *report, const ParagraphLimits *limits, Arena *arena)
{
    Paragraphs verdicts = {0};
    Buffer text = {0};
    size_t count = report->rules.count;
    size_t failed = report_failed_rules(report);
    if (failed)
        buffer_format(&text, "FAILED: %zu of %zu rule%s.", failed, count, plural((double)count));
    else if (count)
        buffer_format(&text, "PASSED: %zu rule%s.", count, plural((double)count));
    if (count)
        add(&verdicts, &text, failed ? TONE_WORSE : TONE_BETTER, arena);
    for (size_t i = 0; i < count; i++) {
        const RuleResult *rule = &report->rules.items[i];
        if (rule->offences.count || rule->note)
            add_rule(&verdicts, report->trend ? report->trend->latest : report, rule,
                     limits->offences, arena);
    }
    if (report->verdict)
        *LIST_APPEND(verdicts) = (Paragraph){.text = report->verdict};
    return verdicts;
}

/* ---- Findings ---- */

static Citation citation_of(const Finding *finding)
{
    const Row *row = finding->cited;
    return (Citation){row, row ? table_column(row->table, finding->column) : NAME_ABSENT};
}

static void add_source_note(Paragraph *paragraph, uint64_t number, char sign, Text rest,
                            Arena *arena)
{
    Text start = rest.size ? text_take_width(&rest, LONGEST_SOURCE_LINE) : rest;
    add_note(paragraph, NOTE_SOURCE,
             arena_format(arena, NAME("%" PRIu64 " %c %.*s%s"), number, sign, TEXT_ARGS(start),
                                      rest.size ? "..." : ""));
    LIST_END(paragraph->notes)[-1].sign = sign;
}

/* The finding's own line, unless it is among the changed lines that follow. */
static void add_source_notes(Paragraph *paragraph, const Finding *finding, bool with_diff,
                             Arena *arena)
{
    size_t count = with_diff ? finding->diff_count : 0;
    bool is_in_diff = false;
    for (size_t i = 0; i < count; i++)
        is_in_diff |=
            finding->diff[i].sign == '+' && finding->diff[i].number == finding->place.line;
    if (finding->source_line && !is_in_diff)
        add_source_note(paragraph, finding->place.line, '|',
                        text_trim(text_of(finding->source_line)), arena);
    for (size_t i = 0; i < count; i++)
        add_source_note(paragraph, finding->diff[i].number, finding->diff[i].sign,
                        text_of(finding->diff[i].text), arena);
}

static const char *describe_effects(const Finding *finding, size_t most, Arena *arena)
{
    Buffer text = {0};
    size_t count = finding->effect_count;
    for (size_t i = 0; i < count && i < most; i++) {
        Text effect = text_of(finding->effects[i]);
        text_take_suffix(&effect, ".");
        buffer_format(&text, "%s%.*s", i ? "; " : "With it: ", TEXT_ARGS(effect));
    }
    if (count > most)
        buffer_format(&text, "; and %zu more", count - most);
    buffer_add_string(&text, ".");
    return buffer_move_to(&text, arena);
}

static bool repeats_advice(const Paragraphs *findings, const Paragraph *last)
{
    for (const Paragraph *earlier = findings->items; earlier < last; earlier++) {
        const char *advice = earlier->finding->advice;
        if (advice && strcmp(advice, last->finding->advice) == 0)
            return true;
    }
    return false;
}

Paragraphs paragraphs_of_findings(const Report *report, const Selection *selection,
                                  const ParagraphLimits *limits, Arena *arena)
{
    Paragraphs findings = {0};
    for (size_t i = 0; i < report->findings.count && findings.count < limits->findings; i++) {
        const Finding *finding = &report->findings.items[i];
        if (!selection_has_finding(selection, finding))
            continue;
        Paragraph *paragraph = LIST_APPEND(findings);
        *paragraph =
            (Paragraph){finding->text, finding->tone, citation_of(finding), .finding = finding};
        add_source_notes(paragraph, finding, findings.count <= limits->explained, arena);
        if (findings.count > limits->explained)
            continue;
        if (finding->detail)
            add_note(paragraph, NOTE_EFFECTS, finding->detail);
        if (finding->effect_count && limits->effects)
            add_note(paragraph, NOTE_EFFECTS, describe_effects(finding, limits->effects, arena));
        if (finding->advice && !repeats_advice(&findings, paragraph))
            add_note(paragraph, NOTE_ADVICE,
                     arena_format(arena, "Advice: %s", prose_of_words(finding->advice, arena)));
    }
    return findings;
}

static const char *command_line(const char *start, const char *name, Arena *arena)
{
    Buffer line = {0};
    buffer_add_string(&line, start);
    buffer_add_shell_word(&line, text_of(name));
    return buffer_move_to(&line, arena);
}

const char *explain_command(const Finding *finding, Arena *arena)
{
    const Row *reason = finding->reason;
    if (!reason || !reason->note)
        return NULL;
    /* A key may also hold a place. In a table for each subject, it is the name by itself. */
    Buffer name = {0};
    if (reason->table->spec->meaning_of && !reason->table->subject)
        template_add_text(&name, reason->table->spec->meaning_of, reason);
    else
        buffer_add_string(&name, reason->key);
    return command_line("vmstats explain ", buffer_move_to(&name, arena), arena);
}

Paragraphs paragraphs_of_next_steps(const Report *report, const Paragraphs *findings,
                                    const Selection *selection, Arena *arena)
{
    Paragraphs steps = {0};
    const Finding *finding = findings->count ? findings->items[0].finding : NULL;
    Buffer text = {0};
    if (finding && !selection->about && !report->trend) {
        const char *name = finding->place.function ? finding->place.function : finding->row;
        buffer_add_string(&text, "For more on the first, add ");
        if (finding->part)
            buffer_format(&text, NAME("%s") " ", command_line("--part ", finding->part, arena));
        buffer_format(&text, NAME("%s"), command_line("--about ", name, arena));
        add(&steps, &text, TONE_NEUTRAL, arena);
    }
    const char *command = finding ? explain_command(finding, arena) : NULL;
    if (command) {
        buffer_format(&text, "For its reason, run " NAME("%s"), command);
        add(&steps, &text, TONE_NEUTRAL, arena);
    }
    return steps;
}

/* ---- Warnings ---- */

Paragraphs paragraphs_of_warnings(const Report *report, const ParagraphLimits *limits, Arena *arena)
{
    Paragraphs warnings = {0};
    Warning *sorted = warnings_sorted(&report->warnings);
    for (size_t i = 0; i < limits->warnings; i++) {
        Buffer text = {0};
        warning_describe(&sorted[i], &text);
        add(&warnings, &text, TONE_NEUTRAL, arena);
    }
    free(sorted);
    return warnings;
}
