/* Findings, verdicts and tones, on tables small enough to work out. In the toy VM an operation
 * costs 10, a slow path 50 and a call 100. */
#include "testing/testing.h"
#include "testing/toy_vm.h"

/* 10 million of work that does not change. */
#define STEADY "ops/A=250000; ops/B=250000; ops/C=250000; ops/D=250000; "

static const struct {
    const char *what, *base, *head, *findings, *outcome;
} cases[] = {
    {"a row must move by a tenth", STEADY "slow/X=20000", STEADY "slow/X=21500", "", "same"},
    {"which is enough", STEADY "slow/X=20000", STEADY "slow/X=23000", "worse X", "worse"},
    {"but not for a row that costs little", STEADY "slow/X=100", STEADY "slow/X=300", "", "same"},
    {"cost counts, and not the number of events", STEADY "ops/CALL=1; ops/E=1",
     STEADY "ops/CALL=20000; ops/E=50000", "CALL; E", "worse"},
    {"a finding far weaker than the first is left out", STEADY "ops/CALL=1; slow/X=1",
     STEADY "ops/CALL=90000; slow/X=900", "CALL", "worse"},
    {"rows that moved by as much are one finding", STEADY "ops/CALL=1; ops/E=1",
     STEADY "ops/CALL=20001; ops/E=20001", "CALL", "worse"},
    {"a deoptimization leads the dearer steps that it brings",
     STEADY "ops/GET_FAST=9000; slow/GET=1; ops/CALL=1",
     STEADY "ops/GET_FAST=1; slow/GET=9000; kinds/GET/hooked=20; ops/CALL=18000", "worse GET",
     "worse"},
    {"a total gives way to a smaller cause", STEADY "ops/ALLOCATE=1; slow/X=1",
     STEADY "ops/ALLOCATE=90000; slow/X=2000", "worse X", "worse"},
    {"and is told when there is none", STEADY "ops/ALLOCATE=1", STEADY "ops/ALLOCATE=90000",
     "ALLOCATE", "worse"},
    {"a row that is never a finding", STEADY "ops/CLOCK=1", STEADY "ops/CLOCK=15000", "", "same"},
    {"a rare but telling row", STEADY "ops/IMPORT=5; slow/X=5", STEADY "ops/IMPORT=205; slow/X=255",
     "IMPORT", "same"},
    {"a new name, however small its share", "ops/A=900000000", "ops/A=900000000; ops/NEW=20000",
     "NEW", "same"},
    {"but not a stray one", "ops/A=900000000", "ops/A=900000000; ops/NEW=200", "", "same"},
    {"a rename is one finding", STEADY "ops/OLD=50000", STEADY "ops/NEW=50000", "NEW", "same"},
    {"attempts are weighed against attempts", STEADY "kinds/GET/other=900",
     STEADY "kinds/GET/other=400; kinds/GET/hooked=500", "hooked", "same"},
    {"a row that enters a cut list", STEADY "methods/f/a/1=9; cut=400",
     STEADY "methods/g/a/7=60000; cut=400", "g@a:7", "same"},
    {"and one that only just does", STEADY "methods/f/a/1=50000; cut=50000",
     STEADY "methods/g/a/7=53000; cut=53000", "", "same"},
    {"more misses at a better rate are not worse", STEADY "miss/X=1000; hit/X=1000",
     STEADY "miss/X=5000; hit/X=95000", "X", "same"},
    {"at a worse rate they are", STEADY "miss/X=1000; hit/X=95000",
     STEADY "miss/X=5000; hit/X=95000", "worse X", "worse"},
    {"less of a cost is better", STEADY "slow/X=20000", STEADY "slow/X=100", "better X", "better"},
    {"but not while the work rises", STEADY "slow/X=60000; ops/CALL=1",
     STEADY "slow/X=1; ops/CALL=40000", "CALL; X", "worse"},
    {"nor when a tier is switched on", STEADY "slow/X=20000", STEADY "slow/X=1; traces/_Y=200000",
     "_Y; X", "mixed"},
    {"an operation that changes tier is no finding", STEADY "ops/E=90000; traces/_E=1; traces/_F=9",
     STEADY "ops/E=1; traces/_E=90000; traces/_F=9", "", "same"},
    {"more of the same work is one finding", "ops/A=10000; ops/B=20000; ops/C=30000; slow/X=5000",
     "ops/A=20000; ops/B=40000; ops/C=60000; slow/X=10000", "ops", "worse"},
};

TEST_EACH(changes_give_their_findings, COUNT_OF(cases))
{
    Report report = toy_report(&toy_vm, cases[each].base, cases[each].head);
    const char *outcome = report.runs.items[1].outcome;
    assert_findings(report, cases[each].findings);
    ck_assert_msg(strcmp(outcome, cases[each].outcome) == 0, "%s: %s", cases[each].what, outcome);
}

TEST(the_reason_is_the_kind_that_changed_and_effects_follow_it)
{
    Report report =
        toy_report(&toy_vm, STEADY "slow/GET=100; kinds/GET/other=5000; ops/E=7",
                   STEADY "slow/GET=30100; kinds/GET/other=5100; kinds/GET/hooked=40; ops/E=30007");
    ck_assert_uint_eq(report.findings.count, 1);
    const Finding *finding = report.findings.items;
    assert_prose(
        finding->text,
        "GET was slow 30,000 more times (100 to 30,100); new kind `hooked`: it has a hook.");
    ck_assert_str_eq(finding->advice, "Unhook it.");
    ck_assert_uint_eq(finding->effect_count, 1);
    assert_prose(finding->effects[0], "E ran 30,000 more times");
    assert_prose(report.verdict, "head does about 18% more work than base, mostly in slow paths, "
                                 "by an estimate: 1 notable change, for the worse.");
    report_release(&report);
}

/* A workload so large that none of the rows below costs 0.2% of it. */
#define LARGE "ops/A=900000000; ops/B=900000000; "

static const struct {
    const char *base, *head, *text;
} patches[] = {
    {"ops/GUARD=3000000", "ops/GUARD=1800000", "GUARD ran 1.2M fewer times (3.0M to 1.8M)."},
    {"ops/GUARD=3000000", "ops/GUARD=2700000", NULL},
    {"ops/RARE=300", "ops/RARE=30", NULL},
    {"ops/OLD=3000000; ops/NEW=2000000", "ops/OLD=1000000; ops/NEW=3990000",
     "OLD ran 2.0M fewer times (3.0M to 1.0M), giving way to NEW (2.0M to 4.0M)."},
    {"ops/GET_FAST=900000; slow/GET=100", "slow/GET=900100; kinds/GET/hooked=500",
     "GET was slow 900,000 more times (100 to 900,100), in place of GET_FAST (900,000 to 0); new "
     "kind `hooked`."},
    {"kinds/GET/other=900", "kinds/GET/other=300; kinds/GET/hooked=600",
     "`hooked` came 600 more times (0 to 600), in place of `other` (900 to 300)."},
};

TEST_EACH(between_builds_what_moves_beyond_its_noise_is_one_finding, COUNT_OF(patches))
{
    Arena arena = {0};
    Report report =
        toy_report(&toy_vm, arena_format(&arena, LARGE "build=1; %s", patches[each].base),
                   arena_format(&arena, LARGE "build=2; %s", patches[each].head));
    ck_assert_uint_eq(report.findings.count, patches[each].text != NULL);
    if (patches[each].text) {
        assert_prose(report.findings.items[0].text, patches[each].text);
        ck_assert_ptr_null(report.findings.items[0].advice);
    }
    report_release(&report);
    arena_release(&arena);
}

TEST(a_split_kind_is_neither_better_nor_worse)
{
    Report report = toy_report(&toy_vm, STEADY "kinds/GET/other=900",
                               STEADY "kinds/GET/other=300; kinds/GET/hooked=600");
    const Section *section = report.sections.items[0];
    ck_assert_int_eq(row_tone(section_find_row(section, "kinds.GET", "other"), 0, 1), TONE_NEUTRAL);
    ck_assert_int_eq(row_tone(section_find_row(section, "kinds.GET", "hooked"), 0, 1),
                     TONE_NEUTRAL);
    report_release(&report);
}

TEST(a_bound_gives_the_least_change)
{
    Report report = toy_report(&toy_vm, STEADY "cut=400", STEADY "methods/g/a/7=6000000");
    assert_prose(report.findings.items[0].text,
                 "`g` in a:7 was called at least 5,999,600 more times (at most 400 to 6.0M).");
    ck_assert_uint_eq(report.findings.items[0].place.line, 7);
    report_release(&report);
}

TEST(a_change_below_the_floors_has_no_tone)
{
    Report report = toy_report(&toy_vm, "slow/X=1000; slow/Y=1000; slow/Z=2",
                               "slow/X=1050; slow/Y=1200; slow/Z=8");
    const Section *section = report.sections.items[0];
    ck_assert_int_eq(row_tone(section_find_row(section, "slow", "X"), 0, 1), TONE_NEUTRAL);
    ck_assert_int_eq(row_tone(section_find_row(section, "slow", "Y"), 0, 1), TONE_WORSE);
    ck_assert_int_eq(row_tone(section_find_row(section, "slow", "Z"), 0, 1), TONE_NEUTRAL);
    report_release(&report);
}
