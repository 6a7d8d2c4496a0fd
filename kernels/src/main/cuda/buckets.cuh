// The point additions of the bucket method. BucketMsm.java runs them.
#pragma once
#include "sort.cuh"

template <class F>
INLINE Affine<F> signed_point(const Affine<F>* points, uint32_t index) {
    Affine<F> point = points[index & ~NEGATED];
    if (index & NEGATED) point.y = -point.y;
    return point;
}

// A thread for each bucket. Buckets that are `fresh` hold nothing yet; the others are added to.
template <class F>
INLINE void fill_buckets(Xyzz<F>* buckets, uint32_t count, bool fresh, const Affine<F>* points, const uint32_t* sorted,
                         const uint32_t* starts, const uint32_t* order) {
    if (thread_index() >= count) return;
    uint32_t bucket = order[thread_index()], begin = starts[bucket], end = starts[bucket + 1];
    if (end - begin > HEAVY_BUCKET) end = begin;
    if (begin == end && !fresh) return;
    Xyzz<F> sum = {};
    if (!fresh) sum = buckets[bucket];
#pragma unroll 1
    for (uint32_t i = begin; i < end; i++) sum.add(signed_point(points, sorted[i]));
    buckets[bucket] = sum;
}

// A block at a time for each heavy bucket, after fill_buckets.
template <class F>
INLINE void fill_heavy_buckets(Xyzz<F>* buckets, const Affine<F>* points, const uint32_t* sorted,
                               const uint32_t* starts, const uint32_t* heavy) {
    for (uint32_t k = blockIdx.x; k < heavy[0]; k += gridDim.x) {
        uint32_t bucket = heavy[1 + k];
        Xyzz<F> sum = {};
        if (threadIdx.x == 0) sum = buckets[bucket];
        for (uint32_t i = starts[bucket] + threadIdx.x; i < starts[bucket + 1]; i += POINT_THREADS) {
            Affine<F> point = signed_point(points, sorted[i]);
            if (!point.is_identity()) add_by_call(sum, {point.x, point.y, F::one(), F::one()});
        }
        sum_over_block(sum);
        if (threadIdx.x == 0) buckets[bucket] = sum;
    }
}

// The sum of (k + 1) * bucket k over each window, in one part a block. A thread takes `run` buckets by running sums,
// and then adds their plain sum as often as there are buckets before them.
template <class F>
INLINE void weigh_buckets(Xyzz<F>* parts, const Xyzz<F>* buckets, uint32_t window_size, uint32_t run,
                          uint32_t blocks_per_window) {
    const uint32_t first = (blockIdx.x % blocks_per_window * POINT_THREADS + threadIdx.x) * run;
    buckets += size_t{blockIdx.x / blocks_per_window} * window_size;
    Xyzz<F> weighted = {};
    if (first < window_size) {
        Xyzz<F> running = {};
        for (uint32_t k = min(first + run, window_size); k > first; k--) {
            add_by_call(running, buckets[k - 1]);
            add_by_call(weighted, running);
        }
        for (uint32_t times = first; times != 0; times /= 2) {
            if (times & 1) add_by_call(weighted, running);
            running.double_in_place();
        }
    }
    sum_over_block(weighted);
    if (threadIdx.x == 0) parts[blockIdx.x] = weighted;
}
