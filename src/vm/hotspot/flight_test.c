/* Tests of what turns a Flight Recorder's file into a profile: its decoder, the weights of samples,
 * and the search for sources. The recording is of testdata/record/Busy.java, on JDK 25. */
#include "flight.h"
#include "testing/testing.h"

#define RECORDING "testdata/flight/busy.jfr.gz"

static Flight flight_of(SourceTree *sources, Text recording)
{
    Flight flight = {.sources = sources};
    flight_read(&flight, recording);
    return flight;
}

static void finish(Flight *flight)
{
    profile_release(&flight->samples.profile);
    flight_release(flight);
}

/* The samples whose innermost frame is at this line, in a function of that name and first line. */
static uint64_t samples_at(const Profile *profile, const char *name, uint32_t first, uint32_t line)
{
    uint64_t samples = 0;
    for (const CallNode *node = profile->nodes.items; node < LIST_END(profile->nodes); node++) {
        const Function *function = &profile->places.functions.items[node->place.function];
        if (!strcmp(function->name, name) && function->first_line == first &&
            node->place.line == line)
            samples += node->self.samples;
    }
    return samples;
}

/* The figures are those of the JDK's `jfr print`. */
TEST_EACH(a_recording_gives_lines_and_exceptions, 2)
{
    bool has_source = each;
    Buffer recording = read_file(RECORDING);
    SourceTree sources;
    source_tree_init(&sources, has_source ? "testdata/record" : "testdata/flight");
    Flight flight = flight_of(&sources, buffer_text(&recording));
    const Profile *profile = &flight.samples.profile;
    ck_assert_uint_eq(samples_at(profile, "Busy::spin", has_source ? 5 : 0, 7), 18);
    ck_assert_uint_eq(flight.last_exceptions - flight.first_exceptions, 1000);
    ck_assert_uint_eq(profile->places.files.count, 1);
    ck_assert_str_eq(profile->places.files.items[0].name,
                     has_source ? "testdata/record/Busy.java" : "<jars>/Busy.java");
    size_t lambdas = 0;
    for (size_t i = 0; i < profile->places.functions.count; i++)
        lambdas += strstr(profile->places.functions.items[i].name, "Busy::lambda$") != NULL;
    ck_assert_uint_eq(lambdas, !has_source);
    finish(&flight);
    source_tree_release(&sources);
    buffer_release(&recording);
}

/* A damaged file may give any profile, but no fault that a sanitizer sees, and no long loop. */
TEST(damage_never_makes_more_samples_than_there_are_bytes)
{
    Buffer recording = read_file(RECORDING);
    SourceTree sources = {0};
    uint64_t state = 1;
    for (size_t round = 0; round < 100; round++) {
        Buffer damaged = {0};
        buffer_add(&damaged, buffer_text(&recording));
        for (size_t i = 0; i <= round % 20; i++)
            damaged.bytes[random_below(&state, damaged.size)] = (char)random_below(&state, 256);
        Flight flight = flight_of(&sources, buffer_text(&damaged));
        ck_assert_uint_le(flight.samples.profile.total.samples, damaged.size);
        finish(&flight);
        buffer_release(&damaged);
    }
    Flight cut = flight_of(&sources, (Text){recording.bytes, recording.size - 1});
    ck_assert_uint_eq(cut.samples.profile.nodes.count, 0);
    finish(&cut);
    source_tree_release(&sources);
    buffer_release(&recording);
}

TEST(cpu_time_is_used_just_before_it_is_seen)
{
    CpuLog log = {0};
    cpu_log_add(&log, (CpuReading){7, 10000, 4000});
    cpu_log_add(&log, (CpuReading){7, 90000, 8000}); /* it slept in between */
    cpu_log_add(&log, (CpuReading){8, 50000, 1000});
    ck_assert_uint_eq(cpu_log_of_thread(&log, 7, 9000), 3000);
    ck_assert_uint_eq(cpu_log_of_thread(&log, 7, 80000), 4000);
    ck_assert_uint_eq(cpu_log_of_thread(&log, 7, 89000), 7000);
    ck_assert_uint_eq(cpu_log_of_all(&log, 99000), 9000);
    cpu_log_release(&log);
}

TEST(an_outline_has_overloads_and_ignores_braces_in_text)
{
    const char *source = "package shop.cart; // }\n"
                         "class Cart {\n"
                         "    @Tag(name = \"{\") int total(int a) throws Failure {\n"
                         "        if (total()) { char c = '}'; }\n"
                         "        /* } */ run(() -> { });\n"
                         "    }\n"
                         "    fun total(\n"
                         "    ): Int { \"\"\"\n"
                         "    } \"\"\" }\n"
                         "}\n"
                         "enum Size {}\n";
    Arena arena = {0};
    Outline outline = {0};
    outline_read(&outline, text_of(source), &arena);
    ck_assert_str_eq(outline.package, "shop.cart");
    ck_assert_uint_eq(outline.types.count, 2);
    const Declaration *first = outline_find(&outline, text_of("total"), 4);
    const Declaration *second = outline_find(&outline, text_of("total"), 9);
    ck_assert(first && first->first_line == 3 && first->last_line == 6);
    ck_assert(second && second->first_line == 7 && second->last_line == 9);
    ck_assert_ptr_null(outline_find(&outline, text_of("total"), 10));
    outline_release(&outline);
    arena_release(&arena);
}

TEST_EACH(a_class_is_found_in_any_layout, 6)
{
    static const char *const cases[][3] = {
        {"shop.Cart$Line", "new/target/classes", "/new/src/main/java/shop/Cart.java"},
        {"shop.Cart", "lib/a.jar:old/target/classes", "/old/src/main/java/shop/Cart.java"},
        {"shop.Helper", "new/classes", "/new/src/main/java/shop/Cart.java"},
        {"shop.PricesKt", "", "/flat/Prices.kt"},
        {"other.Cart", "", NULL},
        {"Cart", "", NULL}};
    write_file("top/old/src/main/java/shop/Cart.java", text_of("package shop; class Cart {}"));
    write_file("top/new/src/main/java/shop/Cart.java",
               text_of("package shop; class Cart {} class Helper {}"));
    write_file("top/flat/Prices.kt", text_of("package shop\nfun price() {}"));
    char *root = realpath("top", NULL);
    SourceTree sources;
    source_tree_init(&sources, root);
    source_tree_set_class_path(&sources, text_of(cases[each][1]));
    const Outline *found = source_tree_find(&sources, text_of(cases[each][0]));
    ck_assert_pstr_eq(found ? found->path + strlen(root) : NULL, cases[each][2]);
    source_tree_release(&sources);
    free(root);
}
