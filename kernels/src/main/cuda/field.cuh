// The fields of BLS12-381 in Montgomery form, laid out as in blst. Every value is fully reduced.
#pragma once
#include "limbs.cuh"

struct ScalarModulus {
    static constexpr int N = 8;

    static INLINE Limbs<N> value() {
        return {{0x00000001, 0xffffffff, 0xfffe5bfe, 0x53bda402, 0x09a1d805, 0x3339d808, 0x299d7d48, 0x73eda753}};
    }
    static INLINE Limbs<N> one() {
        return {{0xfffffffe, 0x00000001, 0x00034802, 0x5884b7fa, 0xecbc4ff5, 0x998c4fef, 0xacc5056f, 0x1824b159}};
    }
    static INLINE Limbs<2 * N> product(const Limbs<N>& a, const Limbs<N>& b) { return schoolbook_product(a, b); }

    // wide / 2^256 mod r, for wide < r 2^256. As r = 1 mod 2^32, subtracting q r clears a limb that holds q. That is
    // done as + q (2^256 - r) - q 2^256, where the low limbs of 2^256 - r are 2^32 - 1 and 0 and need no products.
    static INLINE Limbs<N> montgomery_reduced(const Limbs<2 * N>& wide) {
        const Limbs<N> complement = {
            {0xffffffff, 0, 0x0001a401, 0xac425bfd, 0xf65e27fa, 0xccc627f7, 0xd66282b7, 0x8c1258ac}};
        ProductColumns<N> sum(wide);
        Limbs<N> q;
#pragma unroll
        for (int i = 0; i < N; i++) {
            Limbs<2 * N + 1>& next = sum.starting_at(i + 1);
            q[i] = sum.merged_limb(i);
            next[i + 1] = add_step(next[i + 1], q[i], false);
            next[i + 2] = add_step(next[i + 2], 0, false);
            sum.add_row(complement, q[i], i, 3, true);
            sum.add_row(complement, q[i], i, 2);
        }
        Limbs<N> result = sum.upper_half_plus(wide);
        subtract_from(result, q);
        add_to(result, choose(result[N - 1] >> 31, value(), Limbs<N>{}));
        return result;
    }
};

struct BaseModulus {
    static constexpr int N = 12;
    static constexpr uint32_t FACTOR = 0xfffcfffd;  // -1/p mod 2^32

    static INLINE Limbs<N> value() {
        return {{0xffffaaab, 0xb9feffff, 0xb153ffff, 0x1eabfffe, 0xf6b0f624, 0x6730d2a0, 0xf38512bf, 0x64774b84,
                 0x434bacd7, 0x4b1ba7b6, 0x397fe69a, 0x1a0111ea}};
    }
    static INLINE Limbs<N> one() {
        return {{0x0002fffd, 0x76090000, 0xc40c0002, 0xebf4000b, 0x53c758ba, 0x5f489857, 0x70525745, 0x77ce5853,
                 0xa256ec6d, 0x5c071a97, 0xfa80e493, 0x15f65ec3}};
    }
    static INLINE Limbs<2 * N> product(const Limbs<N>& a, const Limbs<N>& b) {
#ifdef NO_KARATSUBA
        return schoolbook_product(a, b);
#else
        return karatsuba_product(a, b);
#endif
    }

    // wide / 2^384 mod p, for wide < p 2^384.
    static INLINE Limbs<N> montgomery_reduced(const Limbs<2 * N>& wide) {
        ProductColumns<N> sum(wide);
#pragma unroll
        for (int i = 0; i < N; i++) {
            uint32_t q = sum.merged_limb(i) * FACTOR;
            sum.add_row(value(), q, i, 1, true);
#ifdef SERIAL
            sum.add_row(value(), q, i, 0, true);
#else
            sum.add_row(value(), q, i, 0);
#endif
        }
        return reduced_once(sum.upper_half_plus(wide), value());
    }
};

// With `Inlined` false, products are calls: a little slower, but a fifth of the code.
template <class Modulus, bool Inlined>
struct alignas(16) Field {
    static constexpr int N = Modulus::N;
    using Compact = Field<Modulus, false>;

    Limbs<N> limbs;

    static INLINE Field one() { return {Modulus::one()}; }

    INLINE bool is_zero() const {
        uint32_t any = 0;
#pragma unroll
        for (int i = 0; i < N; i++) any |= limbs[i];
        return any == 0;
    }

    friend INLINE Field operator+(Field a, const Field& b) {
        add_to(a.limbs, b.limbs);
        return {reduced_once(a.limbs, Modulus::value())};
    }

    friend INLINE Field operator-(Field a, const Field& b) {
        subtract_from(a.limbs, b.limbs);
        add_to(a.limbs, choose(borrowed(), Modulus::value(), Limbs<N>{}));
        return a;
    }

    INLINE Field operator-() const { return Field{} - *this; }

    friend INLINE Field operator*(const Field& a, const Field& b) {
        if constexpr (Inlined) {
            return reduced(Modulus::product(a.limbs, b.limbs));
        } else {
            return called_product(a, b);
        }
    }

    INLINE Field squared() const {
        if constexpr (Inlined) {
            return reduced(square_product(limbs));
        } else {
            return called_square(*this);
        }
    }

    // a b + c d with one reduction. The sum is below 2 m^2 < m 2^(32 N), as the reduction needs.
    static INLINE Field sum_of_products(const Field& a, const Field& b, const Field& c, const Field& d) {
        if constexpr (Inlined) {
            Limbs<2 * N> sum = Modulus::product(a.limbs, b.limbs);
            add_to(sum, Modulus::product(c.limbs, d.limbs));
            return reduced(sum);
        } else {
            return a * b + c * d;
        }
    }

    // The number that this stands for.
    INLINE Limbs<N> plain() const {
        Limbs<2 * N> wide = {};
#pragma unroll
        for (int i = 0; i < N; i++) wide[i] = limbs[i];
        return reduced(wide).limbs;
    }

    // By Fermat: this^(m - 2).
    __device__ Field inverse() const {
        Limbs<N> exponent = Modulus::value();
        subtract_from(exponent, Limbs<N>{{2}});
        Field power = one();
        for (int bit = 32 * N - 1; bit >= 0; bit--) {
            power = power.squared();
            if (exponent[bit / 32] >> bit % 32 & 1) power = power * *this;
        }
        return power;
    }

  private:
    static INLINE Field reduced(const Limbs<2 * N>& wide) { return {Modulus::montgomery_reduced(wide)}; }

    static __device__ __noinline__ Field called_product(Field a, Field b) {
        return reduced(Modulus::product(a.limbs, b.limbs));
    }

    static __device__ __noinline__ Field called_square(Field a) { return reduced(square_product(a.limbs)); }
};

using Fr = Field<ScalarModulus, true>;
using Fp = Field<BaseModulus, false>;
#ifdef NO_INLINE
using InlinedFp = Field<BaseModulus, false>;
#else
using InlinedFp = Field<BaseModulus, true>;
#endif

// real + imaginary * i, where i^2 = -1.
struct Fp2 {
    using Compact = Fp2;

    Fp real, imaginary;

    static INLINE Fp2 one() { return {Fp::one(), {}}; }
    INLINE bool is_zero() const { return real.is_zero() && imaginary.is_zero(); }
    friend INLINE Fp2 operator+(const Fp2& a, const Fp2& b) { return {a.real + b.real, a.imaginary + b.imaginary}; }
    friend INLINE Fp2 operator-(const Fp2& a, const Fp2& b) { return {a.real - b.real, a.imaginary - b.imaginary}; }
    INLINE Fp2 operator-() const { return {-real, -imaginary}; }

    friend INLINE Fp2 operator*(const Fp2& a, const Fp2& b) {
        Fp cross = (a.real + a.imaginary) * (b.real + b.imaginary);
        Fp reals = a.real * b.real, imaginaries = a.imaginary * b.imaginary;
        return {reals - imaginaries, cross - reals - imaginaries};
    }

    INLINE Fp2 squared() const { return {(real + imaginary) * (real - imaginary), (real + real) * imaginary}; }

    static INLINE Fp2 sum_of_products(const Fp2& a, const Fp2& b, const Fp2& c, const Fp2& d) { return a * b + c * d; }

    INLINE Fp2 inverse() const {
        Fp scale = (real.squared() + imaginary.squared()).inverse();
        return {real * scale, -(imaginary * scale)};
    }
};
