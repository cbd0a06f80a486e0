/* The parts of process_run(). While a command runs, these processes do:
 *
 *     vmstats          catches signals, feeds standard input, and looks at the command's processes
 *       keeper         the command's parent, which adopts its orphans and lives as long as they do
 *         command
 *       relay          only for a VM that prints its dumps on standard error */
#ifndef VMSTATS_CAPTURE_RUNNING_H
#define VMSTATS_CAPTURE_RUNNING_H

#include "vmstats/capture/process.h"

#include <poll.h>
#include <sys/types.h>

/* ---- descriptors.c ---- */

/* Returns false, with errno set, unless all was written. */
bool descriptor_write(int descriptor, const char *bytes, size_t size);
bool descriptors_are_one_file(int a, int b);

/* Neither end is inherited by a program that is started. */
bool pipe_open(int ends[2], Error *error);

/* Forks a process that takes no signal but SIGKILL. */
pid_t helper_fork(Error *error);

/* For a helper that may outlive us, and so must not keep a reader of our output waiting. */
void descriptors_close_except(const int *kept, size_t count);

/* ---- spawn.c ---- */

/* Starts the program with no signal blocked. Returns 0, or the number of an error. */
int process_spawn(const Process *process, pid_t *pid);

/* ---- signals.c ---- */

/* Starts to catch the signals that are meant for the command. Returns a descriptor that becomes
 * readable when one comes, or -1. There is one such watch at a time. */
int signals_watch(Error *error);

/* Returns the next signal that has come, or 0. */
int signals_take(void);
bool signal_asks_to_stop(int number);
void signals_restore(void);

/* ---- keeper.c ---- */

typedef struct {
    pid_t pid;
    int socket; /* readable when there is news */
} Keeper;

/* What the keeper tells when the command has ended, and again with each orphan that has. */
typedef struct {
    int failure; /* the number of the error that kept the command from starting */
    Ending ending;
} KeeperNews;

/* `unwanted` is a descriptor of ours that the keeper must not hold open, or -1. */
bool keeper_start(Keeper *keeper, const Process *process, int unwanted, Error *error);

/* Has the signal sent to the command, unless that got it too, as it does a Ctrl-C. */
void keeper_forward(const Keeper *keeper, int number);

/* Returns false if the keeper was killed. */
bool keeper_read(const Keeper *keeper, KeeperNews *news);

/* ---- relay.c ---- */

/* Starts the relay, and changes the process's streams to lead into it. The caller closes the new
 * standard error once the command has it. Returns -1 on failure. */
pid_t relay_start(Process *process, Error *error);

/* Waits until all output is passed on. Returns whether all dumps were written. */
bool relay_finish(pid_t relay);

/* ---- replay.c ---- */

/* Sets the descriptor that the command is to read, and one that we write to or else -1. */
bool replay_start(Replay *replay, int *input, int *feed, Error *error);

/* What to wait for before the next step. */
struct pollfd replay_wait(const Replay *replay);
void replay_step(Replay *replay, Error *error);
void replay_stop(Replay *replay);

#endif
