/* The readers of the `time` VM, and what they share. */
#ifndef VMSTATS_PROFILE_READERS_H
#define VMSTATS_PROFILE_READERS_H

#include "vmstats/base/map.h"
#include "vmstats/profile/time.h"
#include "vmstats/vm/framing.h"

/* A counter of this name, a tab and a reason says that some process could not be sampled. */
#define TIME_UNSAMPLED "unsampled"

typedef struct {
    Reader reader;
    LIST(Place) stack;

    /* Of a dump of our own. The lists turn its numbers into those of the profile. */
    Framing framing;
    LIST(FileId) files;
    LIST(FunctionId) functions;

    /* Of folded stacks: the place that each frame's text stands for. */
    Names frames;
    LIST(Place) places;
    size_t last_frames[STACK_DEPTH_LIMIT]; /* the numbers of the frames of the line before */
    bool has_single_count;                 /* some line of this file has */
} TimeReader;

/* Each takes one line, as reader_take_line() asks. */
bool time_dump_take_line(Reader *reader, Text line);
bool folded_take_line(Reader *reader, Text line);

void folded_end_file(Reader *reader);
bool folded_claims(const char *name, Text head);

bool cpuprofile_claims(const json_t *document);
void cpuprofile_read(Reader *reader, json_t *document);

bool timings_claims(const json_t *document);
void timings_read(Reader *reader, json_t *document);

/* Sets the overview's wall time, if the data is a harness's. */
void timings_tabulate(Section *section, const VmData *data);

void time_tabulate(Section *section, const VmData *data, const Symbols *symbols);

#endif
