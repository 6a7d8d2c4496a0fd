// Sums along the rows or columns of a table of points. LineSums.java runs the kernels.
//
// Sum t is that of `run` points which lie `stride` apart. Seen as a table of that width, the points are cut into blocks
// of `run` rows, and t counts the columns of one block after another. So the sums form a table of the same width.
#pragma once
#include "msm/lanes.cuh"

INLINE uint32_t first_of_sum(uint32_t t, uint32_t stride, uint32_t run) {
    return t / stride * stride * run + t % stride;
}

// Makes each sum a lane for `add_terms`. The run is shorter than a block.
KERNEL(POINT_THREADS)
list_strided(uint32_t* terms, Lane* lanes, LaneCounts* counts, uint32_t count, uint32_t stride, uint32_t run) {
    const uint32_t t = thread_index();
    if (t <= run) counts->longer[t] = t < run ? count : 0, counts->terms_before[t] = t * count;
    if (t >= count) return;
    lanes[t].target = t;
    for (uint32_t j = 0; j < run; j++) terms[j * count + t] = first_of_sum(t, stride, run) + j * stride;
}

template <class F, class Point>
INLINE void sum_strided(Xyzz<F>* sums, const Point* points, uint32_t count, uint32_t stride, uint32_t run) {
    const uint32_t t = thread_index();
    if (t >= count) return;
    points += first_of_sum(t, stride, run);
    sums[t] = sum_of<F>(0, run, 1, [&](uint32_t i) { return points + i * stride; });
}

// Block b sums the b-th run of neighbouring points, for the host.
template <class F>
INLINE void sum_runs(Jacobian<F>* sums, const Xyzz<F>* points, uint32_t run) {
    Xyzz<F> sum = {};
    for (uint32_t i = threadIdx.x; i < run; i += POINT_THREADS) add_by_call(sum, points[blockIdx.x * run + i]);
    sum_over_block(sum);
    if (threadIdx.x == 0) sums[blockIdx.x] = sum.jacobian();
}
