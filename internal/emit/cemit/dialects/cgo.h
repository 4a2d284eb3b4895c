// The dialect of gcc and clang.

#include <stdbool.h>
#include <stdint.h>

#define VECTOR_TYPE(T, N) typedef T T##x##N __attribute__((vector_size(N * sizeof(T)), aligned(1)));
#define TYPES(C, T) typedef C T __attribute__((aligned(1))); VECTOR_TYPE(T, 2) VECTOR_TYPE(T, 4) VECTOR_TYPE(T, 8) VECTOR_TYPE(T, 16) VECTOR_TYPE(T, 32)
TYPES(int8_t, i8) TYPES(int16_t, i16) TYPES(int32_t, i32) TYPES(int64_t, i64)
TYPES(uint8_t, u8) TYPES(uint16_t, u16) TYPES(uint32_t, u32) TYPES(uint64_t, u64)
TYPES(float, f32) TYPES(double, f64)

#ifdef __x86_64__
#define X86_HOST
#define TARGET __attribute__((target("avx2,fma")))
#else
#define TARGET
#endif

// Products are fused only where fma says so. cgo refuses these as flags.
#ifdef __clang__
#pragma clang fp contract(off)
#define CVECTOR static TARGET
#define CSCALAR static TARGET
#else
#define CVECTOR static TARGET __attribute__((optimize("fp-contract=off", "no-math-errno", "no-trapping-math")))
#define CSCALAR static TARGET __attribute__((optimize("fp-contract=off", "no-math-errno", "no-tree-vectorize", "no-tree-slp-vectorize")))
#endif

#define GLOBAL
#define HELPER static inline
#define UNWRITTEN AT
#define MATH32(name) __builtin_##name##f
#define MATH64(name) __builtin_##name
#define POPCOUNT(x) __builtin_popcountll(x)
#define CLZ(x) __builtin_clzll(x)
#define MUL_HIGH(a, b) (u64)((unsigned __int128)(a) * (b) >> 64)

#define BITCAST(From, To, x) ((union { From from; To to; }){x}).to
#define as_f32(x) BITCAST(u32, f32, x)
#define as_u32(x) BITCAST(f32, u32, x)
#define as_f64(x) BITCAST(u64, f64, x)
#define as_u64(x) BITCAST(f64, u64, x)

#define LANES(n) for (int l = 0; l < n; l++)
#define BLEND(T, Bits, mask, a, b) (T)(((Bits)a & mask) | ((Bits)b & ~mask))
