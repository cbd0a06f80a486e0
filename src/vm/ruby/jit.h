/* The statistics of YJIT and ZJIT (yjit.rb, zjit.rb), which share a layout. Their counters are
 *     scalar NAME        row LIST NAME        total LIST        cut LIST
 * with tabs between the fields. LIST is a title without "Top-N", "(...)" or "reasons:". */
#ifndef VMSTATS_VM_RUBY_JIT_H
#define VMSTATS_VM_RUBY_JIT_H

#include "hash.h"

#define EXIT_OPS "most frequent exit ops"
#define C_CALLS "most frequent C calls"
#define ISEQ_CALLS "most frequent ISEQ calls"
#define YJIT_HASH_KEY "inline_code_size" /* which runtime_stats has in every version */

typedef struct {
    Buffer title; /* empty while no list is open */
    bool counted; /* it announced its rows, unlike a list of reasons */
    uint64_t announced, rows, sum, total, smallest;
    bool has_shares;
} JitList;

typedef struct {
    Reader reader;
    Counters dump; /* one dump, or several that are interleaved */
    Place start;
    uint64_t starts, ends;
    bool has_scalar, unpadded;
    bool owes_exit_list; /* YJIT ends with one, if there was any side exit */
    Buffer prefix;       /* what stood before the banner, and may stand before every line */
    JitList list;
    Counters titles; /* how often each list came */
    HashText hash;
    Counters snapshot; /* the last hash, which a later dump may include */
    size_t edge;       /* the nearest column at which a scalar of this dump has ended */
} JitReader;

void yjit_read(Reader *reader, Block *block);
void zjit_read(Reader *reader, Block *block);
void jit_end_file(Reader *reader);
void jit_close(Reader *reader);

/* Ignores the ratios that a dump prints, which cannot be added. */
void jit_add_scalar(Counters *counters, Text name, const char *suffix, uint64_t value);
void jit_add_row(Counters *counters, Text list, Text name, uint64_t value);

/* Reads the entries of RubyVM::YJIT.runtime_stats. */
void yjit_read_hash(Text entries, Counters *into);

/* The same, as a snapshot in the file of a JitReader. */
void yjit_take_hash(Reader *reader, Text entries);

extern const NativeJson yjit_native_json;

void yjit_tabulate(Section *section, const Record *record, const Symbols *symbols);
void zjit_tabulate(Section *section, const Record *record, const Symbols *symbols);
void yjit_explain(Section *section);
void zjit_explain(Section *section);

#endif
