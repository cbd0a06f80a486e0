/* The rules of a comparison, on the counters of a few frames. */
#include "testing/testing.h"
#include "testing/toy_vm.h"

extern const Vm moarvm_vm;

/* A frame is function/file/line, and has the line only if it is anonymous. */
#define WARM(frame) "frames/" frame "/hits=300;"
#define HOT(frame)                                                                                 \
    WARM(frame) "specializations/" frame "/count=1; specializations/" frame "/size_before=80;"
#define SITE(ways, rare)                                                                           \
    "sites/f/a.raku//8/samples=400; sites/f/a.raku//8/types=" #ways                                \
    "; seen/f/a.raku//8/Int=300; seen/f/a.raku//8/Str=" #rare
#define END "overview/batches/value=1"

static const struct {
    const char *what, *base, *head, *findings;
} cases[] = {
    {"a new bail", HOT("f/a.raku/") END, HOT("f/a.raku/") "not_jitted/f/a.raku//op=1",
     "worse f (a.raku): op"},
    {"is unknown where the frame was not specialized", WARM("f/a.raku/") END,
     HOT("f/a.raku/") "not_jitted/f/a.raku//op=1", ""},
    {"a bail is the same in any anonymous block of its file",
     HOT("<anon>/a.raku/3") HOT("<anon>/a.raku/9") "not_jitted/<anon>/a.raku/3/op=1",
     HOT("<anon>/a.raku/3")
         HOT("<anon>/a.raku/9") "not_jitted/<anon>/a.raku/3/op=1; not_jitted/<anon>/a.raku/9/op=1",
     ""},
    {"a refusal in other words is the same",
     HOT("f/a.raku/") HOT("g/a.raku/") "not_inlined/f/a.raku//g/one=1",
     HOT("f/a.raku/") HOT("g/a.raku/") "not_inlined/f/a.raku//g/two=1", ""},
    {"so is one between renamed subs",
     HOT("f/a.raku/") HOT("g/a.raku/") "not_inlined/f/a.raku//g/one=1",
     HOT("p/a.raku/") HOT("q/a.raku/") "not_inlined/p/a.raku//q/one=1", ""},
    {"a refusal that ended", HOT("f/a.raku/") HOT("g/a.raku/") "not_inlined/f/a.raku//g/one=1",
     HOT("f/a.raku/") HOT("g/a.raku/") END, "better f (a.raku) -> g: one"},
    {"and one that left with its callee",
     HOT("f/a.raku/") HOT("g/a.raku/") "not_inlined/f/a.raku//g/one=1", HOT("f/a.raku/") END, ""},
    {"a site's ways double", HOT("f/a.raku/") SITE(2, 100), HOT("f/a.raku/") SITE(4, 100),
     "worse f (a.raku) @8"},
    {"or rise by less", HOT("f/a.raku/") SITE(2, 100), HOT("f/a.raku/") SITE(3, 100), ""},
    {"a rare second type is no polymorphism", HOT("f/a.raku/") END, HOT("f/a.raku/") SITE(2, 1),
     ""},
    {"a frame becomes hot", HOT("f/a.raku/") END, HOT("f/a.raku/") HOT("take/SETTING::x/") END,
     "take (SETTING::x)"},
    {"the compiler's frames are no findings", HOT("f/a.raku/") END,
     HOT("f/a.raku/") HOT("walk/gen\\x/") END, ""},
};

TEST_EACH(changes_of_frames_give_their_findings, COUNT_OF(cases))
{
    assert_findings(toy_report(&moarvm_vm, cases[each].base, cases[each].head),
                    cases[each].findings);
}

TEST(a_summary_has_own_callees_before_those_of_the_library)
{
    const char *log =
        HOT("f/a.raku/") "frames/g/a.raku//hits=9; files/a.raku/frames=2; overview/frames/value=2;"
                         "not_inlined/f/a.raku//!cursor_start/one=9; not_inlined/f/a.raku//g/one=1";
    assert_findings(toy_report(&moarvm_vm, log, NULL),
                    "f (a.raku) -> g: one; f (a.raku) -> !cursor_start: one; f (a.raku)");
}
