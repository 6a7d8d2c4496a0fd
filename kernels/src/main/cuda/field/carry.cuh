// Arithmetic through the carry flag, which C++ cannot express. `first` starts a chain; otherwise the flag comes in.
// Every step leaves the flag set for the next, so nothing else that carries may come between two steps.
#pragma once
#include <cstdint>

#define INLINE __device__ __forceinline__
#define KERNEL(...) extern "C" __global__ void __launch_bounds__(__VA_ARGS__)

// The emulator in the tests brings its own.
#ifdef __CUDACC__

INLINE uint32_t add_step(uint32_t a, uint32_t b, bool first) {
    uint32_t sum;
    if (first) {
        asm volatile("add.cc.u32 %0, %1, %2;" : "=r"(sum) : "r"(a), "r"(b));
    } else {
        asm volatile("addc.cc.u32 %0, %1, %2;" : "=r"(sum) : "r"(a), "r"(b));
    }
    return sum;
}

INLINE uint32_t sub_step(uint32_t a, uint32_t b, bool first) {
    uint32_t difference;
    if (first) {
        asm volatile("sub.cc.u32 %0, %1, %2;" : "=r"(difference) : "r"(a), "r"(b));
    } else {
        asm volatile("subc.cc.u32 %0, %1, %2;" : "=r"(difference) : "r"(a), "r"(b));
    }
    return difference;
}

// (high, low) += a * b. The assembler makes one IMAD.WIDE of the pair.
INLINE void mad_step(uint32_t& low, uint32_t& high, uint32_t a, uint32_t b, bool first) {
    if (first) {
        asm volatile("mad.lo.cc.u32 %0, %2, %3, %0; madc.hi.cc.u32 %1, %2, %3, %1;"
                     : "+r"(low), "+r"(high)
                     : "r"(a), "r"(b));
    } else {
        asm volatile("madc.lo.cc.u32 %0, %2, %3, %0; madc.hi.cc.u32 %1, %2, %3, %1;"
                     : "+r"(low), "+r"(high)
                     : "r"(a), "r"(b));
    }
}

#endif
