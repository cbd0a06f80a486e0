/* The sentences at the top of a report for people: its runs, verdicts, findings and warnings. */
#ifndef VMSTATS_RENDER_PARAGRAPHS_H
#define VMSTATS_RENDER_PARAGRAPHS_H

#include "selection.h"

/* The cell that a sentence is about. */
typedef struct {
    const Row *row; /* NULL for none */
    size_t column;  /* NAME_ABSENT for the whole row */
} Citation;

typedef enum { NOTE_SOURCE, NOTE_EFFECTS, NOTE_ADVICE, NOTE_CELL } NoteKind;

/* A line under a paragraph. */
typedef struct {
    NoteKind kind;
    const char *text; /* prose */
    Citation citation;
    char sign; /* of a line of source: + or - if only one run has it, and else | */
} Note;

typedef struct {
    const char *text; /* prose */
    Tone tone;
    Citation citation;
    const Finding *finding; /* NULL for any other paragraph */
    LIST(Note) notes;
} Paragraph;

typedef LIST(Paragraph) Paragraphs;

/* How much there is room for. */
typedef struct {
    size_t findings, warnings;
    size_t explained; /* the first findings, which have their side effects and advice */
    size_t effects;   /* for each of those */
    size_t offences;  /* for each rule */
    size_t runs;
} ParagraphLimits;

/* Each takes its strings from the arena or the report. */
Paragraphs paragraphs_of_runs(const Report *report, const ParagraphLimits *limits, Arena *arena);
Paragraphs paragraphs_of_verdicts(const Report *report, const ParagraphLimits *limits,
                                  Arena *arena);
Paragraphs paragraphs_of_findings(const Report *report, const Selection *selection,
                                  const ParagraphLimits *limits, Arena *arena);
Paragraphs paragraphs_of_warnings(const Report *report, const ParagraphLimits *limits,
                                  Arena *arena);

/* What to type to get from the first finding to its evidence. */
Paragraphs paragraphs_of_next_steps(const Report *report, const Paragraphs *findings,
                                    const Selection *selection, Arena *arena);
void paragraphs_release(Paragraphs *paragraphs);

/* Prose for our own plain words, in which a name stands between backticks. */
const char *prose_of_words(const char *words, Arena *arena);

/* The command that explains a finding's reason, or NULL if that has no known meaning. */
const char *explain_command(const Finding *finding, Arena *arena);

#endif
