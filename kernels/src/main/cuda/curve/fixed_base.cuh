// Multiples of one point, for a test setup. FixedBase.java runs them.
#pragma once
#include "curve/curve.cuh"
#include "field/scalar_field.cuh"

// Each slot starts with a scalar. table[(w << width) + d] is d 2^(w width) times the base; the width divides 32.
template <class F>
INLINE void multiply_base(Xyzz<F>* products, const Affine<F>* slots, uint32_t count, const Affine<F>* table,
                          uint32_t width) {
    uint32_t index = thread_index();
    if (index >= count) return;
    Limbs<8> scalar = reinterpret_cast<const Fr*>(slots + index)->plain();
    Xyzz<F> sum = {};
#pragma unroll 1
    for (uint32_t bit = 0; bit < 256; bit += width, table += 1u << width) {
        sum.add(load(table + (scalar[bit / 32] >> bit % 32 & ((1u << width) - 1))));
    }
    products[index] = sum;
}

// With one inversion a thread.
template <class F>
INLINE void normalize_points(Affine<F>* affine, const Xyzz<F>* points, uint32_t count) {
    const uint32_t first = thread_index();
    if (first < count) normalize(affine + first, points + first, count - first, thread_count());
}
