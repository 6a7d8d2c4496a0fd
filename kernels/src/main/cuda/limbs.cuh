// Unsigned numbers of N 32-bit limbs, least significant first.
#pragma once
#include "carry.cuh"

template <int N>
struct Limbs {
    uint32_t limb[N];

    INLINE uint32_t& operator[](int i) { return limb[i]; }
    INLINE uint32_t operator[](int i) const { return limb[i]; }

    template <int Count>
    INLINE Limbs<Count> slice(int first) const {
        Limbs<Count> part;
#pragma unroll
        for (int i = 0; i < Count; i++) part[i] = limb[first + i];
        return part;
    }
};

// a += b * 2^(32 * offset), leaving the carry in the flag.
template <int N, int M>
INLINE void add_to(Limbs<N>& a, const Limbs<M>& b, int offset = 0) {
#pragma unroll
    for (int i = offset; i < N; i++) a[i] = add_step(a[i], i - offset < M ? b[i - offset] : 0, i == offset);
}

// a -= b, leaving the borrow in the flag.
template <int N>
INLINE void subtract_from(Limbs<N>& a, const Limbs<N>& b) {
#pragma unroll
    for (int i = 0; i < N; i++) a[i] = sub_step(a[i], b[i], i == 0);
}

INLINE bool carried() { return add_step(0, 0, false) != 0; }
INLINE bool borrowed() { return sub_step(0, 0, false) != 0; }

template <int N>
INLINE Limbs<N> choose(bool condition, const Limbs<N>& yes, const Limbs<N>& no) {
    Limbs<N> chosen;
#pragma unroll
    for (int i = 0; i < N; i++) chosen[i] = condition ? yes[i] : no[i];
    return chosen;
}

// For a number below twice the modulus.
template <int N>
INLINE Limbs<N> reduced_once(const Limbs<N>& number, const Limbs<N>& modulus) {
    Limbs<N> less = number;
    subtract_from(less, modulus);
    return choose(borrowed(), number, less);
}

// A sum of 64-bit products. The multiplier adds into an aligned pair of registers, so products that start at an even
// limb and those that start at an odd one are summed apart, each kind in one carry chain a row.
template <int N>
struct ProductColumns {
    Limbs<2 * N + 1> by_parity[2] = {};

    ProductColumns() = default;

    // Starts with the lower half of a number, to be reduced.
    INLINE explicit ProductColumns(const Limbs<2 * N>& wide) {
#pragma unroll
        for (int i = 0; i < N; i++) by_parity[0][i] = wide[i];
    }

    INLINE Limbs<2 * N + 1>& starting_at(int limb) { return by_parity[limb & 1]; }

    // Adds a[j] * b * 2^(32 * (row + j)) for j = first, first + 2, ... Rows must come in rising order.
    INLINE void add_row(const Limbs<N>& a, uint32_t b, int row, int first, bool carry_in = false) {
        Limbs<2 * N + 1>& sum = starting_at(row + first);
#pragma unroll
        for (int j = first; j < N; j += 2) mad_step(sum[row + j], sum[row + j + 1], a[j], b, j == first && !carry_in);
        // A chain that ends at a[N - 1] ends in a pair that no product has reached yet, which cannot overflow.
        if (first < N && (N - first) % 2 == 0) sum[row + N] = add_step(sum[row + N], 0, false);
    }

    // The lowest limb that is still open, with the carry into the next left in the flag.
    INLINE uint32_t merged_limb(int i) { return starting_at(i)[i] = add_step(by_parity[0][i], by_parity[1][i], true); }

    INLINE Limbs<N> upper_half_plus(const Limbs<2 * N>& wide) const {
        Limbs<N> sum = wide.template slice<N>(N);
        add_to(sum, by_parity[0].template slice<N>(N));
        add_to(sum, by_parity[1].template slice<N>(N));
        return sum;
    }

    INLINE Limbs<2 * N> total() const {
        Limbs<2 * N> sum = by_parity[0].template slice<2 * N>(0);
        add_to(sum, by_parity[1].template slice<2 * N - 1>(1), 1);
        return sum;
    }
};

template <int N>
INLINE Limbs<2 * N> schoolbook_product(const Limbs<N>& a, const Limbs<N>& b) {
    ProductColumns<N> columns;
#pragma unroll
    for (int i = 0; i < N; i++) {
        columns.add_row(a, b[i], i, 0);
        columns.add_row(a, b[i], i, 1);
    }
    return columns.total();
}

// Three half-size products instead of four; the additions run in another unit beside them. The top bit of a and of b
// must be clear, so that the middle term a0 b1 + a1 b0 fits N limbs.
template <int N>
INLINE Limbs<2 * N> karatsuba_product(const Limbs<N>& a, const Limbs<N>& b) {
    constexpr int H = N / 2;
    Limbs<H> a_sum = a.template slice<H>(0), b_sum = b.template slice<H>(0);
    Limbs<N> low = schoolbook_product(a_sum, b_sum);
    Limbs<N> high = schoolbook_product(a.template slice<H>(H), b.template slice<H>(H));
    add_to(a_sum, a.template slice<H>(H));
    bool a_carry = carried();
    add_to(b_sum, b.template slice<H>(H));
    bool b_carry = carried();

    Limbs<N> middle = schoolbook_product(a_sum, b_sum);
    add_to(middle, choose(a_carry, b_sum, Limbs<H>{}), H);
    add_to(middle, choose(b_carry, a_sum, Limbs<H>{}), H);
    subtract_from(middle, low);
    subtract_from(middle, high);

    Limbs<2 * N> product;
#pragma unroll
    for (int i = 0; i < N; i++) product[i] = low[i], product[N + i] = high[i];
    add_to(product, middle, H);
    return product;
}

// Each product a[i] a[j] with i < j once and doubled, then the squares: N (N + 1) / 2 products.
template <int N>
INLINE Limbs<2 * N> square_product(const Limbs<N>& a) {
    ProductColumns<N> columns;
#pragma unroll
    for (int i = 0; i < N - 1; i++) {
        columns.add_row(a, a[i], i, i + 1);
        columns.add_row(a, a[i], i, i + 2);
    }
    Limbs<2 * N> square = columns.total();
    add_to(square, Limbs<2 * N>(square));
#pragma unroll
    for (int i = 0; i < N; i++) mad_step(square[2 * i], square[2 * i + 1], a[i], a[i], i == 0);
    return square;
}
