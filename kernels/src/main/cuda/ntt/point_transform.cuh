// The steps of a transform over points of G1, for deriving a key. PointTransform.java runs them.
//
// Two stages of decimation in frequency are: butterflies; a fourth root of one on each group's last quarter;
// butterflies; and twiddles on three quarters. That root is cheap, so this costs a fifth less than twiddles in both
// stages.
#pragma once
#include "curve/multiply.cuh"

// (p, q) becomes (p + q, p - q), for points that lie `gap` apart.
KERNEL(POINT_THREADS, G1_BLOCKS_PER_SM) point_butterflies(Affine<Fp>* points, uint32_t pairs, uint32_t gap) {
    const uint32_t pair = thread_index();
    if (pair >= pairs) return;
    points += pair + pair / gap * gap;
    Xyzz<Fp> results[2];
    Affine<Fp> other = points[gap], affine[2];
#pragma unroll 1
    for (Xyzz<Fp>& result : results) {
        Xyzz<Fp> sum = as_xyzz(load(points));
        sum.add(other);
        result = sum, other.y = -other.y;
    }
    normalize(affine, results, 2);
    points[0] = affine[0], points[gap] = affine[1];
}

KERNEL(POINT_THREADS, G1_FILL_BLOCKS_PER_SM)
turn_last_quarters(Affine<Fp>* points, uint32_t count, uint32_t quarter, uint32_t negated) {
    const uint32_t i = thread_index();
    if (i < count / 4) multiply_by_z_cubed(points[i + 3 * quarter * (i / quarter + 1)], negated);
}

// The points are rows of `columns` neighbours from the whole vector, in which the rows lie `row_stride` apart and begin
// at `first_column`. Point i of a quarter there gets the root to the power of i, 2 i or 3 i times `unit`.
KERNEL(POINT_THREADS, G1_FILL_BLOCKS_PER_SM)
twiddle_points(Affine<Fp>* points, uint32_t count, uint32_t quarter, uint32_t columns, uint32_t row_stride,
               uint32_t first_column, uint32_t unit, const Fr* coarse, const Fr* fine, uint32_t fine_bits) {
    if (thread_index() >= count / 4 * 3) return;
    // Neighbouring threads take the same place in different groups, so that whole warps skip the twiddle 1.
    const uint32_t groups = count / 4 / quarter, group = thread_index() % groups,
                   place = quarter + thread_index() / groups;
    const uint32_t i = place % quarter, position = i / columns * row_stride + first_column + i % columns;
    const uint32_t exponent = position * unit * (__brev(place / quarter) >> 30);
    multiply(points[4 * quarter * group + place],
             load(coarse + (exponent >> fine_bits)) * load(fine + (exponent & ((1u << fine_bits) - 1))));
}

KERNEL(POINT_THREADS, G1_FILL_BLOCKS_PER_SM) multiply_points(Affine<Fp>* points, const Fr* scalars, uint32_t count) {
    if (thread_index() < count) multiply(points[thread_index()], load(scalars + thread_index()));
}
