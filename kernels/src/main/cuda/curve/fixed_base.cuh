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

// Makes points affine with one inversion a thread (Montgomery's trick), keeping the prefix products in the output.
template <class F>
INLINE void normalize(Affine<F>* affine, const Xyzz<F>* points, uint32_t count) {
    F product = F::one();
    uint32_t i = thread_index();
    for (; i < count; i += thread_count()) {
        affine[i].x = product;
        if (!points[i].is_identity()) product = product * points[i].zzz;
    }
    if (i == thread_index()) return;
    F inverse = product.inverse();
    while (i != thread_index()) {
        i -= thread_count();
        const Xyzz<F> point = points[i];
        if (point.is_identity()) {
            affine[i] = {};
            continue;
        }
        F over_zzz = inverse * affine[i].x, over_z = over_zzz * point.zz;
        inverse = inverse * point.zzz;
        affine[i] = {(point.x * over_z.squared()).canonical(), (point.y * over_zzz).canonical()};
    }
}
