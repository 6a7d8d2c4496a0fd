// Sums of the points that each of up to ten masks selects. BitSums.java runs the kernels.
//
// A point's pattern has bit k set if mask k has the point. The pattern gives the low bits of its bucket, and the
// point's index the rest, which spreads the points over enough lanes. Seen as a table of 2^10 columns, the buckets of
// one column then belong to the same masks.
#pragma once
#include "curve/curve.cuh"
#include "msm/digits.cuh"

constexpr uint32_t MAX_MASKS = 10;

// Writes each point's bucket as the digit of a top window, and 0 if no mask has it. Masks past the last are null.
KERNEL(RECODE_THREADS)
recode_patterns(uint32_t* plane, uint32_t count, uint32_t buckets, const uint32_t* mask0, const uint32_t* mask1,
                const uint32_t* mask2, const uint32_t* mask3, const uint32_t* mask4, const uint32_t* mask5,
                const uint32_t* mask6, const uint32_t* mask7, const uint32_t* mask8, const uint32_t* mask9) {
    const uint32_t* masks[MAX_MASKS] = {mask0, mask1, mask2, mask3, mask4, mask5, mask6, mask7, mask8, mask9};
    const uint32_t index = thread_index();
    if (index >= count) return;
    uint32_t pattern = 0, spread = index;
#pragma unroll
    for (uint32_t k = 0; k < MAX_MASKS; k++) {
        if (masks[k]) pattern |= (masks[k][index / 32] >> index % 32 & 1) << k, spread <<= 1;
    }
    const uint32_t digit = pattern == 0 ? 0 : ((spread | pattern) & (buckets - 1)) + 1;
    plane[index] = digit << __clz(buckets) >> 1;
}

// Block k sums the columns that belong to mask k.
template <class F>
INLINE void sum_patterns(Xyzz<F>* sums, const Xyzz<F>* columns) {
    Xyzz<F> sum = {};
    for (uint32_t column = threadIdx.x; column < 1 << MAX_MASKS; column += POINT_THREADS) {
        if (column >> blockIdx.x & 1) add_by_call(sum, columns[column]);
    }
    sum_over_block(sum);
    if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}
