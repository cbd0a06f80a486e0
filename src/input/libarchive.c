#include "libarchive.h"

#include "vmstats/base/memory.h"

#include <dlfcn.h>
#include <pthread.h>

Libarchive libarchive;
static char *failure;

static void *find(void *library, const char *name)
{
    void *function = library ? dlsym(library, name) : NULL;
    if (!function && !failure)
        failure = memory_copy_string(dlerror());
    return function;
}

/* The Makefile sets LIBARCHIVE_FILE to the library that goes with the headers. */
static void load(void)
{
    void *library = dlopen(LIBARCHIVE_FILE, RTLD_LAZY);
#define FIND(name) libarchive.name = (__typeof__(libarchive.name))find(library, "archive_" #name);
    LIBARCHIVE_FUNCTIONS(FIND)
#undef FIND
}

const char *libarchive_load(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return failure;
}
