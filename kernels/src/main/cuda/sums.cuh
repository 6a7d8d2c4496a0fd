// Plain sums of points.
#pragma once
#include "curve.cuh"

// Adds the points whose bit is set to the threads' partial sums, which `fresh` starts anew.
template <class F>
INLINE void sum_masked(Xyzz<F>* partials, bool fresh, const Affine<F>* points, const uint32_t* mask, uint32_t words) {
    Xyzz<F> sum = {};
    if (!fresh) sum = partials[thread_index()];
    uint32_t next = thread_index(), word = 0, pending = 0;
    while (true) {
        // One flat loop: the threads of a warp part only to find their next bit, and add together.
        for (; pending == 0 && next < words; next += thread_count()) word = next, pending = mask[next];
        if (!__any_sync(0xffffffff, pending != 0)) break;
        if (pending != 0) {
            sum.add(load(points + (word * 32 + __ffs(pending) - 1)));
            pending &= pending - 1;
        }
    }
    partials[thread_index()] = sum;
}

// Block b sums the b-th run of points. The last round of a sum is stored in Jacobian form, for the host.
template <class F>
INLINE void sum_runs(void* sums, bool last, const Xyzz<F>* points, uint32_t run) {
    Xyzz<F> sum = {};
    for (uint32_t i = threadIdx.x; i < run; i += POINT_THREADS) add_by_call(sum, points[blockIdx.x * run + i]);
    sum_over_block(sum);
    if (threadIdx.x != 0) return;
    if (last) {
        static_cast<Jacobian<F>*>(sums)[blockIdx.x] = sum.jacobian();
    } else {
        static_cast<Xyzz<F>*>(sums)[blockIdx.x] = sum;
    }
}
