// What every dialect shares.

typedef GLOBAL char *ptr;

#define AT(T, base, offset) (*(GLOBAL T *)(base + (i64)(offset)))
#define CLAMP(x, least, most) ((x) < least ? least : (x) > most ? most : (x))

// As Go's builtins: a NaN wins, and -0 is less than +0.
#define EXTREME(bits, a, b, beats, joined) (a beats b || a != a ? a : a == b ? as_f##bits(as_u##bits(a) joined as_u##bits(b)) : b)
#define MIN64(a, b) EXTREME(64, a, b, <, |)
#define MAX64(a, b) EXTREME(64, a, b, >, &)
#ifndef MIN32
#define MIN32(a, b) EXTREME(32, a, b, <, |)
#define MAX32(a, b) EXTREME(32, a, b, >, &)
#endif

// C leaves a float that is out of an integer's range undefined. These give what Go gives on the host.
#define TO_I32(x) (MATH32(fabs)((f32)(x)) < 2e9f || ((x) > -2147483649.0 && (x) < 2147483648.0) ? (u32)(i32)(x) : BEYOND(x, (u32)1 << 31))
#define TO_I64(x) ((x) >= -0x1p63f && (x) < 0x1p63f ? (u64)(i64)(x) : BEYOND(x, (u64)1 << 63))
#ifdef X86_HOST
#define BEYOND(x, least) (least)
#define TO_U32(x) (u32)TO_I64(x)
#define TO_U64(x) ((x) < 0x1p63f ? TO_I64(x) : TO_I64((x) - 0x1p63f) | (u64)1 << 63)
#else
#define BEYOND(x, least) ((x) < 0 ? (least) : (x) > 0 ? (least) - 1 : 0)
#define TO_U32(x) ((x) >= 0x1p32f ? ~(u32)0 : (x) > 0 ? (u32)(x) : 0)
#define TO_U64(x) ((x) >= 0x1p64f ? ~(u64)0 : (x) > 0 ? (u64)(x) : 0)
#endif

HELPER u64 swap_bytes(u64 x) {
	x = (x & 0x00ff00ff00ff00ff) << 8 | (x >> 8 & 0x00ff00ff00ff00ff);
	x = (x & 0x0000ffff0000ffff) << 16 | (x >> 16 & 0x0000ffff0000ffff);
	return x << 32 | x >> 32;
}

// reciprocal returns the multiplier that divides by d, less its top bit.
HELPER u64 reciprocal(u64 d) {
	u64 rest = d < 2 ? 0 : ((u64)2 << (63 - CLZ(d - 1))) - d, quotient = 0;
	for (int i = 0; i < 64; i++) {
		bool fits = rest >= d - rest;
		rest = 2 * rest - (fits ? d : 0);
		quotient = 2 * quotient + fits;
	}
	return quotient + 1;
}
