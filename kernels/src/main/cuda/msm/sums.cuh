// Plain sums of points.
#pragma once
#include "curve/curve.cuh"

constexpr uint32_t MAX_MASKS = 5;

// Up to five masks over the same points. A point's pattern has bit k set if mask k has that point.
struct Masks {
    const uint32_t* words[MAX_MASKS];  // null past the last

    INLINE uint32_t matching(uint32_t word, uint32_t pattern) const {
        uint32_t matches = ~0u;
#pragma unroll
        for (uint32_t k = 0; k < MAX_MASKS; k++) {
            if (words[k]) matches &= words[k][word] ^ ((pattern >> k & 1) - 1);
        }
        return matches;
    }
};

// Adds each point to a partial sum of its pattern, so that it costs one addition however many masks have it. Every
// pattern but 0 has its own blocks, with a sum for each thread, which `fresh` starts anew.
template <class F>
INLINE void sum_by_pattern(Xyzz<F>* partials, bool fresh, const Affine<F>* points, const Masks& masks, uint32_t words,
                           uint32_t blocks_per_pattern) {
    // A warp queues the points that its threads find, and adds them 32 at a time.
    __shared__ uint32_t queues[POINT_THREADS / WARP][2 * WARP];
    uint32_t* queue = queues[threadIdx.x / WARP];
    const uint32_t lane = threadIdx.x % WARP, pattern = 1 + blockIdx.x / blocks_per_pattern;
    const uint32_t stride = blocks_per_pattern * POINT_THREADS;
    Xyzz<F> sum = {};
    if (!fresh) sum = partials[thread_index()];
    for (uint32_t next = thread_index() % stride, found = 0, queued = 0;;) {
        while (queued < WARP && __any_sync(WHOLE_WARP, found != 0 || next < words)) {
            if (found == 0 && next < words) found = masks.matching(next, pattern), next += stride;
            uint32_t finders = __ballot_sync(WHOLE_WARP, found != 0);
            if (found != 0)
                queue[queued + __popc(finders & ((1u << lane) - 1))] = (next - stride) * 32 + __ffs(found) - 1;
            found &= found - 1;
            queued += __popc(finders);
        }
        if (queued == 0) break;
        __syncwarp();
        const uint32_t taken = min(queued, WARP);
        queued -= taken;
        if (lane < taken) sum.add(load(points + queue[queued + lane]));
        __syncwarp();
    }
    partials[thread_index()] = sum;
}

// One block sums the patterns that belong to a mask, for the host.
template <class F>
INLINE void sum_patterns(Jacobian<F>* result, const Xyzz<F>* pattern_sums, uint32_t patterns, uint32_t mask) {
    Xyzz<F> sum = {};
    if (threadIdx.x < patterns && (threadIdx.x + 1) >> mask & 1) sum = pattern_sums[threadIdx.x];
    sum_over<POINT_THREADS>(sum);
    if (threadIdx.x == 0) *result = sum.jacobian();
}

// Block b sums the b-th run of points. The last round of a sum is stored in Jacobian form, for the host.
template <class F>
INLINE void sum_runs(void* sums, bool last, const Xyzz<F>* points, uint32_t run) {
    Xyzz<F> sum = {};
    for (uint32_t i = threadIdx.x; i < run; i += POINT_THREADS) add_by_call(sum, points[blockIdx.x * run + i]);
    sum_over<POINT_THREADS>(sum);
    if (threadIdx.x != 0) return;
    if (last) {
        static_cast<Jacobian<F>*>(sums)[blockIdx.x] = sum.jacobian();
    } else {
        static_cast<Xyzz<F>*>(sums)[blockIdx.x] = sum;
    }
}
