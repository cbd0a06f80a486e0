/* The counters of a V8 run. Each name starts with the kind of its dump, and has tabs between:
 *   total     NAME
 *   function  COLUMN  WHO
 *   deopt     COLUMN  WHO  REASON
 *   site      COLUMN  WHO  ACCESS
 *   refusal   COLUMN  WHO  REASON
 * WHO is FILE, FUNCTION and, for a function without a name, its LINE; else that is empty.
 * The column `at` has a line and a column at its end. The largest such counter places the row. */
#ifndef VMSTATS_VM_V8_COUNTER_NAMES_H
#define VMSTATS_VM_V8_COUNTER_NAMES_H

#define KIND_LOG "log"
#define KIND_TRACE "trace"

/* Followed by the last folders of the root, as many as a file's name has "..". */
#define ROOT_COUNTER "root"

#endif
