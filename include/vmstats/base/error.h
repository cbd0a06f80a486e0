/* A failure on its way up to the command line, which alone prints. Empty when zeroed. */
#ifndef VMSTATS_BASE_ERROR_H
#define VMSTATS_BASE_ERROR_H

#include "vmstats/base/memory.h"

#include <stdbool.h>

enum { ERROR_SIZE = 4096 };

typedef struct {
    bool failed;
    char text[ERROR_SIZE]; /* "FILE:LINE: what is wrong; what to do about it" */
} Error;

/* Keeps the first failure, which is the cause of any later one. Always returns false. */
bool error_set(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
