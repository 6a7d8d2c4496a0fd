// Buckets in XYZZ coordinates, which need little memory traffic. Filler.java and Weigher.java run the kernels.
#pragma once
#include "msm/lanes.cuh"

// A thread for each lane. Its points lie anywhere in memory. If one is equal or opposite to the sum, the thread begins
// again with the whole formulas; keeping the sum for that would cost the hot loop registers.
template <class F>
INLINE void sum_lanes(const Targets<Xyzz<F>>& targets, bool fresh, const Affine<F>* points, const uint32_t* sorted,
                      const Lane* lanes, const LaneCounts* counts) {
    if (thread_index() >= counts->lanes) return;
    auto sum_with = [&](auto add) {
        const Lane lane = lanes[thread_index()];
        const uint32_t end = lane.begin + lane.length;
        uint32_t i = lane.begin;
        Xyzz<F> sum = {};
        if (!fresh && lane.target < targets.bucket_count) sum = targets.buckets[lane.target], i++;
#pragma unroll 1
        for (uint32_t next = i < end ? sorted[i] : 0; i < end; i++) {
            const uint32_t index = next;
            next = sorted[min(i + 1, end - 1)];
            prefetch(points + (next & ~NEGATED));
            if (!add(sum, index)) return false;
        }
        *targets.at(lane.target) = sum;
        return true;
    };
    if (sum_with([&](Xyzz<F>& sum, uint32_t index) {
            return sum.add_if_distinct(points + (index & ~NEGATED), index & NEGATED);
        }))
        return;
    sum_with([&](Xyzz<F>& sum, uint32_t index) {
        sum.add(signed_point(points, index));
        return true;
    });
}

// The sum of (k + 1) * bucket k over each window, in one part a block. A thread takes `run` buckets by running sums,
// and then adds their plain sum as often as there are buckets before them.
template <class F>
INLINE void weigh_buckets(Xyzz<F>* parts, const Xyzz<F>* buckets, uint32_t window_size, uint32_t window_stride,
                          uint32_t run, uint32_t blocks_per_window) {
    const uint32_t first = (blockIdx.x % blocks_per_window * POINT_THREADS + threadIdx.x) * run;
    buckets += size_t{blockIdx.x / blocks_per_window} * window_stride;
    Xyzz<F> total = {};
    if (first < window_size) {
        Xyzz<F> running = {}, weighted = {};
        for (uint32_t k = min(first + run, window_size); k > first; k--) {
            add_by_call(running, buckets[k - 1]);
            add_by_call(weighted, running);
        }
        Xyzz<F> power = running;
        total = weighted;
        for (uint32_t times = first; times != 0; times /= 2) {
            if (times & 1) add_by_call(total, power);
            power.double_in_place();
        }
    }
    sum_over_block(total);
    if (threadIdx.x == 0) parts[blockIdx.x] = total;
}
