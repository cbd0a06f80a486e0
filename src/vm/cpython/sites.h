/* Sites: the instructions of a program that kept failing to specialize, as probe/sites.py lists
 * them. A stock build has these too. A site has a place, but no count. */
#ifndef VMSTATS_VM_CPYTHON_SITES_H
#define VMSTATS_VM_CPYTHON_SITES_H

#include "vmstats/vm/vm.h"

#define SITES_MARKER "vmstats-site"

/* Takes the probe's lines from the start of the block. */
void cpython_read_sites(Reader *reader, Block *block);

/* Goes between tabulate_counters() and tabulate_figures(). */
void cpython_weigh_sites(Section *section, const Counters *counters);

/* Whether the site ran some hundred times, and so is no accident of a short run. */
bool site_is_hot(const Row *row, size_t run);

extern const Column site_columns[];
extern const Meaning site_meanings[];
extern const Origins cpython_origins;
extern const struct Recorder cpython_recorder;

/* ---- The entries of the schema ---- */

#define SITE_COUNTER "site\t{family}\t{verb}\t{operand}\t{function}\t{file}\t"
#define PROBED_COUNTER "probed\t"

#define SITES_TABLE                                                                                \
    .id = "sites", .title = "Unspecialized sites",                                                 \
    .help = "Instructions that kept failing to specialize. How often they ran is not known.",      \
    .key_title = "Site", .columns = site_columns, .key = "{function} ({file}): {verb} {operand}",  \
    .sources = SOURCES({.counters = SITE_COUNTER "{column}"}), .meanings = site_meanings,          \
    .meaning_of = "{family}", .topic = "{family}", .phrase = "`{operand}` in {place}",             \
    .main = true, .order = ORDER_BY_RANK

#define SITES_METRIC "sites", "Sites that stay unspecialized", UNIT_COUNT, .better = BETTER_NEITHER

#define SITES_SYMPTOM                                                                              \
    "sites", "present", .kind = SYMPTOM_STATE, .most = 4, .summary_of = CODE_OWN,                  \
                        .peers = "function file verb operand", .applies = site_is_hot,             \
                        .is = "{place} {=verb} `{operand}` unspecialized",                         \
                        .became = "{place} now {=verb} `{operand}` unspecialized",                 \
                        .ceased = "{place} no longer {=verb} `{operand}` unspecialized"

#endif
