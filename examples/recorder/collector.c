/* A concurrent snapshot mark-sweep collector that records its run:
 *
 *   cc -O2 -pthread -o collector collector.c && ./collector | oblige trace -
 *
 * -DNO_BARRIER plants a bug. An argument sets the number of collections. */
#define OBLIGE_IMPLEMENTATION
#include "oblige_trace.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

enum { CELLS = 512, FIELDS = 2, MUTATORS = 3, ROOTS = 4 };

typedef struct cell {
  _Atomic(struct cell *) fields[FIELDS];
  atomic_uint marked; /* the last cycle that found the cell alive */
  _Atomic oblige_cell id;
  bool allocated;
} cell;

typedef struct {
  pthread_t thread;
  pthread_mutex_t running; /* held during each operation; the collector takes it to pause the thread */
  cell *roots[ROOTS];
  unsigned seed;
} mutator;

static cell heap[CELLS], *grey[CELLS], *shared;
static int greys;
static pthread_mutex_t heap_lock = PTHREAD_MUTEX_INITIALIZER; /* guards `allocated` and the grey stack */
static mutator mutators[MUTATORS];
static unsigned cycle; /* these two change only in a pause */
static bool marking;
static atomic_bool done;
static atomic_uint operations;

static oblige_cell id(cell *c) { return c ? c->id : 0; }

/* The collector. */

static void shade(cell *c) {
  oblige_touch(id(c));
  if (!c || atomic_exchange(&c->marked, cycle) == cycle) return;
  pthread_mutex_lock(&heap_lock);
  grey[greys++] = c;
  pthread_mutex_unlock(&heap_lock);
}

static bool scan_one(void) {
  pthread_mutex_lock(&heap_lock);
  cell *c = greys ? grey[--greys] : NULL;
  pthread_mutex_unlock(&heap_lock);
  for (int f = 0; c && f < FIELDS; f++) shade(c->fields[f]);
  return c;
}

static void each_mutator(int (*action)(pthread_mutex_t *)) {
  for (int m = 0; m < MUTATORS; m++) action(&mutators[m].running);
}

/* Marking keeps pace with the program, so that the two overlap on any number of cores. */
static void pace(void) {
  for (unsigned before = operations; operations - before < 4 && !done;) sched_yield();
}

static void collect(void) {
  each_mutator(pthread_mutex_lock);
  cycle++;
  marking = true;
  shade(shared);
  for (int m = 0; m < MUTATORS; m++)
    for (int r = 0; r < ROOTS; r++) shade(mutators[m].roots[r]);
  each_mutator(pthread_mutex_unlock);

  do pace();
  while (scan_one());

  each_mutator(pthread_mutex_lock);
  while (scan_one()) continue;
  marking = false;
  each_mutator(pthread_mutex_unlock);

  pthread_mutex_lock(&heap_lock);
  for (cell *c = heap; c < heap + CELLS; c++) {
    if (!c->allocated || c->marked == cycle) continue;
    oblige_free(c->id); /* before the memory can be handed out again */
    c->allocated = false;
  }
  pthread_mutex_unlock(&heap_lock);
}

/* What the program calls. */

/* Returns a cell that is already marked, or NULL if the heap is full. */
static cell *allocate(void) {
  cell *c = heap;
  pthread_mutex_lock(&heap_lock);
  while (c < heap + CELLS && c->allocated) c++;
  if (c < heap + CELLS) {
    for (int f = 0; f < FIELDS; f++) c->fields[f] = NULL;
    c->allocated = true;
    c->marked = cycle;
    c->id = oblige_alloc();
  }
  pthread_mutex_unlock(&heap_lock);
  return c < heap + CELLS ? c : NULL;
}

static void set_root(cell **root, cell *value) {
  oblige_hold(id(value));
  oblige_drop(id(*root));
  *root = value;
}

static void store(cell *c, int f, cell *value) {
  oblige_lock();
  cell *old = atomic_exchange(&c->fields[f], value);
  oblige_store(c->id, f, id(value));
  oblige_unlock();
#ifdef NO_BARRIER
  old = NULL;
#endif
  /* Another thread may have loaded the old value into a root since the snapshot. */
  if (marking) shade(old);
}

static void load(cell **root, cell *c, int f) {
  oblige_lock();
  cell *value = c->fields[f];
  oblige_load(c->id, f, id(value));
  set_root(root, value);
  oblige_unlock();
}

/* The program: threads that edit one heap at random. */

static void *mutate(void *self) {
  mutator *m = self;
  for (; !done; sched_yield()) {
    pthread_mutex_lock(&m->running);
    cell **root = &m->roots[rand_r(&m->seed) % ROOTS], *object = m->roots[rand_r(&m->seed) % ROOTS];
    if (!object || rand_r(&m->seed) % 8 == 0) object = shared;
    int f = rand_r(&m->seed) % FIELDS, choice = rand_r(&m->seed) % 5;
    if (choice == 0) set_root(root, allocate());
    else if (choice == 1) load(root, object, f);
    else store(object, f, *root);
    pthread_mutex_unlock(&m->running);
    operations++;
  }
  return NULL;
}

int main(int argc, char **argv) {
  oblige_start(stdout);
  set_root(&shared, allocate());
  for (int m = 0; m < MUTATORS; m++) {
    mutators[m].seed = m;
    pthread_mutex_init(&mutators[m].running, NULL);
    pthread_create(&mutators[m].thread, NULL, mutate, &mutators[m]);
  }
  for (int n = argc > 1 ? atoi(argv[1]) : 500; n > 0; n--) collect();
  done = true;
  for (int m = 0; m < MUTATORS; m++) pthread_join(mutators[m].thread, NULL);
  collect(); /* with no thread running, one cycle frees all garbage */
  oblige_settled();
  return oblige_finish() ? EXIT_FAILURE : EXIT_SUCCESS;
}
