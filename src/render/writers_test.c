/* The writers, on a small comparison that is made by hand. */
#include "testing/testing.h"
#include "vmstats/render/render.h"

static const Column columns[] = {{"count", "Count", UNIT_COUNT, BETTER_LOWER, .detail = false},
                                 {"why", "Why", UNIT_TEXT, BETTER_NEITHER, .detail = false},
                                 {0}};
static const Column site_columns[] = {
    {"present", "Present", UNIT_COUNT, BETTER_NEITHER, .detail = false}, {0}};
static const TableSpec tables[] = {
    {OVERVIEW_TABLE("All.")},
    {"exits", "Exits", "Help.", "Exit", columns, .main = true},
    {"reasons.*", "Reasons of", "Help.", "Reason", columns, .main = false},
    {"sites", "Sites", "Help.", "Site", site_columns, .main = true},
    {0}};
static const Schema schema = {"toy", "Toy", tables, .metrics = (const Metric[]){{0}}};

typedef struct {
    Report report;
    Section *section;
    Selection selection;
    Buffer out;
} Fixture;

static Fixture fixture_new(void)
{
    Fixture fixture = {.section = section_new(&schema, 2)};
    *LIST_APPEND(fixture.report.sections) = fixture.section;
    *LIST_APPEND(fixture.report.runs) = (RunNote){.label = "base", .heading = "base"};
    *LIST_APPEND(fixture.report.runs) = (RunNote){.label = "head", .heading = "head"};
    return fixture;
}

static void fixture_release(Fixture *fixture)
{
    report_release(&fixture->report);
    buffer_release(&fixture->out);
    free(fixture->selection.tables.items);
}

static Row *add_row(Table *table, const char *key, uint64_t base, uint64_t head)
{
    Row *row = table_row(table, text_of(key));
    row->cells[0] = cell_of_count(base);
    row->cells[1] = cell_of_count(head);
    return row;
}

static Row *add_exit(Fixture *fixture, const char *key, uint64_t base, uint64_t head)
{
    return add_row(section_table(fixture->section, "exits"), key, base, head);
}

static Finding *add_finding(Fixture *fixture, const Row *row, const char *text)
{
    Finding *finding = LIST_APPEND(fixture->report.findings);
    *finding = finding_about(row, "count");
    finding->text = text;
    finding->run = 1;
    finding->tone = TONE_WORSE;
    return finding;
}

static const char *written(Fixture *fixture, Format format)
{
    Error error = {0};
    Rendering rendering = {format, &fixture->selection, .workspace = "/src/shop",
                           .width = DEFAULT_WIDTH};
    section_finish(fixture->section);
    buffer_truncate(&fixture->out, 0);
    ck_assert_msg(render(&fixture->report, &rendering, &fixture->out, &error), "%s", error.text);
    return buffer_string(&fixture->out);
}

static void assert_has(const char *text, const char *wanted)
{
    ck_assert_msg(strstr(text, wanted), "no `%s` in:\n%.900s", wanted, text);
}

static void assert_lacks(const char *text, const char *unwanted)
{
    ck_assert_msg(!strstr(text, unwanted), "`%s` in:\n%.900s", unwanted, text);
}

static const Format formats_for_people[] = {FORMAT_TABLE, FORMAT_MARKDOWN, FORMAT_HTML};

TEST(a_bound_reads_as_one_in_every_format)
{
    Fixture fixture = fixture_new();
    add_exit(&fixture, "send", 0, 6000)->cells[0] = (Cell){.has_bound = true, .at_most = 400};
    for (size_t i = 0; i < COUNT_OF(formats_for_people); i++) {
        assert_has(written(&fixture, formats_for_people[i]), "at most 400");
        assert_has(fixture.out.bytes, "+5,600 or more");
    }
    assert_has(written(&fixture, FORMAT_CSV), "toy.exits,send,count,base,at most 400\n");
    json_t *json = json_loads(written(&fixture, FORMAT_JSON), 0, NULL);
    json_t *bounds = json_pack("[i, n]", 400);
    ck_assert(json_equal(json_object_get(cell_at(json, "toy.exits", "send", "count"), "at_most"),
                         bounds));
    json_decref(bounds);
    json_decref(json);
    fixture_release(&fixture);
}

TEST_EACH(a_median_that_moved_by_chance_is_never_unchanged, COUNT_OF(formats_for_people))
{
    Fixture fixture = fixture_new();
    Cell *heads[] = {&add_exit(&fixture, "doubled", 1000, 2000)->cells[1],
                     &add_exit(&fixture, "wobbled", 1000, 1001)->cells[1]};
    for (size_t i = 0; i < COUNT_OF(heads); i++) {
        heads[i]->has_p = true;
        heads[i]->p = 0.14;
    }
    const char *text = written(&fixture, formats_for_people[each]);
    assert_has(text, "+100.0%");
    assert_has(text, "not significant");
    assert_lacks(text, "unchanged");
    fixture_release(&fixture);
}

TEST(a_name_stays_text_in_a_spreadsheet)
{
    Fixture fixture = fixture_new();
    add_exit(&fixture, "=SUM(A1)", 1, 2);
    add_exit(&fixture, "-@", 1, 2);
    add_exit(&fixture, "say \"a,b\"", 1, 2);
    const char *text = written(&fixture, FORMAT_CSV);
    assert_has(text, "toy.exits,\"'=SUM(A1)\",count,head,2\n");
    assert_has(text, "toy.exits,\"'-@\",count,base,1\n");
    assert_has(text, "toy.exits,\"say \"\"a,b\"\"\",count,base,1\n");
    fixture_release(&fixture);
}

TEST(only_findings_with_a_place_become_annotations)
{
    Fixture fixture = fixture_new();
    Row *row = add_exit(&fixture, "send", 1, 2);
    add_finding(&fixture, row, "Nowhere.");
    Finding *finding = add_finding(&fixture, row, QUOTED("a%0A") " rose 5%.");
    finding->place = (Location){"price", "/src/shop/lib/a,b:c.py", 58, ORIGIN_OWN};
    finding->advice = "Try this.";
    ck_assert_str_eq(written(&fixture, FORMAT_GITHUB),
                     "::warning file=lib/a%2Cb%3Ac.py,line=58,title=vmstats%3A worse::`a%250A` "
                     "rose 5%25.%0ATry this.\n");
    fixture_release(&fixture);
}

TEST_EACH(a_finding_has_its_source_line_side_effects_and_advice, COUNT_OF(formats_for_people))
{
    Fixture fixture = fixture_new();
    Finding *finding = add_finding(&fixture, add_exit(&fixture, "send", 1, 2), "It rose.");
    finding->place = (Location){"price", "shop.py", 58, ORIGIN_OWN};
    finding->source_line = "    return item.value";
    finding->effects = (const char *const[]){"calls rose", "frames rose"};
    finding->effect_count = 2;
    finding->advice = "Look for a `__getattr__`.";
    const char *text = written(&fixture, formats_for_people[each]);
    assert_has(text, "58 | return item.value");
    assert_has(text, "calls rose; frames rose.");
    assert_has(text, formats_for_people[each] == FORMAT_HTML ? "a <code>__getattr__</code>."
                                                             : "a `__getattr__`.");
    fixture_release(&fixture);
}

TEST(the_first_finding_says_what_to_type_next)
{
    Fixture fixture = fixture_new();
    Table *reasons = section_subject_table(fixture.section, "reasons.*", text_of("send"));
    Finding *finding = add_finding(&fixture, add_exit(&fixture, "send", 1, 2), "It rose.");
    finding->part = "orders";
    Row *reason = add_row(reasons, "not in keys", 0, 1);
    reason->note = "the attribute is missing";
    finding->reason = reason;
    assert_has(written(&fixture, FORMAT_TABLE), "add --part orders --about send");
    assert_has(fixture.out.bytes, "vmstats explain 'not in keys'");
    assert_has(written(&fixture, FORMAT_HTML), "href=\"#toy.reasons.send/not~20in~20keys/count\"");
    fixture_release(&fixture);
}

static const struct {
    const char *name, *rows;
} about_cases[] = {{"SEND", "send send_fast cold"}, {"price", "placed"},     {"shop.py", "placed"},
                   {"lib/shop.py", "placed"},       {"send_*", "send_fast"}, {"cold", "cold"}};

TEST_EACH(about_goes_by_key_topic_subject_and_place, COUNT_OF(about_cases))
{
    Fixture fixture = fixture_new();
    add_exit(&fixture, "send", 0, 9);
    add_exit(&fixture, "send_fast", 0, 8)->topic = "send";
    add_exit(&fixture, "placed", 0, 7)->place =
        (Location){"Cart#price", "/src/lib/shop.py", 3, ORIGIN_OWN};
    add_exit(&fixture, "other", 0, 6)->place =
        (Location){"unit_price", "workshop.py", 3, ORIGIN_OWN};
    add_row(section_subject_table(fixture.section, "reasons.*", text_of("send")), "cold", 0, 5);
    fixture.selection.about = about_cases[each].name;

    Buffer keys = {0};
    for (Text rest = text_of(written(&fixture, FORMAT_CSV)); rest.size;) {
        Text line = text_take_field(&rest, '\n');
        text_take_field(&line, ',');
        Text key = text_take_field(&line, ',');
        if (text_starts(line, "count,head"))
            buffer_format(&keys, "%s%.*s", keys.size ? " " : "", TEXT_ARGS(key));
    }
    ck_assert_str_eq(buffer_string(&keys), about_cases[each].rows);
    buffer_release(&keys);
    fixture_release(&fixture);
}

TEST(about_takes_in_the_reason_of_its_finding)
{
    Fixture fixture = fixture_new();
    const Row *reason = add_exit(&fixture, "too many classes", 0, 5);
    add_exit(&fixture, "unrelated", 0, 7);
    add_finding(&fixture, add_exit(&fixture, "send", 1, 2), "It rose.")->reason = reason;
    fixture.selection.about = "send";
    assert_has(written(&fixture, FORMAT_CSV), "too many classes");
    assert_lacks(fixture.out.bytes, "unrelated");
    fixture_release(&fixture);
}

TEST(a_site_has_no_count)
{
    Fixture fixture = fixture_new();
    add_row(section_table(fixture.section, "sites"), "price", 0, 1);
    assert_has(written(&fixture, FORMAT_TABLE), "  Site   base  head  Change\n"
                                                "  price    no   yes     new\n");
    fixture_release(&fixture);
}

TEST(a_table_comes_with_its_own_findings_only)
{
    Fixture fixture = fixture_new();
    Table *reasons = section_subject_table(fixture.section, "reasons.*", text_of("send"));
    add_finding(&fixture, add_exit(&fixture, "send", 1, 2), "An exit.");
    add_finding(&fixture, add_row(reasons, "cold", 1, 2), "A reason.");
    *LIST_APPEND(fixture.selection.tables) = "toy.exits";
    assert_has(written(&fixture, FORMAT_TABLE), "An exit.");
    assert_lacks(fixture.out.bytes, "A reason.");
    assert_has(written(&fixture, FORMAT_JSON), "A reason.");
    fixture_release(&fixture);
}

TEST(a_long_text_wraps_under_its_heading)
{
    Fixture fixture = fixture_new();
    row_set_text(add_exit(&fixture, "send", 1, 1), "why",
                 text_of("the site had cached another receiver class, and so it had to look the "
                         "method up once more"));
    fixture.selection.all = true;
    assert_has(written(&fixture, FORMAT_TABLE),
               "  Exit  base  head  Delta  Change  Why\n"
               "  send     1     1      0       0  the site had cached another receiver class, and "
               "so it had to look\n"
               "                                   the method up once more\n");
    fixture_release(&fixture);
}

TEST(a_brief_report_stays_under_4_kb_whatever_it_has_to_say)
{
    Fixture fixture = fixture_new();
    Buffer sentence = {0};
    buffer_add_repeated(&sentence, "Many words. ", 50);
    for (size_t i = 0; i < FINDING_LIMIT; i++)
        add_finding(&fixture, add_exit(&fixture, "send", 1, 2), sentence.bytes);
    fixture.selection.brief = true;
    assert_has(written(&fixture, FORMAT_MARKDOWN), "Not shown: 4 findings.");
    ck_assert_uint_lt(fixture.out.size, 4000);
    buffer_release(&sentence);
    fixture_release(&fixture);
}
