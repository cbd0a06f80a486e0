/* What a recorded JVM's Flight Recorder tells: a profile, the lines of bytecodes, and exceptions.
 */
#ifndef VMSTATS_VM_HOTSPOT_FLIGHT_H
#define VMSTATS_VM_HOTSPOT_FLIGHT_H

#include "cpu_log.h"
#include "source_tree.h"

/* The JDK's own classes, whose frames have no file. Its tools, such as javac, are programs. */
bool is_class_of_jdk(Text class_name);

/* Of one process. Empty when zeroed, but for `sources`, which it borrows. */
typedef struct {
    SourceTree *sources;
    CpuLog cpu;
    Samples samples;
    Map last_cpu; /* by thread, at its last sample */

    /* The moment at which the JVM and its recorder had started, and the program began. Or 0. */
    uint64_t start;

    /* A uint32_t for each "Class::method<tab>bytecode index" that was seen in the user's own code.
     */
    Map lines;

    bool has_exceptions;
    uint64_t first_exceptions, last_exceptions; /* made since the JVM began */
} Flight;

/* Reads as many chunks as are whole. The files of a process must come in the order of their time.
 */
void flight_read(Flight *flight, Text file);

/* The declaration of a method such as "shop.Cart::<init>", by a line in it if that is not 0. */
const Declaration *flight_declaration(const Outline *file, Text method, uint32_t line);

/* Does not touch `samples`. */
void flight_release(Flight *flight);

#endif
