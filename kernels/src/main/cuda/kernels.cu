// The one module that a node loads. Every parameter of a kernel is a pointer or an integer.
#include "buckets.cuh"
#include "fixed_base.cuh"
#include "ntt.cuh"
#include "probes.cuh"
#include "rows.cuh"
#include "sums.cuh"

// The kernels of one group. `Hot` is the field for the loops that take the time; it is laid out like `F`.
#define GROUP_KERNELS(group, F, Hot, blocks_per_sm)                                                          \
    KERNEL(POINT_THREADS, blocks_per_sm)                                                                     \
    fill_buckets_##group(Xyzz<Hot>* buckets, uint32_t count, uint32_t fresh, const Affine<Hot>* points,      \
                         const uint32_t* sorted, const uint32_t* starts, const uint32_t* order) {            \
        fill_buckets(buckets, count, fresh, points, sorted, starts, order);                                  \
    }                                                                                                        \
    KERNEL(POINT_THREADS, blocks_per_sm)                                                                     \
    fill_heavy_buckets_##group(Xyzz<F>* buckets, const Affine<F>* points, const uint32_t* sorted,            \
                               const uint32_t* starts, const uint32_t* heavy) {                              \
        fill_heavy_buckets(buckets, points, sorted, starts, heavy);                                          \
    }                                                                                                        \
    KERNEL(POINT_THREADS, blocks_per_sm)                                                                     \
    weigh_buckets_##group(Xyzz<F>* parts, const Xyzz<F>* buckets, uint32_t window_size, uint32_t run,        \
                          uint32_t blocks_per_window) {                                                      \
        weigh_buckets(parts, buckets, window_size, run, blocks_per_window);                                  \
    }                                                                                                        \
    KERNEL(POINT_THREADS, blocks_per_sm)                                                                     \
    sum_masked_##group(Xyzz<Hot>* partials, uint32_t fresh, const Affine<Hot>* points, const uint32_t* mask, \
                       uint32_t words) {                                                                     \
        sum_masked(partials, fresh, points, mask, words);                                                    \
    }                                                                                                        \
    KERNEL(POINT_THREADS, blocks_per_sm)                                                                     \
    sum_runs_##group(void* sums, uint32_t last, const Xyzz<F>* points, uint32_t run) {                       \
        sum_runs(sums, last, points, run);                                                                   \
    }                                                                                                        \
    KERNEL(POINT_THREADS, blocks_per_sm)                                                                     \
    multiply_base_##group(Xyzz<F>* products, const Affine<F>* slots, uint32_t count, const Affine<F>* table, \
                          uint32_t width) {                                                                  \
        multiply_base(products, slots, count, table, width);                                                 \
    }                                                                                                        \
    KERNEL(POINT_THREADS, blocks_per_sm)                                                                     \
    normalize_##group(Affine<F>* affine, const Xyzz<F>* points, uint32_t count) { normalize(affine, points, count); }

GROUP_KERNELS(g1, Fp, InlinedFp, G1_BLOCKS_PER_SM)
GROUP_KERNELS(g2, Fp2, Fp2, G2_BLOCKS_PER_SM)
