// Inversion modulo p by the divsteps of Bernstein and Yang ("Fast constant-time gcd computation and modular
// inversion"), with delta starting at 1/2. It takes about 3,500 products of limbs, where Fermat's power takes over
// 100,000.
#pragma once
#include "field/limbs.cuh"

using FpLimbs = Limbs<12>;

constexpr uint32_t FP_FACTOR = 0xfffcfffd;  // -1/p mod 2^32

INLINE FpLimbs fp_modulus() {
    return {{0xffffaaab, 0xb9feffff, 0xb153ffff, 0x1eabfffe, 0xf6b0f624, 0x6730d2a0, 0xf38512bf, 0x64774b84, 0x434bacd7,
             0x4b1ba7b6, 0x397fe69a, 0x1a0111ea}};
}

constexpr int GCD_BITS = 30, GCD_LIMBS = 13;
constexpr uint32_t GCD_MASK = (1u << GCD_BITS) - 1;

// sum += a b. Left alone, the compiler sees that a limb has no sign, and takes three instructions for mixed signs.
INLINE void add_product(int64_t& sum, int32_t a, int32_t b) {
#ifdef __CUDACC__
    asm("mad.wide.s32 %0, %1, %2, %0;" : "+l"(sum) : "r"(a), "r"(b));
#else
    sum += int64_t{a} * b;
#endif
}

// A number in limbs of 30 bits. The last has the sign, and all higher bits.
struct Signed {
    int32_t limb[GCD_LIMBS];

    static INLINE Signed of(const FpLimbs& number) {
        Signed result;
#pragma unroll
        for (int i = 0; i < GCD_LIMBS; i++) {
            const int word = GCD_BITS * i / 32;
            const uint64_t pair = number[word] | (word < 11 ? uint64_t{number[word + 1]} << 32 : 0);
            result.limb[i] = int32_t(pair >> GCD_BITS * i % 32 & GCD_MASK);
        }
        return result;
    }

    INLINE bool is_zero() const {
        int32_t bits = 0;
#pragma unroll
        for (int32_t part : limb) bits |= part;
        return bits == 0;
    }

    // This times `sign`, modulo p, as a number between 0 and 2p. Its size must be below 60p.
    INLINE FpLimbs reduced(int32_t sign) const {
        const Signed p = of(fp_modulus());
        const int32_t top = p.limb[GCD_LIMBS - 1],
                      excess = (sign * limb[GCD_LIMBS - 1] + 64 * top - top / 2) / top - 64;
        FpLimbs result = {};
        int64_t sum = 0;
#pragma unroll
        for (int i = 0; i < GCD_LIMBS; i++, sum >>= GCD_BITS) {
            sum += int64_t{sign} * limb[i] - int64_t{excess} * p.limb[i];
            const int word = GCD_BITS * i / 32;
            const uint64_t pair = uint64_t(sum & GCD_MASK) << GCD_BITS * i % 32;
            result[word] |= uint32_t(pair);
            if (word < 11) result[word + 1] |= uint32_t(pair >> 32);
        }
        return result;
    }
};

// What 30 divsteps do: they turn (f, g) into (u f + v g, q f + r g) / 2^30.
struct Divsteps {
    int32_t u = 1, v = 0, q = 0, r = 1;

    // Only the low bits of f and g decide. `eta` is -(delta + 1/2).
    INLINE Divsteps(int32_t& eta, uint32_t f, uint32_t g) {
#pragma unroll 10
        for (int step = 0; step < GCD_BITS; step++) {
            // An odd g gains f, or, if delta is positive, loses f and takes its place. Masks keep a warp together.
            const int32_t odd = -int32_t(g & 1), swap = odd & eta >> 31;
            auto combine = [&](auto& first, auto& second) {
                const auto before = second;
                second += ((first & odd) ^ swap) - swap;
                first = (first & ~swap) | (before & swap);
            };
            combine(f, g), combine(u, q), combine(v, r);
            g >>= 1, u += u, v += v, eta = (eta ^ swap) - 1;
        }
    }

    // Modulo p, a multiple of p makes the division exact. That adds at most p / 2 to the size.
    template <bool ModuloP>
    INLINE void apply(Signed& x, Signed& y) const {
        const Signed p = Signed::of(fp_modulus());
        int64_t first = 0, second = 0;
        int32_t first_multiple = 0, second_multiple = 0;
#pragma unroll
        for (int i = 0; i < GCD_LIMBS; i++, first >>= GCD_BITS, second >>= GCD_BITS) {
            add_product(first, u, x.limb[i]), add_product(first, v, y.limb[i]);
            add_product(second, q, x.limb[i]), add_product(second, r, y.limb[i]);
            if (ModuloP) {
                if (i == 0) first_multiple = clearing(first), second_multiple = clearing(second);
                add_product(first, first_multiple, p.limb[i]), add_product(second, second_multiple, p.limb[i]);
            }
            if (i > 0) x.limb[i - 1] = int32_t(first & GCD_MASK), y.limb[i - 1] = int32_t(second & GCD_MASK);
        }
        x.limb[GCD_LIMBS - 1] = int32_t(first), y.limb[GCD_LIMBS - 1] = int32_t(second);
    }

  private:
    // The multiple of p, of least size, that clears the low limb of a sum.
    static INLINE int32_t clearing(int64_t sum) { return int32_t(uint32_t(sum) * FP_FACTOR << 2) >> 2; }
};

// 2^768 / x, which is the inverse in Montgomery form. Throughout, d x = 2^768 f and e x = 2^768 g modulo p. In at most
// 30 rounds g becomes 0, and f becomes 1 or -1.
static __device__ __noinline__ FpLimbs fp_inverse(FpLimbs x) {
    Signed f = Signed::of(fp_modulus()), g = Signed::of(x), d = {};
    Signed e = Signed::of({{0x1c341746, 0xf4df1f34, 0x09d104f1, 0x0a76e6a6, 0x4c95b6d5, 0x8de5476c, 0x939d83c0,
                            0x67eb88a9, 0xb519952d, 0x9a793e85, 0x92cae3aa, 0x11988fe5}});
    for (int32_t eta = -1; !g.is_zero();) {
        const Divsteps steps(eta, f.limb[0], g.limb[0]);
        steps.apply<false>(f, g);
        steps.apply<true>(d, e);
    }
    return d.reduced(f.limb[GCD_LIMBS - 1] < 0 ? -1 : 1);
}
