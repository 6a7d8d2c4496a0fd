// The base field of BLS12-381 and its quadratic extension, in Montgomery form, laid out as in blst.
//
// A value may be anywhere below 2p, which spares products their last subtraction: with 2^384 > 9p, even a sum of two
// products reduces to less than 8p^2 / 2^384 + p < 2p. What leaves the device must be made `canonical`.
#pragma once
#include "field/inversion.cuh"
#include "field/shared_factor.cuh"

// Interleaves a Montgomery reduction with the rows of products that `add_rows` gives.
struct FpReduction {
    // With the reduction's own row: 4 * 2p + p < 2^384.
    static constexpr int SHORT_ROWS = 4;

    template <class Rows>
    static INLINE FpLimbs run(int rounds, Rows add_rows, RunningSum<12> sum = {}) {
#pragma unroll
        for (int i = 0; i < rounds; i++) {
            add_rows(sum, i);
            uint32_t q = sum.merged_limb(i) * FP_FACTOR;
            sum.add_row(i, fp_modulus(), q, 0, true);
        }
        return sum.above(rounds);
    }
};

// 91 products to prepare, and then 209 in place of 300 for each use.
using FpFactor = SharedFactor<FpReduction, 12, 5>;
static_assert(FpFactor::PARTS <= FpReduction::SHORT_ROWS, "the reduction has no long rows");

template <class Rows>
INLINE FpLimbs fp_reduced(Rows add_rows, RunningSum<12> sum = {}) {
    return FpReduction::run(12, add_rows, sum);
}

INLINE FpLimbs fp_reduced(const FpLimbs& a, const FpLimbs& b) {
    return fp_reduced([&](RunningSum<12>& sum, int i) { sum.add_row(i, a, b[i]); });
}

// a b + c d
INLINE FpLimbs fp_reduced(const FpLimbs& a, const FpLimbs& b, const FpLimbs& c, const FpLimbs& d) {
    return fp_reduced([&](RunningSum<12>& sum, int i) {
        sum.add_row(i, a, b[i]);
        sum.add_row(i, c, d[i]);
    });
}

// wide + a b. The upper half joins last, since the running sum must stay short.
INLINE FpLimbs fp_reduced(const Limbs<24>& wide, const FpLimbs& a, const FpLimbs& b) {
    FpLimbs result =
        fp_reduced([&](RunningSum<12>& sum, int i) { sum.add_row(i, a, b[i]); }, RunningSum<12>::of(wide.slice<12>(0)));
    add_to(result, wide.slice<12>(12));
    return result;
}

// Products are calls, which measured faster than the fivefold code of inlining them.
static __device__ __noinline__ FpLimbs fp_product(FpLimbs a, FpLimbs b) { return fp_reduced(a, b); }

static __device__ __noinline__ FpLimbs fp_sum_of_products(FpLimbs a, FpLimbs b, FpLimbs c, FpLimbs d) {
    return fp_reduced(a, b, c, d);
}

// Two results from one call. Two calls would move twice the registers.
struct FpPair {
    FpLimbs first, second;
};

static __device__ __noinline__ FpPair fp_two_products(FpLimbs factor, FpLimbs a, FpLimbs b) {
    const FpFactor shared(factor);
    return {shared.times(a), shared.times(b)};
}

// Row i of a square is a[i] times itself and twice the limbs above it: 78 products instead of 144.
INLINE void add_square_row(RunningSum<12>& sum, int i, const FpLimbs& a, FpLimbs twice) {
    twice[i] = a[i];
    if (i < 11) twice[i + 1] = a[i + 1] << 1;
    sum.add_row(i, twice, a[i], i);
}

static __device__ __noinline__ FpLimbs fp_square(FpLimbs a) {
    const FpLimbs twice = a.doubled();
    return fp_reduced([&](RunningSum<12>& sum, int i) { add_square_row(sum, i, a, twice); });
}

static __device__ __noinline__ FpLimbs fp_sum_of_squares(FpLimbs a, FpLimbs b) {
    const FpLimbs twice_a = a.doubled(), twice_b = b.doubled();
    return fp_reduced([&](RunningSum<12>& sum, int i) {
        add_square_row(sum, i, a, twice_a);
        add_square_row(sum, i, b, twice_b);
    });
}

struct alignas(16) Fp {
    FpLimbs limbs;

    static INLINE Fp one() {
        return {{{0x0002fffd, 0x76090000, 0xc40c0002, 0xebf4000b, 0x53c758ba, 0x5f489857, 0x70525745, 0x77ce5853,
                  0xa256ec6d, 0x5c071a97, 0xfa80e493, 0x15f65ec3}}};
    }

    INLINE Fp canonical() const { return {modular_difference(limbs, fp_modulus(), fp_modulus())}; }

    // The zero that was stored, as opposed to one that was computed.
    INLINE bool is_blank() const { return limbs == FpLimbs{}; }

    INLINE bool is_zero() const {
        if (limbs[0] != 0 && limbs[0] != fp_modulus()[0]) return false;
        return is_blank() || limbs == fp_modulus();
    }

    friend INLINE Fp operator+(Fp a, const Fp& b) {
        add_to(a.limbs, b.limbs);
        return a - Fp{fp_modulus().doubled()};
    }

    friend INLINE Fp operator-(const Fp& a, const Fp& b) {
        return {modular_difference(a.limbs, b.limbs, fp_modulus().doubled())};
    }

    INLINE Fp operator-() const { return Fp{} - *this; }

    friend INLINE Fp operator*(const Fp& a, const Fp& b) { return {fp_product(a.limbs, b.limbs)}; }

    // Multiplies both by this.
    INLINE void scale(Fp& a, Fp& b) const {
        const FpPair products = fp_two_products(limbs, a.limbs, b.limbs);
        a = {products.first}, b = {products.second};
    }

    INLINE Fp squared() const { return {fp_square(limbs)}; }

    // a b + c d, with one reduction.
    static INLINE Fp sum_of_products(const Fp& a, const Fp& b, const Fp& c, const Fp& d) {
        return {fp_sum_of_products(a.limbs, b.limbs, c.limbs, d.limbs)};
    }

    INLINE Fp inverse() const { return {fp_inverse(limbs)}; }

    // A value below 2p leaves the top bits of this limb free.
    INLINE uint32_t& top_limb() { return limbs[11]; }
};

// Gauss's three products, with two reductions: the halves share (a - ai) bi.
static __device__ __noinline__ FpPair fp2_product(FpLimbs a, FpLimbs ai, FpLimbs b, FpLimbs bi) {
    const Limbs<24> shared = wide_product((Fp{a} - Fp{ai}).limbs, bi);
    const FpLimbs sum = (Fp{b} + Fp{bi}).limbs, difference = (Fp{b} - Fp{bi}).limbs;
    return {fp_reduced(shared, a, difference), fp_reduced(shared, ai, sum)};
}

// real + imaginary * i, where i^2 = -1.
struct Fp2 {
    Fp real, imaginary;

    static INLINE Fp2 of(const FpPair& limbs) { return {{limbs.first}, {limbs.second}}; }
    static INLINE Fp2 one() { return {Fp::one(), {}}; }
    INLINE Fp2 canonical() const { return {real.canonical(), imaginary.canonical()}; }
    INLINE bool is_blank() const { return real.is_blank() && imaginary.is_blank(); }
    INLINE bool is_zero() const { return real.is_zero() && imaginary.is_zero(); }
    friend INLINE Fp2 operator+(const Fp2& a, const Fp2& b) { return {a.real + b.real, a.imaginary + b.imaginary}; }
    friend INLINE Fp2 operator-(const Fp2& a, const Fp2& b) { return {a.real - b.real, a.imaginary - b.imaginary}; }
    INLINE Fp2 operator-() const { return {-real, -imaginary}; }

    friend INLINE Fp2 operator*(const Fp2& a, const Fp2& b) {
        return of(fp2_product(a.real.limbs, a.imaginary.limbs, b.real.limbs, b.imaginary.limbs));
    }

    INLINE void scale(Fp2& a, Fp2& b) const { a = a * *this, b = b * *this; }

    // (a + ai) (a - ai) and 2 a ai. One factor of a product may be up to 4p.
    INLINE Fp2 squared() const {
        FpLimbs sum = real.limbs;
        add_to(sum, imaginary.limbs);
        const Fp first = Fp{sum} * (real - imaginary);
        return {first, Fp{real.limbs.doubled()} * imaginary};
    }

    static INLINE Fp2 sum_of_products(const Fp2& a, const Fp2& b, const Fp2& c, const Fp2& d) { return a * b + c * d; }

    INLINE uint32_t& top_limb() { return real.top_limb(); }

    INLINE Fp norm() const { return {fp_sum_of_squares(real.limbs, imaginary.limbs)}; }

    // 1 / this, given 1 / norm.
    INLINE Fp2 inverse(const Fp& over_norm) const {
        Fp2 scaled = *this;
        over_norm.scale(scaled.real, scaled.imaginary);
        return {scaled.real, -scaled.imaginary};
    }

    INLINE Fp2 inverse() const { return inverse(norm().inverse()); }
};
