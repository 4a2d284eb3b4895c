// What the GPU dialects share. The host defines THREADS_IN_GROUP and TILE.

#define THREAD ((u64)GROUP * THREADS_IN_GROUP + MEMBER)
#define THREADS ((u64)GROUPS * THREADS_IN_GROUP)

// The status buffer holds the first row that stopped, and from byte 8 the
// final state and the state of each group.
#define FIRST_STOP ((GLOBAL u32 *)status)
#define STATES ((GLOBAL state *)(status + 8))
#define STOP(row) do { ATOMIC_MIN(FIRST_STOP, (u32)row); goto stopped; } while (0)

// A loop of unknown length gives up once an earlier row has stopped. After a
// thread's first row it also gives up by itself, since the group that would
// find the stop may be waiting for this one to end.
#define OUTRUN(row, step) ((step & 1023) == 1023 && (*(volatile GLOBAL u32 *)status < row || (row >= THREADS && step >= 1 << 20)))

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

// MERGE_GROUP merges the states of a group's first n threads by halves, which
// fixes the order, and stores the result.
#define MERGE_GROUP(own, n, slot) \
	SHARED state states[THREADS_IN_GROUP]; \
	states[MEMBER] = own; \
	for (u32 apart = THREADS_IN_GROUP / 2; apart > 0; apart /= 2) { \
		BARRIER(); \
		if (MEMBER < apart && MEMBER + apart < n) states[MEMBER] = merge(states[MEMBER], states[MEMBER + apart]); \
	} \
	if (MEMBER == 0) STATES[slot] = states[0]

#define FINISH KERNEL finish(ptr status, u64 groups) { \
	state own = STATES[MEMBER < groups ? 1 + MEMBER : 1]; \
	for (u32 group = MEMBER + THREADS_IN_GROUP; group < groups; group += THREADS_IN_GROUP) own = merge(own, STATES[1 + group]); \
	MERGE_GROUP(own, groups, 0); \
}
