/* The statistics of YJIT and ZJIT (yjit.rb, zjit.rb), which share a layout. Their counters are
 *     scalar NAME        row LIST NAME        total LIST        cut LIST
 * with tabs between the fields. LIST is a title without "Top-N", "(...)" or "reasons:". */
#ifndef VMSTATS_VM_RUBY_JIT_H
#define VMSTATS_VM_RUBY_JIT_H

#include "vmstats/vm/hash.h"
#include "vmstats/vm/vm.h"

/* A row does not name its list, so in dumps that are mixed it may be in the wrong one. */
#define ASPECT_LISTS "lists"

#define EXIT_OPS "most frequent exit ops"
#define C_CALLS "most frequent C calls"
#define ISEQ_CALLS "most frequent ISEQ calls"

/* ---- jit_lines.c: what one line says ---- */

typedef struct {
    Text name;
    bool is_counted; /* it announces its rows, unlike a list of reasons */
    uint64_t announced;
    uint64_t total; /* 0 if it gives none */
} JitTitle;

typedef struct {
    Text name;
    uint64_t count;
    bool has_share;
} JitRow;

typedef struct {
    Text name;
    enum { SCALAR_COUNT, SCALAR_MILLISECONDS, SCALAR_RATIO, SCALAR_DAMAGED } form;
    uint64_t value;
    size_t width; /* the column at which its value ends */
} JitScalar;

bool jit_parse_title(Text line, JitTitle *title);
bool jit_parse_row(Text line, JitRow *row);
bool jit_parse_scalar(Text line, JitScalar *scalar);

/* Whether a line ends as a scalar or a row does, whatever stands before that. */
bool jit_ends_like_a_count(Text line);

/* Ignores the ratios that a dump prints, which cannot be added. */
void jit_add_scalar(Counters *counters, Text name, const char *suffix, uint64_t value);
void jit_add_row(Counters *counters, Text list, Text name, uint64_t value);

/* ---- jit_hash.c ---- */

/* What a hash starts with, as the VM made it or sorted by its keys. */
#define YJIT_FIRST_KEYS "inline_code_size", "abandoned_block_count", "all_stats", "code_gc_count"
#define ZJIT_FIRST_KEYS "compiled_iseq_count", "ccall_", "code_region_bytes", "zjit_insn_count"

extern const HashKind yjit_hash, zjit_hash;
extern const NativeJson yjit_native_json, zjit_native_json;

/* ---- jit_read.c ---- */

typedef struct {
    Buffer title; /* empty while no list is open */
    bool is_counted, has_shares;
    uint64_t announced, total, rows, sum, smallest;
} JitList;

/* The text that the JIT prints at exit. */
typedef struct {
    Framing framing;
    Counters counters;
    Counters titles; /* how often each list came */
    JitList list;
    bool is_doubtful; /* it lacks its banner, and nothing has yet shown that it is this JIT's */
    bool is_squeezed; /* a paste has lost the padding */
    size_t narrowest; /* the least width of its scalars; 0 before the first */
} JitText;

typedef struct {
    Reader reader;
    JitText text;
    bool had_text; /* earlier in this file */
    HashText hash;
    Snapshots snapshots;
} JitReader;

extern const char *const yjit_markers[], *const zjit_markers[];

void yjit_read(Reader *reader, Block *block);
void zjit_read(Reader *reader, Block *block);
void yjit_end_file(Reader *reader);
void zjit_end_file(Reader *reader);

#endif
