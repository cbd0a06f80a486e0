/* libarchive brings a dozen other libraries along, and loading them takes longer than summarizing
 * a dump. So it is loaded when the first archive is met, and called through this table. */
#ifndef VMSTATS_INPUT_LIBARCHIVE_H
#define VMSTATS_INPUT_LIBARCHIVE_H

#include <archive.h>
#include <archive_entry.h>

/* clang-format off */
#define LIBARCHIVE_FUNCTIONS(X) \
    X(entry_filetype) X(entry_hardlink) X(entry_is_encrypted) X(entry_pathname) X(error_string) \
    X(filter_bytes) X(filter_code) X(format) X(read_data) X(read_free) X(read_header_position) \
    X(read_new) X(read_next_header) X(read_open) X(read_set_options) \
    X(read_support_filter_bzip2) X(read_support_filter_xz) X(read_support_filter_zstd) \
    X(read_support_format_empty) \
    X(read_support_format_raw) X(read_support_format_tar) X(read_support_format_zip_streamable)
/* clang-format on */

typedef int ArchiveSupport(struct archive *);

/* Each member is the function of that name after "archive_". */
typedef struct {
#define DECLARE(name) __typeof__(archive_##name) *(name);
    LIBARCHIVE_FUNCTIONS(DECLARE)
#undef DECLARE
} Libarchive;

/* Valid once libarchive_load() has succeeded. */
extern Libarchive libarchive;

/* Returns NULL, or why it failed. Any thread may call it, any number of times. */
const char *libarchive_load(void);

#endif
