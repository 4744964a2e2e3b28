// The programs of bench/workload for GenMC. Select one with -DREADERS -DN=13 and so on.

#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

static inline bool cas(atomic_int *word, int old, int v) { return atomic_compare_exchange_strong(word, &old, v); }

#if defined READERS
#define THREADS (N + 1)
static atomic_int x, own[N + 1];

static void run(int t) {
	if (t == 0) {
		atomic_store(&x, 42);
		return;
	}
	(void)atomic_load(&own[t]);
	(void)atomic_load(&x);
}

#elif defined LASTZERO
#define THREADS (N + 1)
static atomic_int a[N + 1];

static void run(int t) {
	if (t > 0) {
		atomic_store(&a[t], atomic_load(&a[t - 1]) + 1);
		return;
	}
	for (int i = N; atomic_load(&a[i]) != 0;)
		i--;
}

#elif defined INDEXER
#define THREADS N
static atomic_int table[128];

static void run(int t) {
	for (int m = 1; m <= 4; m++)
		for (int w = 11 * m + t, h = 7 * w; !cas(&table[h % 128], 0, w);)
			h++;
}

#elif defined FILESYSTEM
#define THREADS N
static int inode[32], busy[26];
static pthread_mutex_t inodeLock[32], blockLock[26];

static void run(int t) {
	pthread_mutex_lock(&inodeLock[t]);
	bool found = inode[t] != 0;
	for (int b = 2 * t % 26; !found; b = (b + 1) % 26) {
		pthread_mutex_lock(&blockLock[b]);
		if ((found = !busy[b])) {
			busy[b] = 1;
			inode[t] = b + 1;
		}
		pthread_mutex_unlock(&blockLock[b]);
	}
	pthread_mutex_unlock(&inodeLock[t]);
}

#elif defined COUNTER
#define THREADS 3
#define FINALLY (atomic_load(&x) == 3 * N)
static atomic_int x;

static void run(int t) {
	for (int done = 0; done < N;) {
		int v = atomic_load(&x);
		done += cas(&x, v, v + 1);
	}
}

#elif defined TREIBER
#define THREADS 3
#define FINALLY (atomic_load(&top) == 0)
static atomic_int top = 1, next[4] = {0, 2, 0, 0}, freed[4], hazard[3];

static void run(int t) {
	int n;
	for (bool pushed = t != 0; !pushed; pushed = cas(&top, n, 3)) {
		n = atomic_load(&top);
		atomic_store(&next[3], n);
	}
	for (;;) {
		n = atomic_load(&top);
		atomic_store(&hazard[t], n);
		if (atomic_load(&top) != n)
			continue;
		int m = atomic_load(&next[n]);
		assert(!atomic_load(&freed[n]));
		if (cas(&top, n, m))
			break;
	}
	atomic_store(&hazard[t], 0);
	for (int u = 0; u < 3; u++)
		if (u != t && atomic_load(&hazard[u]) == n)
			return;
	atomic_store(&freed[n], 1);
}
#endif

static void *start(void *t) {
	run((int)(intptr_t)t);
	return NULL;
}

int main(void) {
	pthread_t threads[THREADS];
	for (intptr_t t = 0; t < THREADS; t++)
		pthread_create(&threads[t], NULL, start, (void *)t);
	for (int t = 0; t < THREADS; t++)
		pthread_join(threads[t], NULL);
#ifdef FINALLY
	assert(FINALLY);
#endif
	return 0;
}
