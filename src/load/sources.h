/* The writers whose lines a log holds, such as containers. Each has readers of its own. */
#ifndef VMSTATS_LOAD_SOURCES_H
#define VMSTATS_LOAD_SOURCES_H

#include "vmstats/vm/registry.h"

typedef struct LogSource LogSource;

typedef struct {
    const Registry *registry;
    const char *root;
    bool is_recorded;

    /* The first serves all files. It also has the lines without a prefix. */
    LIST(LogSource *) list;
    LogSource *latest; /* the last to take a line */
    size_t in_dump;    /* how many have a reader that wants every line */

    /* Of the file that is being read. */
    InputPosition position;
    Repetition *repetition;
    Warnings *warnings;
    Error *error;
    uint64_t samples_before, profiles_before; /* of the time, in the repetition */
    bool found;
    const VmData *full; /* one that has too many names, which ends the reading */
} LogSources;

void sources_init(LogSources *sources, const Registry *registry, const char *root,
                  bool is_recorded);
void sources_start_file(LogSources *sources, InputPosition position, Repetition *repetition,
                        Warnings *warnings, Error *error);

/* Gives all lines of the file to a VM that claims it. */
void sources_offer_file(LogSources *sources, Text head);

/* Returns NULL if none has that name. A line without one goes on with the dump before it, as a
 * logger's further lines do. */
LogSource *sources_find(const LogSources *sources, Text name);
LogSource *sources_open(LogSources *sources, Text name);

/* Whether this VM's reader has found something of its own in the current file. */
bool source_has_found(const LogSource *source, size_t vm);

/* Both return whether a reader took any line. None is asked twice about the same one. */
bool sources_offer(LogSources *sources, LogSource *source, size_t vm, Block *block);
bool sources_offer_to_open_dumps(LogSources *sources, LogSource *source, Block *block);

bool sources_take_long_lines(const LogSources *sources);
void sources_end_file(LogSources *sources, uint64_t last_line);

/* Ends a repetition. Until now, the readers may have kept counts to themselves. */
void sources_flush(LogSources *sources);
void sources_release(LogSources *sources);

#endif
