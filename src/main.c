/* The entry point. All else is behind vmstats_main(), which the tests call too. */
#include "vmstats/base/memory.h"
#include "vmstats/cli/cli.h"

#include <unistd.h>

int main(int argc, char **argv)
{
    memory_serve_libraries();
    return vmstats_main(argc, argv, &(Console){STDIN_FILENO, stdout, stderr});
}
