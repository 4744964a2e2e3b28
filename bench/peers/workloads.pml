/* The programs of bench/workload for SPIN. Select one with -DREADERS -DN=13 and so
   on. Each shared access is one step; local work is folded into the step before it. */

#define lock(m)   d_step { !m -> m = true }
#define unlock(m) m = false

#ifdef READERS
byte x, own[N + 1];

active proctype writer() { x = 42 }

active [N] proctype reader() {
	byte r;
	r = own[_pid];
	r = x
}
#endif

#ifdef LASTZERO
byte a[N + 1];

active proctype searcher() {
	byte i = N;
	do
	:: d_step { a[i] != 0 -> i-- }
	:: a[i] == 0 -> break
	od
}

active [N] proctype writer() {
	byte left;
	left = a[_pid - 1];
	a[_pid] = left + 1
}
#endif

#ifdef INDEXER
byte table[128];

#define value (11 * m + _pid)
#define cell  table[(7 * value + probes) % 128]

active [N] proctype inserter() {
	byte m = 1, probes;
	do
	:: d_step { m <= 4 && cell == 0 -> cell = value; m++; probes = 0 }
	:: d_step { m <= 4 && cell != 0 -> probes++ }
	:: m > 4 -> break
	od
}
#endif

#ifdef FILESYSTEM
byte inode[32];
bool busy[26], inodeLock[32], blockLock[26];

active [N] proctype creator() {
	byte b = (2 * _pid) % 26;
	bool found;
	lock(inodeLock[_pid]);
	found = (inode[_pid] != 0);
	do
	:: found -> break
	:: else ->
		lock(blockLock[b]);
		if
		:: d_step { !busy[b] -> found = true }; busy[b] = true; inode[_pid] = b + 1
		:: busy[b]
		fi;
		d_step { unlock(blockLock[b]); b = (b + 1) % 26 }
	od;
	unlock(inodeLock[_pid])
}
#endif

#ifdef COUNTER
byte x, ended;

active [3] proctype adder() {
	byte done, v;
	do
	:: done < N ->
		v = x;
		d_step {
			if
			:: x == v -> x++; done++
			:: else
			fi;
			v = 0
		}
	:: else -> break
	od;
	atomic { ended++; assert(ended < 3 || x == 3 * N) }
}
#endif

#ifdef TREIBER
byte top = 1, hazard[3], ended;
byte next[4] = {0, 2, 0, 0};
bool freed[4];

active [3] proctype user() {
	byte n, m, u;
	do
	:: _pid != 0 -> break
	:: else ->
		n = top;
		next[3] = n;
		if
		:: d_step { top == n -> top = 3 }; break
		:: top != n
		fi
	od;
again:
	atomic { n = top; m = 0 };
	hazard[_pid] = n;
	if
	:: top != n -> goto again
	:: top == n
	fi;
	m = next[n];
	assert(!freed[n]);
	if
	:: d_step { top == n -> top = m; m = 0 }
	:: top != n -> goto again
	fi;
	hazard[_pid] = 0;
	do
	:: u == 3 -> freed[n] = true; break
	:: d_step { u < 3 && (u == _pid || hazard[u] != n) -> u++ }
	:: u < 3 && u != _pid && hazard[u] == n -> break
	od;
	atomic { ended++; assert(ended < 3 || top == 0); n = 0; u = 0 }
}
#endif
