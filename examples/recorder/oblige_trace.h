/* Records a run for `oblige trace`; docs/traces.md describes the format.
 *
 * Include this header anywhere, and define OBLIGE_IMPLEMENTATION first in one
 * file. It needs C11 or C++11, and POSIX. Until oblige_start is called, and
 * after oblige_finish, nothing is recorded and nothing is locked.
 *
 * The order of the lines is the order of the run. Where threads race, put the
 * access and its event between oblige_lock and oblige_unlock.
 */
#ifndef OBLIGE_TRACE_H
#define OBLIGE_TRACE_H

#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A cell's identity; 0 is nil. Keep it in the cell's header. */
typedef uint64_t oblige_cell;

/* Call these two while no other thread records. oblige_finish flushes the file
 * and returns 0, or EOF if any part of the trace was lost. */
void oblige_start(FILE *out);
int oblige_finish(void);

/* The lock is recursive. Never wait for another thread while holding it. */
void oblige_lock(void);
void oblige_unlock(void);

/* Records a new cell, and returns an identity that is never used again. */
oblige_cell oblige_alloc(void);
void oblige_hold(oblige_cell cell);
void oblige_drop(oblige_cell cell);
void oblige_store(oblige_cell cell, unsigned field, oblige_cell value);
void oblige_load(oblige_cell cell, unsigned field, oblige_cell value);
void oblige_touch(oblige_cell cell);
void oblige_free(oblige_cell cell);
void oblige_settled(void);

/* Records any event. `members` is a printf format for its JSON members, each
 * after a comma: oblige_event("touch", ",\"cell\":%d", 7). */
void oblige_event(const char *name, const char *members, ...);

#ifdef OBLIGE_IMPLEMENTATION
#include <inttypes.h>
#include <stdarg.h>
#ifndef __cplusplus
#define OBLIGE_LOCAL _Thread_local
void flockfile(FILE *), funlockfile(FILE *); /* -std=c11 hides these */
#else
#define OBLIGE_LOCAL thread_local
#endif

/* The file's own lock guards these. */
static FILE *oblige_out;
static oblige_cell oblige_cells;
static int oblige_threads;

void oblige_start(FILE *out) {
  oblige_out = out;
  fputs("{\"oblige\":\"trace\",\"version\":1}\n", out);
}

int oblige_finish(void) {
  FILE *out = oblige_out;
  if (!out) return 0;
  oblige_out = NULL;
  fputs("{\"event\":\"end\"}\n", out);
  return fflush(out) || ferror(out) ? EOF : 0;
}

void oblige_lock(void) {
  if (oblige_out) flockfile(oblige_out);
}

void oblige_unlock(void) {
  if (oblige_out) funlockfile(oblige_out);
}

void oblige_event(const char *name, const char *members, ...) {
  static OBLIGE_LOCAL int thread = -1;
  va_list values;
  if (!oblige_out) return;
  oblige_lock();
  if (thread < 0) thread = oblige_threads++;
  fprintf(oblige_out, "{\"event\":\"%s\",\"thread\":%d", name, thread);
  va_start(values, members);
  vfprintf(oblige_out, members, values);
  va_end(values);
  fputs("}\n", oblige_out);
  oblige_unlock();
}

static void oblige_on_cell(const char *name, oblige_cell cell) {
  if (cell) oblige_event(name, ",\"cell\":%" PRIu64, cell);
}

static void oblige_on_field(const char *name, oblige_cell cell, unsigned field, oblige_cell value) {
  oblige_event(name, ",\"cell\":%" PRIu64 ",\"field\":%u,\"value\":%" PRIu64, cell, field, value);
}

oblige_cell oblige_alloc(void) {
  oblige_cell cell;
  if (!oblige_out) return 0;
  oblige_lock();
  oblige_on_cell("alloc", cell = ++oblige_cells);
  oblige_unlock();
  return cell;
}

void oblige_hold(oblige_cell cell) { oblige_on_cell("hold", cell); }
void oblige_drop(oblige_cell cell) { oblige_on_cell("drop", cell); }
void oblige_store(oblige_cell cell, unsigned field, oblige_cell value) { oblige_on_field("store", cell, field, value); }
void oblige_load(oblige_cell cell, unsigned field, oblige_cell value) { oblige_on_field("load", cell, field, value); }
void oblige_touch(oblige_cell cell) { oblige_on_cell("touch", cell); }
void oblige_free(oblige_cell cell) { oblige_on_cell("free", cell); }
void oblige_settled(void) { oblige_event("settled", ""); }
#endif

#ifdef __cplusplus
}
#endif
#endif
