// The one module that a node loads. Every parameter of a kernel is a pointer or an integer.
#include "circuit/formulas.cuh"
#include "circuit/rows.cuh"
#include "curve/fixed_base.cuh"
#include "field/probes.cuh"
#include "msm/affine_buckets.cuh"
#include "msm/lines.cuh"
#include "msm/patterns.cuh"
#include "msm/xyzz_buckets.cuh"
#include "ntt/ntt.cuh"
#include "ntt/point_transform.cuh"
#include "right_of_way.cuh"

// The kernels of one group.
#define GROUP_KERNELS(group, F, blocks_per_sm, fill_blocks_per_sm)                                                     \
    KERNEL(POINT_THREADS, fill_blocks_per_sm)                                                                          \
    sum_lanes_##group(Xyzz<F>* buckets, Xyzz<F>* parts, uint32_t bucket_count, uint32_t fresh,                         \
                      const Affine<F>* points, const uint32_t* sorted, const Lane* lanes, const LaneCounts* counts) {  \
        sum_lanes<F>({buckets, parts, bucket_count}, fresh, points, sorted, lanes, counts);                            \
    }                                                                                                                  \
    KERNEL(POINT_THREADS, WEIGH_BLOCKS_PER_SM)                                                                         \
    merge_parts_xyzz_##group(Xyzz<F>* buckets, const Xyzz<F>* parts, const LaneCounts* counts,                         \
                             const Crowded* crowded) {                                                                 \
        merge_parts<F>(buckets, parts, counts, crowded);                                                               \
    }                                                                                                                  \
    KERNEL(POINT_THREADS, WEIGH_BLOCKS_PER_SM)                                                                         \
    weigh_buckets_##group(Xyzz<F>* parts, const Xyzz<F>* buckets, uint32_t window_size, uint32_t window_stride,        \
                          uint32_t run, uint32_t blocks_per_window) {                                                  \
        weigh_buckets(parts, buckets, window_size, window_stride, run, blocks_per_window);                             \
    }                                                                                                                  \
    KERNEL(POINT_THREADS)                                                                                              \
    list_terms_##group(uint32_t* terms, const Lane* lanes, const LaneCounts* counts, Affine<F>* buckets,               \
                       Affine<F>* parts, uint32_t bucket_count, uint32_t fresh, const uint32_t* sorted) {              \
        list_terms<F>(terms, lanes, counts, {buckets, parts, bucket_count}, fresh, sorted);                            \
    }                                                                                                                  \
    KERNEL(POINT_THREADS, fill_blocks_per_sm)                                                                          \
    add_terms_##group(Affine<F>* buckets, Affine<F>* parts, uint32_t bucket_count, const Affine<F>* points,            \
                      const uint32_t* terms, const Lane* lanes, const LaneCounts* counts, Quad* pending, Fp* products, \
                      uint32_t first_round, uint32_t end_round) {                                                      \
        add_terms<F>({buckets, parts, bucket_count}, points, terms, lanes, counts, pending, products, first_round,     \
                     end_round);                                                                                       \
    }                                                                                                                  \
    KERNEL(POINT_THREADS, WEIGH_BLOCKS_PER_SM)                                                                         \
    merge_parts_affine_##group(Affine<F>* buckets, const Affine<F>* parts, const LaneCounts* counts,                   \
                               const Crowded* crowded) {                                                               \
        merge_parts<F>(buckets, parts, counts, crowded);                                                               \
    }                                                                                                                  \
    KERNEL(POINT_THREADS, fill_blocks_per_sm)                                                                          \
    sum_strided_affine_##group(Xyzz<F>* sums, const Affine<F>* points, uint32_t count, uint32_t stride,                \
                               uint32_t run) {                                                                         \
        sum_strided(sums, points, count, stride, run);                                                                 \
    }                                                                                                                  \
    KERNEL(POINT_THREADS, WEIGH_BLOCKS_PER_SM)                                                                         \
    sum_strided_xyzz_##group(Xyzz<F>* sums, const Xyzz<F>* points, uint32_t count, uint32_t stride, uint32_t run) {    \
        sum_strided(sums, points, count, stride, run);                                                                 \
    }                                                                                                                  \
    KERNEL(POINT_THREADS, blocks_per_sm)                                                                               \
    sum_patterns_##group(Xyzz<F>* sums, const Xyzz<F>* columns) { sum_patterns(sums, columns); }                       \
    KERNEL(POINT_THREADS, blocks_per_sm)                                                                               \
    sum_runs_##group(Jacobian<F>* sums, const Xyzz<F>* points, uint32_t run) { sum_runs(sums, points, run); }          \
    KERNEL(POINT_THREADS, blocks_per_sm)                                                                               \
    multiply_base_##group(Xyzz<F>* products, const Affine<F>* slots, uint32_t count, const Affine<F>* table,           \
                          uint32_t width) {                                                                            \
        multiply_base(products, slots, count, table, width);                                                           \
    }                                                                                                                  \
    KERNEL(POINT_THREADS, blocks_per_sm)                                                                               \
    normalize_points_##group(Affine<F>* affine, const Xyzz<F>* points, uint32_t count) {                               \
        normalize_points(affine, points, count);                                                                       \
    }

GROUP_KERNELS(g1, Fp, G1_BLOCKS_PER_SM, G1_FILL_BLOCKS_PER_SM)
GROUP_KERNELS(g2, Fp2, G2_BLOCKS_PER_SM, G2_BLOCKS_PER_SM)
