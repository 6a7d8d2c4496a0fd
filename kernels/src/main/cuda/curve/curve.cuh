// Points of y^2 = x^3 + b. The formulas are the Explicit-Formulas Database's, for XYZZ coordinates with a = 0.
#pragma once
#include "field/base_field.cuh"
#include "threads.cuh"

// (0, 0) is the identity.
template <class F>
struct Affine {
    F x, y;

    INLINE bool is_identity() const { return y.is_blank(); }
};

template <class F>
struct Jacobian {
    F x, y, z;
};

// Stands for (x / zz, y / zzz), with zz^3 = zzz^2. All zeros are the identity.
template <class F>
struct Xyzz {
    F x, y, zz, zzz;

    INLINE bool is_identity() const { return zz.is_blank(); }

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

    // The same for the hottest loop, where registers are short: it loads a coordinate only when that is needed, and has
    // no code for a point that is equal or opposite to this one. For such a point it returns false.
    INLINE bool add_if_distinct(const Affine<F>* point, bool negated) {
        F point_y = load(&point->y);
        if (point_y.is_blank()) return true;
        if (negated) point_y = -point_y;
        if (is_identity()) {
            *this = {load(&point->x), point_y, F::one(), F::one()};
            return true;
        }
        F r = point_y * zzz - y, p = load(&point->x) * zz - x;
        if (p.is_zero()) return false;
        finish_distinct(p, r);
        return true;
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

    // dbl-2008-s-1
    INLINE void double_in_place() {
        F u = y + y, v = u.squared(), w = u * v, s = x * v;
        F xx = x.squared(), m = xx + xx + xx;
        x = m.squared() - s - s;
        *this = {x, m * (s - x) - w * y, v * zz, w * zzz};
    }

    // With z = zz.
    INLINE Jacobian<F> jacobian() const { return {(x * zz).canonical(), (y * zzz).canonical(), zz.canonical()}; }

  private:
    // p and r are the differences in x and y between the other point and this one, over this one's denominators.
    INLINE void finish_addition(const F& p, const F& r) {
        if (!p.is_zero()) {
            finish_distinct(p, r);
        } else if (r.is_zero()) {
            double_in_place();
        } else {
            *this = {};
        }
    }

    INLINE void finish_distinct(const F& p, const F& r) {
        F pp = p.squared(), ppp = p * pp;
        zz = zz * pp;
        zzz = zzz * ppp;
        F q = x * pp;
        x = r.squared() - ppp - q - q;
        y = F::sum_of_products(r, q - x, -y, ppp);
    }
};

// For code off the hot path, where one copy of the addition is enough.
template <class F>
__device__ __noinline__ void add_by_call(Xyzz<F>& sum, const Xyzz<F>& point) {
    Xyzz<F> result = sum;
    result.add(load(&point));
    sum = result;
}

// The threads in a block of every kernel that adds points, and how many blocks must fit a multiprocessor's registers.
constexpr int POINT_THREADS = 128;
constexpr int G1_BLOCKS_PER_SM = 3;
constexpr int G2_BLOCKS_PER_SM = 2;
constexpr int G1_FILL_BLOCKS_PER_SM = 4;
constexpr int WEIGH_BLOCKS_PER_SM = 2;

// Leaves the sum of the points of `Size` threads, a warp or the block, in the first of them.
template <uint32_t Size, class F>
INLINE void sum_over(Xyzz<F>& sum) {
    __shared__ Xyzz<F> halves[POINT_THREADS / Size][Size / 2];
    Xyzz<F>* upper = halves[threadIdx.x / Size];
    const uint32_t rank = threadIdx.x % Size;
    auto barrier = [] { Size == WARP ? __syncwarp() : __syncthreads(); };
#pragma unroll 1
    for (uint32_t half = Size / 2; half > 0; half /= 2) {
        if (rank >= half && rank < 2 * half) upper[rank - half] = sum;
        barrier();
        if (rank < half) add_by_call(sum, upper[rank]);
        barrier();
    }
}
