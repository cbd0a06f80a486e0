/* From a stream of bytes to clean lines, and the searches and prefixes that tell whose they are. */
#ifndef VMSTATS_INPUT_LINES_H
#define VMSTATS_INPUT_LINES_H

#include "vmstats/input/input.h"

/* ---- Markers: finding any of many words in one pass ---- */

typedef struct Markers Markers;

/* Borrows the words, of which none is empty. They are known by their numbers from then on.
 * The search is the faster the longer the shortest word is, up to eight bytes. */
Markers *markers_new(const char *const *words, size_t count);

/* Returns a position inside the first marker in the text, or NULL. */
const char *markers_find(const Markers *markers, Text text);

typedef struct {
    size_t word;
    const char *at;
} MarkerHit;
typedef LIST(MarkerHit) MarkerHits;

/* Replaces the list's items by the first occurrence of each word that the text holds. */
void markers_list(const Markers *markers, Text text, MarkerHits *hits);
void markers_free(Markers *markers);

/* ---- Lines ---- */

enum { LINE_LIMIT = 1 << 20, BLOCK_MARGIN = 128 };

/* Whole lines, each ending in a newline, free of timestamps, colour codes, tabs and CRs.
 * BLOCK_MARGIN bytes on either side may be read, but hold nothing of meaning. */
typedef struct {
    Text rest;
    uint64_t line;     /* the number of the first line of `rest` */
    bool unterminated; /* this is the file's last line alone, and its newline was supplied */
    bool shortened;    /* this is one line alone, which went on beyond LINE_LIMIT */

    /* Empty unless this is one line that had to be cleaned, and is not GitLab's. */
    Text before_stamp; /* what was taken off before its timestamp */
} Block;

/* Takes the first `size` bytes of the block, which are whole lines. */
void block_skip(Block *block, size_t size);

/* What the caller needs of the next lines. Zeroed, it is every line, cleaned. */
typedef struct {
    const Markers *markers; /* whole lines before the next of these may be passed over */
    bool long_lines;        /* a line over LINE_LIMIT is cut to that, not emptied with a warning */
} LinesWanted;

typedef struct Lines Lines;

/* One Lines serves any number of streams in turn, so that its buffers are allocated once. */
Lines *lines_new(void);
void lines_start(Lines *lines, Stream *stream, size_t input, Warnings *warnings);

/* Gives the next block, valid until the next call; false at the end or if the stream failed.
 * The caller passes the same block back, with all its lines taken and counted. */
bool lines_next(Lines *lines, LinesWanted wanted, Block *block);

/* Ends the use of the stream, which until now may be another thread's. Returns how many lines
 * there were, if lines_next() came to the end. */
uint64_t lines_finish(Lines *lines);
void lines_free(Lines *lines);

/* Whether the text starts with a CI service's timestamp. */
bool text_is_stamped(Text text);

/* ---- Prefixes: what a log collector puts before each line, such as "web-1  | " ---- */

/* The forms of prefix that one file was seen to have. Empty when zeroed. */
typedef struct {
    LIST(char *) shapes;
} Prefixes;

/* How much is known of a text that may start with a prefix. */
typedef enum {
    PREFIX_OF_ANY_LINE,   /* nothing: only a form that is no counter's name counts */
    PREFIX_BEFORE_MARKER, /* a VM's word follows: any known collector's form counts */
    PREFIX_BEFORE_DUMP,   /* a dump begins where it ends: it may have any form */
} PrefixEvidence;

/* Returns whether the text showed a new form. */
bool prefixes_learn(Prefixes *prefixes, Text text, PrefixEvidence evidence);

/* Takes the prefixes of learnt forms from a line without its newline, and adds to the buffer what
 * tells their source from others. Returns whether there was any. */
bool prefixes_take(const Prefixes *prefixes, Text *line, Buffer *source);

/* Adds what tells the source, if the text starts with the prefix of a known collector. */
void prefix_add_source(Text prefix, Buffer *source);
void prefixes_release(Prefixes *prefixes);

#endif
