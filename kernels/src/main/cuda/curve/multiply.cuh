// A point of G1 times a scalar.
//
// The map (x, y) to (beta x, y) multiplies by a cube root of one, lambda = z^2 - 1, where z is the curve's parameter.
// So a scalar is taken as a + b lambda with a and b of half its length, and written in base 8 with digits of that kind.
// The six units, +-1, +-lambda and +-lambda^2, cost nothing, so 11 multiples of the point serve all 64 digits.
#pragma once
#include "curve/curve.cuh"
#include "field/scalar_field.cuh"

constexpr uint64_t CURVE_Z = 0xd201000000010000;
constexpr int MULTIPLES = 11, OCTAL_DIGITS = 43;

INLINE Fp beta() {
    return {{{0x8671f071, 0xcd03c9e4, 0x1fcda5d2, 0x5dab2246, 0xd3851b95, 0x587042af, 0x01bacb9e, 0x8eb60ebe,
              0x83d050d2, 0x03f97d6e, 0x54638741, 0x18f02065}}};
}

// a + b lambda, which is the table's entry `multiple` times (-lambda)^turns. For zero, `multiple` is -1.
struct Digit {
    int8_t a, b, multiple, turns;
};

struct DigitTable {
    Digit by_residue[8][8];

    // Each multiple is the one before it plus (-lambda)^turns.
    int8_t turns_to[MULTIPLES];
};

constexpr Digit turned(Digit digit) {
    return {digit.b, int8_t(digit.b - digit.a), digit.multiple, int8_t(digit.turns + 1)};
}

constexpr DigitTable make_digit_table() {
    DigitTable table = {{}, {0, 0, 4, 0, 1, 0, 4, 5, 3, 4, 2}};
    Digit multiple = {};
    for (int8_t i = 0; i < MULTIPLES; i++) {
        Digit unit = {1, 0, 0, 0};
        while (unit.turns < table.turns_to[i]) unit = turned(unit);
        multiple = {int8_t(multiple.a + unit.a), int8_t(multiple.b + unit.b), i, 0};
        for (Digit digit = multiple; digit.turns < 6; digit = turned(digit))
            table.by_residue[digit.a & 7][digit.b & 7] = digit;
    }
    table.by_residue[0][0].multiple = -1;
    return table;
}

__device__ constexpr DigitTable DIGITS = make_digit_table();

// An affine point, with what its products with the units need: beta^2 x = -x - beta x.
struct Turnable {
    Fp x, beta_x, y;

    static INLINE Turnable of(const Affine<Fp>& point) { return {point.x, point.x * beta(), point.y}; }

    INLINE Affine<Fp> turned(int turns) const {
        return {turns % 3 == 0 ? x : turns % 3 == 1 ? beta_x : -(x + beta_x), turns % 2 == 0 ? y : -y};
    }
};

// Lowest first. No digit is longer than 4.4, so what is left after the last is below 2^127.5 / 8^43 + 4.4 / 7 < 1.
INLINE void write_digits(Digit (&digits)[OCTAL_DIGITS], Limbs<8> scalar) {
    using Wide = unsigned __int128;
    const Wide lambda = Wide{CURVE_Z} * CURVE_Z - 1;
    Wide remainder = 0, quotient = 0;
#pragma unroll 1
    for (int bit = 0; bit < 256; bit++, scalar = scalar.doubled()) {
        const bool overflows = remainder >> 127;
        remainder = remainder << 1 | scalar[7] >> 31;
        const bool fits = overflows || remainder >= lambda;
        if (fits) remainder -= lambda;
        quotient = quotient << 1 | fits;
    }
    __int128 a = remainder >> 3, b = quotient >> 3;
    int low_a = remainder & 7, low_b = quotient & 7;
#pragma unroll 1
    for (Digit& digit : digits) {
        digit = DIGITS.by_residue[low_a][low_b];
        a += (low_a - digit.a) / 8, b += (low_b - digit.b) / 8;
        low_a = a & 7, low_b = b & 7, a >>= 3, b >>= 3;
    }
}

// The point has the order r, so that none of its multiples here is the identity.
static __device__ __noinline__ void write_multiples(Turnable (&table)[MULTIPLES], const Affine<Fp>& point) {
    table[0] = Turnable::of(point);
    Xyzz<Fp> sum = as_xyzz(point), sums[MULTIPLES - 1];
#pragma unroll 1
    for (int i = 1; i < MULTIPLES; i++) {
        sum.add(table[0].turned(DIGITS.turns_to[i]));
        sums[i - 1] = sum;
    }
    Affine<Fp> affine[MULTIPLES - 1];
    normalize(affine, sums, MULTIPLES - 1);
#pragma unroll 1
    for (int i = 1; i < MULTIPLES; i++) table[i] = Turnable::of(affine[i - 1]);
}

// 126 doublings and 43 additions.
INLINE void multiply(Affine<Fp>& point, const Fr& scalar) {
    if (point.is_identity() || scalar.limbs == Fr::one().limbs) return;
    Digit digits[OCTAL_DIGITS];
    Turnable table[MULTIPLES];
    write_digits(digits, scalar.plain());
    write_multiples(table, point);
    Jacobian<Fp> sum = {};
#pragma unroll 1
    for (int place = OCTAL_DIGITS - 1;; place--) {
        const Digit digit = digits[place];
        if (digit.multiple >= 0) sum.add(table[digit.multiple].turned(digit.turns));
        if (place == 0) break;
#pragma unroll 1
        for (int bit = 0; bit < 3; bit++) sum.double_in_place();
    }
    point = sum.affine();
}

// By z^3, which is a fourth root of one. That takes a third of the work, since z is short and sparse, and z^2 =
// -lambda^2.
INLINE void multiply_by_z_cubed(Affine<Fp>& point, bool negated) {
    if (point.is_identity()) return;
    const Affine<Fp> base = Turnable::of(point).turned(negated ? 2 : 5);
    Jacobian<Fp> sum = {};
#pragma unroll 1
    for (int bit = 63;; bit--) {
        if (CURVE_Z >> bit & 1) sum.add(base);
        if (bit == 0) break;
        sum.double_in_place();
    }
    point = sum.affine();
}
