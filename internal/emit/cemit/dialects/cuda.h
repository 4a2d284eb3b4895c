// The dialect of CUDA C. It must be compiled with --fmad=false.

typedef signed char i8; typedef short i16; typedef int i32; typedef long long i64;
typedef unsigned char u8; typedef unsigned short u16; typedef unsigned u32; typedef unsigned long long u64;
typedef float f32; typedef double f64;

#define GLOBAL
#define SHARED __shared__
#define HELPER static __device__ inline
#define KERNEL extern "C" __global__ __launch_bounds__(THREADS_IN_GROUP) void
#define GROUP blockIdx.x
#define GROUPS gridDim.x
#define MEMBER threadIdx.x
#define BARRIER() __syncthreads()
#define GLOBAL_BARRIER() __syncthreads()
#define ATOMIC_MIN atomicMin

#define INPUT ptr
#ifdef NO_READ_ONLY_CACHE
#define UNWRITTEN AT
#else
#define UNWRITTEN(T, base, offset) __ldg(&AT(T, base, offset))
#endif

#define MATH32(name) name##f
#define MATH64(name) name
#define POPCOUNT(x) __popcll(x)
#define CLZ(x) __clzll(x)
#define MUL_HIGH(a, b) __umul64hi(a, b)

#define as_f32(x) __uint_as_float(x)
#define as_u32(x) __float_as_uint(x)
#define as_f64(x) __longlong_as_double(x)
#define as_u64(x) (u64)__double_as_longlong(x)

#if __CUDA_ARCH__ >= 800
HELPER f32 min_nan(f32 a, f32 b) { asm("min.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b)); return a; }
HELPER f32 max_nan(f32 a, f32 b) { asm("max.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b)); return a; }
#define MIN32 min_nan
#define MAX32 max_nan
#endif
