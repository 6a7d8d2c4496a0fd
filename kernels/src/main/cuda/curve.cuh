// Points of y^2 = x^3 + b. The formulas are the Explicit-Formulas Database's, for XYZZ coordinates with a = 0.
#pragma once
#include "field.cuh"

// Reads a whole value with 16-byte loads, where a reference into memory would be read limb by limb.
template <class T>
INLINE T load(const T* address) {
    return *address;
}

// (0, 0) is the identity.
template <class F>
struct Affine {
    F x, y;

    INLINE bool is_identity() const { return y.is_zero(); }
};

template <class F>
struct Jacobian {
    F x, y, z;
};

// Stands for (x / zz, y / zzz), with zz^3 = zzz^2. All zeros are the identity.
template <class F>
struct Xyzz {
    F x, y, zz, zzz;

    INLINE bool is_identity() const { return zz.is_zero(); }

    // madd-2008-s: 8 products and 2 squares, with 9 reductions.
    INLINE void add(const Affine<F>& point) {
        if (point.is_identity()) return;
        if (is_identity()) {
            *this = {point.x, point.y, F::one(), F::one()};
            return;
        }
        F p = point.x * zz - x, r = point.y * zzz - y;
        finish_addition(p, r);
    }

    // add-2008-s: 12 products and 2 squares.
    INLINE void add(const Xyzz& other) {
        if (other.is_identity()) return;
        if (is_identity()) {
            *this = other;
            return;
        }
        F p = other.x * zz, r = other.y * zzz;
        *this = {x * other.zz, y * other.zzz, zz * other.zz, zzz * other.zzz};
        finish_addition(p - x, r - y);
    }

    INLINE void double_in_place() {
        // Rare where speed counts, so it uses the field with the smaller code.
        Xyzz<typename F::Compact> point;
        memcpy(&point, this, sizeof point);
        point = doubled(point);
        memcpy(this, &point, sizeof point);
    }

    // With z = zz.
    INLINE Jacobian<F> jacobian() const { return {x * zz, y * zzz, zz}; }

  private:
    // p and r are the differences in x and y between the other point and this one, over this one's denominators.
    INLINE void finish_addition(const F& p, const F& r) {
        if (p.is_zero()) {
            if (r.is_zero()) {
                double_in_place();
            } else {
                *this = {};
            }
            return;
        }
        F pp = p.squared(), ppp = p * pp;
        zz = zz * pp;
        zzz = zzz * ppp;
        F q = x * pp;
        x = r.squared() - ppp - q - q;
        y = F::sum_of_products(r, q - x, -y, ppp);
    }

    // dbl-2008-s-1
    template <class G>
    static INLINE Xyzz<G> doubled(const Xyzz<G>& point) {
        G u = point.y + point.y, v = u.squared(), w = u * v, s = point.x * v;
        G xx = point.x.squared(), m = xx + xx + xx;
        G x = m.squared() - s - s;
        return {x, m * (s - x) - w * point.y, v * point.zz, w * point.zzz};
    }
};

// For code off the hot path, where one copy of the addition is enough.
template <class F>
__device__ __noinline__ void add_by_call(Xyzz<F>& sum, const Xyzz<F>& point) {
    Xyzz<F> result = sum;
    result.add(load(&point));
    sum = result;
}

#ifndef G1_BLOCKS
#define G1_BLOCKS 3
#endif
// The threads in a block of every kernel that adds points, and how many blocks must fit a multiprocessor's registers.
constexpr int POINT_THREADS = 128;
constexpr int G1_BLOCKS_PER_SM = G1_BLOCKS;
constexpr int G2_BLOCKS_PER_SM = 2;

// Leaves the sum of all threads' points in thread 0.
template <class F>
INLINE void sum_over_block(Xyzz<F>& sum) {
    __shared__ Xyzz<F> upper[POINT_THREADS / 2];
#pragma unroll 1
    for (uint32_t half = POINT_THREADS / 2; half > 0; half /= 2) {
        if (threadIdx.x >= half && threadIdx.x < 2 * half) upper[threadIdx.x - half] = sum;
        __syncthreads();
        if (threadIdx.x < half) add_by_call(sum, upper[threadIdx.x]);
        __syncthreads();
    }
}

INLINE uint32_t thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }
INLINE uint32_t thread_count() { return gridDim.x * blockDim.x; }
