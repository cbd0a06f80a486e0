/* Runs the real command in this process, for the tests and the fuzzer alike. Anything that goes
 * wrong in the harness itself aborts. */
#ifndef VMSTATS_TESTING_HARNESS_H
#define VMSTATS_TESTING_HARNESS_H

#include "vmstats/base/buffer.h"

#include <jansson.h>

/* What a command left. It is the harness's, and lasts until the next command. */
typedef struct {
    int status;
    Text out, err; /* NUL-terminated */
} Result;

/* Takes the arguments as one string, split at each space. Standard input is /dev/null. */
Result run(const char *format, ...) PRINTF_LIKE(1, 2);

/* As run() with `-f json`. Returns the report as a new reference, or NULL on status 2. */
json_t *run_for_json(const char *format, ...) PRINTF_LIKE(1, 2);

/* Makes an empty folder and enters it. In it, `testdata` leads to that of the project, which must
 * be the current folder. scratch_leave() removes it again. */
void scratch_enter(void);
void scratch_leave(void);

/* Makes the folders above the file too. */
void write_file(const char *path, Text content);

/* Reads a file, gzipped or not. Empty if there is none. The caller releases the buffer. */
Buffer read_file(const char *path);

#endif
