// The dialect of OpenCL C.

#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF

typedef char i8; typedef short i16; typedef int i32; typedef long i64;
typedef uchar u8; typedef ushort u16; typedef uint u32; typedef ulong u64;
typedef float f32; typedef double f64;

#define GLOBAL __global
#define SHARED __local
#define HELPER static inline
#define KERNEL __kernel __attribute__((reqd_work_group_size(THREADS_IN_GROUP, 1, 1))) void
#define GROUP (u32)get_group_id(0)
#define GROUPS (u32)get_num_groups(0)
#define MEMBER (u32)get_local_id(0)
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#define GLOBAL_BARRIER() barrier(CLK_GLOBAL_MEM_FENCE)
#define ATOMIC_MIN atomic_min

#define UNWRITTEN AT
#ifdef NO_READ_ONLY_CACHE
#define INPUT ptr
#else
#define INPUT GLOBAL const char *restrict
#endif

#define MATH32(name) name
#define MATH64(name) name
#define POPCOUNT(x) popcount((u64)(x))
#define CLZ(x) clz((u64)(x))
#define MUL_HIGH(a, b) mul_hi(a, b)

#define as_f32(x) as_float((u32)(x))
#define as_u32(x) as_uint(x)
#define as_f64(x) as_double((u64)(x))
#define as_u64(x) as_ulong(x)
