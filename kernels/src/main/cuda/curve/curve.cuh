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

// Stands for (x / z^2, y / z^3). All zeros are the identity. It doubles more cheaply than XYZZ, and adds more dearly.
template <class F>
struct Jacobian {
    F x, y, z;

    // 2 products and 3 squares, and two products that share a reduction.
    INLINE void double_in_place() {
        const F yy = y.squared(), yy2 = yy + yy, yy4 = yy2 + yy2;
        z = (y + y) * z;
        const F s = x * yy4, xx = x.squared(), m = xx + xx + xx;
        x = m.squared() - s - s;
        y = F::sum_of_products(m, s - x, -yy2, yy4);
    }

    // madd-2004-hmv. The point is not the identity.
    INLINE void add(const Affine<F>& point) {
        if (z.is_blank()) {
            *this = {point.x, point.y, F::one()};
            return;
        }
        const F zz = z.squared(), h = point.x * zz - x, r = point.y * (z * zz) - y;
        if (h.is_zero()) {
            r.is_zero() ? double_in_place() : void(*this = {});
            return;
        }
        z = z * h;
        const F hh = h.squared(), hhh = h * hh, v = x * hh;
        x = r.squared() - hhh - v - v;
        y = F::sum_of_products(r, v - x, -y, hhh);
    }

    INLINE Affine<F> affine() const {
        if (z.is_blank()) return {};
        const F over_z = z.inverse(), over_zz = over_z.squared();
        return {(x * over_zz).canonical(), (y * (over_z * over_zz)).canonical()};
    }
};

// Stands for (x / zz, y / zzz), with zz^3 = zzz^2. All zeros are the identity.
template <class F>
struct Xyzz {
    F x, y, zz, zzz;

    INLINE bool is_identity() const { return zz.is_blank(); }

    // madd-2008-s: 8 products and 2 squares. Two products share a factor, and two a reduction.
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
        F pp = p.squared(), ppp = p, q = x;
        zz = zz * pp;
        pp.scale(ppp, q);
        zzz = zzz * ppp;
        x = r.squared() - ppp - q - q;
        y = F::sum_of_products(r, q - x, -y, ppp);
    }
};

template <class F>
INLINE Xyzz<F> as_xyzz(const Affine<F>& point) {
    return point.is_identity() ? Xyzz<F>{} : Xyzz<F>{point.x, point.y, F::one(), F::one()};
}

// Makes every `step`-th of `count` points affine, with one inversion (Montgomery's trick). The output holds the prefix
// products meanwhile.
template <class F>
__device__ __noinline__ void normalize(Affine<F>* affine, const Xyzz<F>* points, uint32_t count, uint32_t step = 1) {
    F product = F::one();
    uint32_t i = 0;
    for (; i < count; i += step) {
        affine[i].x = product;
        if (!points[i].is_identity()) product = product * points[i].zzz;
    }
    F inverse = product.inverse();
    while (i != 0) {
        i -= step;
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

// For code off the hot path, where one copy of the addition is enough.
template <class F>
__device__ __noinline__ void add_by_call(Xyzz<F>& sum, const Xyzz<F>& point) {
    Xyzz<F> result = sum;
    result.add(load(&point));
    sum = result;
}

// The sum of the points at(first), at(first + step) and so on, below `end`. If an affine one is equal or opposite to
// the sum so far, it begins again with the whole formulas.
template <class F, class At>
INLINE Xyzz<F> sum_of(uint32_t first, uint32_t end, uint32_t step, At at) {
    Xyzz<F> sum = {};
    uint32_t i = first;
    if constexpr (sizeof(*at(0)) == sizeof(Affine<F>)) {
#pragma unroll 1
        while (i < end && sum.add_if_distinct(at(i), false)) i += step;
    }
    if (i < end) {
        sum = {};
#pragma unroll 1
        for (i = first; i < end; i += step) sum.add(load(at(i)));
    }
    // A copy, so that the loops keep theirs in registers even if the caller takes this one's address.
    return Xyzz<F>(sum);
}

// The threads in a block of every kernel that adds points, and how many blocks must fit a multiprocessor's registers.
constexpr int POINT_THREADS = 128;
constexpr int G1_BLOCKS_PER_SM = 3;
constexpr int G2_BLOCKS_PER_SM = 2;
constexpr int G1_FILL_BLOCKS_PER_SM = 4;
constexpr int WEIGH_BLOCKS_PER_SM = 2;

// Leaves each team's sum in its first member. Thread t is in team t % teams, and `teams` is a power of two.
template <class F>
INLINE void sum_over_block(Xyzz<F>& sum, uint32_t teams = 1) {
    __shared__ Xyzz<F> upper[POINT_THREADS / 2];
    const uint32_t rank = threadIdx.x;
#pragma unroll 1
    for (uint32_t half = POINT_THREADS / 2; half >= teams; half /= 2) {
        if (rank >= half && rank < 2 * half) upper[rank - half] = sum;
        __syncthreads();
        if (rank < half) add_by_call(sum, upper[rank]);
        __syncthreads();
    }
}
