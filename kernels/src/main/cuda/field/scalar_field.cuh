// The scalar field of BLS12-381 in Montgomery form, laid out as in blst. Every value is below r.
#pragma once
#include "field/shared_factor.cuh"

INLINE Limbs<8> fr_modulus() {
    return {{0x00000001, 0xffffffff, 0xfffe5bfe, 0x53bda402, 0x09a1d805, 0x3339d808, 0x299d7d48, 0x73eda753}};
}

// As r = 1 mod 2^32, subtracting q r clears a limb that holds q. That is done as + q (2^256 - r) - q 2^256, where the
// two low limbs of 2^256 - r are 2^32 - 1 and 0 and need no products: 6 products a round instead of 9.
struct FrReduction {
    // 2r < 2^256, but r + r + (2^256 - r) is not.
    static constexpr int SHORT_ROWS = 2;

    // `add_rows` returns how many rows it has added.
    template <class Rows>
    static INLINE Limbs<8> run(int rounds, Rows add_rows, RunningSum<8> sum = {}) {
        const Limbs<8> complement = {
            {0xffffffff, 0, 0x0001a401, 0xac425bfd, 0xf65e27fa, 0xccc627f7, 0xd66282b7, 0x8c1258ac}};
        Limbs<8> q = {};
#pragma unroll
        for (int i = 0; i < rounds; i++) {
            const int rows = add_rows(sum, i);
            q[i] = sum.merged_limb(i);
            Limbs<16>& next = sum.starting_at(i + 1);
            next[i + 1] = add_step(next[i + 1], q[i], false);
            next[i + 2] = add_step(next[i + 2], 0, false);
            if (rows < SHORT_ROWS) {
                sum.add_row(i, complement, q[i], 2, true);
            } else {
                sum.add_long_row(i, complement, q[i], 2, true);
            }
        }
        Limbs<8> result = sum.above(rounds);
#pragma unroll
        for (int i = 0; i < rounds; i++) result[8 - rounds + i] = sub_step(result[8 - rounds + i], q[i], i == 0);
        return made_positive(result, fr_modulus());
    }
};

// 30 products to prepare, and then 82 in place of 112 for each use.
using FrFactor = SharedFactor<FrReduction, 8, 3>;

struct alignas(16) Fr {
    static constexpr int N = 8;

    Limbs<N> limbs;

    static INLINE Limbs<N> modulus() { return fr_modulus(); }

    static INLINE Fr one() {
        return {{{0xfffffffe, 0x00000001, 0x00034802, 0x5884b7fa, 0xecbc4ff5, 0x998c4fef, 0xacc5056f, 0x1824b159}}};
    }

    friend INLINE Fr operator+(Fr a, const Fr& b) {
        add_to(a.limbs, b.limbs);
        return {modular_difference(a.limbs, modulus(), modulus())};
    }

    friend INLINE Fr operator-(const Fr& a, const Fr& b) { return {modular_difference(a.limbs, b.limbs, modulus())}; }

    friend INLINE Fr operator*(const Fr& a, const Fr& b) {
        return {FrReduction::run(N, [&](RunningSum<N>& sum, int i) {
            sum.add_row(i, a.limbs, b.limbs[i]);
            return 1;
        })};
    }

    friend INLINE Fr operator*(const Fr& a, const FrFactor& b) { return {b.times(a.limbs)}; }

    // This times factor / 2^32, for a factor below 2^28, by one step of a reduction.
    INLINE Fr times_small(uint32_t factor) const {
        const uint32_t q = -(limbs[0] * factor);
        Limbs<N> result;
        uint64_t product = 0, sum = 0;
#pragma unroll
        for (int i = 0; i < N; i++, product >>= 32, sum >>= 32) {
            product += uint64_t{limbs[i]} * factor;
            sum += uint64_t{modulus()[i]} * q + uint32_t(product);
            if (i > 0) result[i - 1] = uint32_t(sum);
        }
        result[N - 1] = uint32_t(product + sum);
        return {modular_difference(result, modulus(), modulus())};
    }

    // The number that this stands for.
    INLINE Limbs<N> plain() const { return (*this * Fr{{{1}}}).limbs; }
};

// A sum of products that share one reduction. It stands for high + low / 2^256.
class ProductSum {
  public:
    INLINE void add(const Fr& term) { high = high + term; }

    // The product's upper half is below r / 2, which leaves room for the carry.
    INLINE void add(const Fr& a, const Fr& b) {
        Limbs<16> product = wide_product(a.limbs, b.limbs);
#pragma unroll
        for (int i = 0; i < 16; i++) product[i] = add_step(product[i], i < 8 ? low[i] : 0, i == 0);
        low = product.slice<8>(0);
        add({product.slice<8>(8)});
    }

    INLINE Fr value() const {
        if (low == Limbs<8>{}) return high;
        return high + Fr{FrReduction::run(8, [](RunningSum<8>&, int) { return 0; }, RunningSum<8>::of(low))};
    }

  private:
    Fr high = {};
    Limbs<8> low = {};
};
