// The one module that a node loads. Every parameter of a kernel is a pointer or an integer.
#include "circuit/formulas.cuh"
#include "circuit/rows.cuh"
#include "curve/fixed_base.cuh"
#include "field/probes.cuh"
#include "msm/buckets.cuh"
#include "msm/sums.cuh"
#include "ntt/ntt.cuh"

// The kernels of one group.
#define GROUP_KERNELS(group, F, blocks_per_sm, fill_blocks_per_sm)                                                   \
    KERNEL(POINT_THREADS, fill_blocks_per_sm)                                                                        \
    fill_buckets_##group(Xyzz<F>* buckets, uint32_t count, uint32_t fresh, const Affine<F>* points,                  \
                         const uint32_t* sorted, const uint32_t* starts, const uint32_t* order, uint32_t max_light,  \
                         uint32_t* heavy) {                                                                          \
        fill_buckets(buckets, count, fresh, points, sorted, starts, order, max_light, heavy);                        \
    }                                                                                                                \
    KERNEL(POINT_THREADS, blocks_per_sm)                                                                             \
    sum_pieces_##group(Xyzz<F>* piece_sums, const Affine<F>* points, const uint32_t* sorted, const uint32_t* starts, \
                       uint32_t buckets) {                                                                           \
        sum_pieces(piece_sums, points, sorted, starts, buckets);                                                     \
    }                                                                                                                \
    KERNEL(POINT_THREADS, blocks_per_sm)                                                                             \
    fill_heavy_buckets_##group(Xyzz<F>* buckets, const Affine<F>* points, const uint32_t* sorted,                    \
                               const uint32_t* starts, const uint32_t* heavy, const Xyzz<F>* piece_sums) {           \
        fill_heavy_buckets(buckets, points, sorted, starts, heavy, piece_sums);                                      \
    }                                                                                                                \
    KERNEL(POINT_THREADS, WEIGH_BLOCKS_PER_SM)                                                                       \
    weigh_buckets_##group(Xyzz<F>* parts, const Xyzz<F>* buckets, uint32_t window_size, uint32_t run,                \
                          uint32_t blocks_per_window) {                                                              \
        weigh_buckets(parts, buckets, window_size, run, blocks_per_window);                                          \
    }                                                                                                                \
    KERNEL(POINT_THREADS, blocks_per_sm)                                                                             \
    sum_by_pattern_##group(Xyzz<F>* partials, uint32_t fresh, const Affine<F>* points, uint32_t words,               \
                           uint32_t blocks_per_pattern, const uint32_t* mask0, const uint32_t* mask1,                \
                           const uint32_t* mask2, const uint32_t* mask3, const uint32_t* mask4) {                    \
        sum_by_pattern(partials, fresh, points, {{mask0, mask1, mask2, mask3, mask4}}, words, blocks_per_pattern);   \
    }                                                                                                                \
    KERNEL(POINT_THREADS, blocks_per_sm)                                                                             \
    sum_patterns_##group(Jacobian<F>* result, const Xyzz<F>* pattern_sums, uint32_t patterns, uint32_t mask) {       \
        sum_patterns(result, pattern_sums, patterns, mask);                                                          \
    }                                                                                                                \
    KERNEL(POINT_THREADS, blocks_per_sm)                                                                             \
    sum_runs_##group(void* sums, uint32_t last, const Xyzz<F>* points, uint32_t run) {                               \
        sum_runs(sums, last, points, run);                                                                           \
    }                                                                                                                \
    KERNEL(POINT_THREADS, blocks_per_sm)                                                                             \
    multiply_base_##group(Xyzz<F>* products, const Affine<F>* slots, uint32_t count, const Affine<F>* table,         \
                          uint32_t width) {                                                                          \
        multiply_base(products, slots, count, table, width);                                                         \
    }                                                                                                                \
    KERNEL(POINT_THREADS, blocks_per_sm)                                                                             \
    normalize_##group(Affine<F>* affine, const Xyzz<F>* points, uint32_t count) { normalize(affine, points, count); }

GROUP_KERNELS(g1, Fp, G1_BLOCKS_PER_SM, G1_FILL_BLOCKS_PER_SM)
GROUP_KERNELS(g2, Fp2, G2_BLOCKS_PER_SM, G2_BLOCKS_PER_SM)
