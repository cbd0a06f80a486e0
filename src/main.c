#include "vmstats/cli.h"

#include <unistd.h>

int main(int argc, char **argv)
{
    return vmstats_main(argc, argv, &(Console){STDIN_FILENO, stdout, stderr});
}
