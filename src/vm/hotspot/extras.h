/* What `record` knows of a JVM beyond its log. convert.c writes it as lines, which extras.c reads:
 *
 *   vmstats-hotspot-exceptions 16
 *   vmstats-hotspot-method 12 shop.Cart::total | /home/me/src/shop/Cart.java     its first line
 *   vmstats-hotspot-bytecode 14 shop.Cart::total | 27                            the line of an
 * index
 */
#ifndef VMSTATS_VM_HOTSPOT_EXTRAS_H
#define VMSTATS_VM_HOTSPOT_EXTRAS_H

#include "vmstats/vm/recorder.h"
#include "vmstats/vm/vm.h"

#define EXTRAS_MARKER "vmstats-hotspot-"
#define EXCEPTIONS "exceptions" /* a kind of line, its counter and its metric */

/* Where, below {dumps}, the Flight Recorder keeps its chunks while the JVM runs. */
#define FLIGHT_REPOSITORY ".flight"

void hotspot_convert(const char *dumps, const char *root);

bool hotspot_take_extra(Reader *reader, Text line);

/* Gives rows their files and lines. */
void hotspot_add_places(Section *section, const Counters *counters);

#endif
