// What the GPU dialects share. The host defines THREADS_IN_GROUP and TILE.

#define THREAD ((u64)GROUP * THREADS_IN_GROUP + MEMBER)
#define THREADS ((u64)GROUPS * THREADS_IN_GROUP)

// The status buffer holds the first row that stopped, and from byte 8 the
// state of each group. The first of those becomes the final state.
#define FIRST_STOP ((GLOBAL u32 *)status)
#define STATES ((GLOBAL state *)(status + 8))
#define STOP(row) do { ATOMIC_MIN(FIRST_STOP, (u32)row); goto stopped; } while (0)

// A loop of unknown length gives up once an earlier row has stopped. In the end it also gives
// up by itself, since the thread that would find the stop may be waiting for this one: in
// lockstep with it, or after a thread's first row, in a group that has yet to start.
#define OUTRUN(row, step) ((step & 1023) == 1023 && \
	(*(volatile GLOBAL u32 *)status < row || step >= (row < THREADS ? 1 << 24 : 1 << 20)))

#ifdef CHECK_ON_DEVICE
#define CHECK(holds) if (!(holds)) ATOMIC_MIN(FIRST_STOP, 0u)
#else
#define CHECK(holds)
#endif

// In a grid of two dimensions a group is 1 << shift threads wide. A thread
// beyond the edge stands at the first row or column, and stores nothing.
#define ACROSS (MEMBER & ((1 << shift) - 1))
#define DOWN (MEMBER >> shift)
#define PLACE(columns) \
	u32 across = (u32)((columns - 1) >> shift) + 1; \
	u64 row = (u64)(GROUP / across) * (THREADS_IN_GROUP >> shift) + DOWN; \
	u64 column = ((u64)(GROUP % across) << shift) + ACROSS; \
	bool inside = row < rows && column < columns; \
	row = row < rows ? row : 0; \
	column = column < columns ? column : 0

#ifdef NO_TILES
#define FILL(cell, element)
#define FETCH(cell, element) element
#define SYNC_TILES()
#else
#define FILL(cell, element) cell = element
#define FETCH(cell, element) cell
#define SYNC_TILES() BARRIER()
#endif
#define EACH_STEP(left) _Pragma("unroll 16") for (u32 step = 0, steps = left < TILE ? left : TILE; step < steps; step++)

// MERGE_ALL merges neighbours, then pairs of them, and so on, into the first of n states. The groups
// and then finish thus make one tree over all threads, whatever the size of a group.
#define MERGE_ALL(states, n, WAIT) \
	for (u32 apart = 1; apart < n; apart *= 2) { \
		WAIT(); \
		for (u32 at = 2 * apart * MEMBER; at + apart < n; at += 2 * apart * THREADS_IN_GROUP) \
			states[at] = merge(states[at], states[at + apart]); \
	}

#define MERGE_GROUP(own) \
	SHARED state states[THREADS_IN_GROUP]; \
	states[MEMBER] = own; \
	MERGE_ALL(states, THREADS_IN_GROUP, BARRIER) \
	if (MEMBER == 0) STATES[GROUP] = states[0]

#define FINISH KERNEL finish(ptr status, u64 groups) { MERGE_ALL(STATES, groups, GLOBAL_BARRIER) }
