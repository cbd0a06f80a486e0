/* How `record` makes MoarVM write a spesh log. */
#include "vmstats/vm/recorder.h"

/* Without %d, its process id, a child would write over its parent's log. */
static const Setting settings[] = {{"MVM_SPESH_LOG", "{dumps}/spesh-%d.log", .is_internal = true},
                                   {"MVM_SPESH_BLOCKING", "1", .kind = SETTING_DEFAULT},
                                   {0}};

const Recorder moarvm_recorder = {
    .programs = "raku|rakudo|rakudo-m|perl6|nqp|nqp-m|moar",
    .launchers = "zef|prove6",
    .query = (const char *const[]){"--version", NULL},
    .usual_program = "raku",
    .settings = settings,
    .announcement = "MoarVM's spesh log",
    .if_nothing = "MVM_SPESH_DISABLE leaves the log empty, and a launcher must pass on "
                  "MVM_SPESH_LOG.",
    .sources = "*.raku|*.rakumod|*.rakutest|*.p6|*.pm6|*.nqp"};
