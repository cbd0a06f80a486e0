/* Whether a rule can fire at all. One that cannot would pass for ever, so it is an error. */
#ifndef VMSTATS_RULES_CHECK_H
#define VMSTATS_RULES_CHECK_H

#include "vmstats/rules/rules.h"

/* Goes by what the report's VMs declare, not by the rows that these runs happen to have. */
bool rule_check(const Rule *rule, const Report *report, Error *error);

/* Whether the rule's limits make sense for figures of this unit. */
bool rule_suits_unit(const Rule *rule, Unit unit, bool compares);

#endif
