// Scalars as signed digits, for the bucket method. Windows.java chooses the windows.
//
// A scalar s is stored as |s| + bias with its sign in bit 255, where |s| = min(s, r - s) < 2^254. The bias has the top
// bit of every window but the last, so a digit is its window less that bit, and needs no carry from its neighbours.
// Limb 7 - k of all scalars forms plane k, so that one window's digits are read side by side, and a top window needs
// only the first plane.
#pragma once
#include "field/scalar_field.cuh"
#include "threads.cuh"

constexpr int RECODE_THREADS = 256;
constexpr uint32_t SCALAR_BITS = 255;

INLINE void store_recoded(uint32_t* planes, uint32_t plane_size, uint32_t index, const Limbs<8>& scalar,
                          const Limbs<8>& bias) {
    Limbs<8> negated = Fr::modulus();
    subtract_from(negated, scalar);
    Limbs<8> difference = negated;
    subtract_from(difference, scalar);
    bool negative = borrowed();
    Limbs<8> recoded = choose(negative, negated, scalar);
    add_to(recoded, bias);
    recoded[7] |= uint32_t{negative} << 31;
#pragma unroll
    for (int k = 0; k < 8; k++) planes[size_t{plane_size} * k + index] = recoded[7 - k];
}

INLINE Limbs<8> limbs_of(uint64_t a, uint64_t b, uint64_t c, uint64_t d) {
    return {{uint32_t(a), uint32_t(a >> 32), uint32_t(b), uint32_t(b >> 32), uint32_t(c), uint32_t(c >> 32),
             uint32_t(d), uint32_t(d >> 32)}};
}

// From numbers below r, as they are.
KERNEL(RECODE_THREADS)
recode_plain(uint32_t* planes, uint32_t count, const Fr* scalars, uint64_t bias0, uint64_t bias1, uint64_t bias2,
             uint64_t bias3) {
    const uint32_t index = thread_index();
    if (index < count)
        store_recoded(planes, count, index, load(scalars + index).limbs, limbs_of(bias0, bias1, bias2, bias3));
}

// The same from 2^log2_size numbers in bit-reversed order, beginning with number `first`.
KERNEL(RECODE_THREADS)
recode_reversed(uint32_t* planes, uint32_t count, const Fr* scalars, uint32_t log2_size, uint32_t first, uint64_t bias0,
                uint64_t bias1, uint64_t bias2, uint64_t bias3) {
    // If all are recoded at once, four threads read one cache line, and eight write one sector.
    const uint32_t quarter = (count + 3) / 4, index = thread_index() / 4 + thread_index() % 4 * quarter;
    if (thread_index() / 4 >= quarter || index >= count) return;
    const Fr scalar = scalars[__brev(first + index) >> (32 - log2_size)];
    store_recoded(planes, count, index, scalar.limbs, limbs_of(bias0, bias1, bias2, bias3));
}

// From chosen elements of a vector in Montgomery form.
KERNEL(RECODE_THREADS)
recode_gathered(uint32_t* planes, uint32_t count, const Fr* values, const uint32_t* slots, uint64_t bias0,
                uint64_t bias1, uint64_t bias2, uint64_t bias3) {
    uint32_t index = thread_index();
    if (index >= count) return;
    Fr value = values[slots[index]];
    store_recoded(planes, count, index, value.plain(), limbs_of(bias0, bias1, bias2, bias3));
}

// 32 variables of a subset, with the number of its members before them.
struct alignas(8) Members {
    uint32_t word, before;

    INLINE bool has(uint32_t bit) const { return word >> bit & 1; }
    INLINE uint32_t rank(uint32_t bit) const { return before + __popc(word & ((1u << bit) - 1)); }
};

// A scalar for each selected variable of a range, from a witness's bits and its field variables in Montgomery form.
KERNEL(RECODE_THREADS)
recode_selected(uint32_t* planes, uint32_t count, const uint32_t* bits, const Fr* values, const Members* selected,
                const Members* fields, uint32_t first, uint32_t first_variable, uint32_t end_variable, uint64_t bias0,
                uint64_t bias1, uint64_t bias2, uint64_t bias3) {
    const uint32_t variable = first_variable + thread_index(), bit = variable % 32;
    if (variable >= end_variable) return;
    const Members point = selected[variable / 32], field = fields[variable / 32];
    if (!point.has(bit)) return;
    // No conditional expression: in one, nvcc 12.9 leaves the unnamed limbs of Limbs<8>{{bit}} unset.
    Fr value = {};
    if (field.has(bit)) {
        value = values[field.rank(bit)];
    } else if (bits[variable / 32] >> bit & 1) {
        value = Fr::one();
    }
    store_recoded(planes, count, point.rank(bit) - first, value.plain(), limbs_of(bias0, bias1, bias2, bias3));
}

// One window of the recoded scalars.
struct Window {
    const uint32_t* planes;
    uint32_t plane_size, first_bit, width;

    INLINE int32_t digit(uint32_t index) const {
        const uint32_t* limb = planes + size_t{plane_size} * (7 - first_bit / 32) + index;
        uint64_t pair = limb[0];
        if (first_bit % 32 + width > 32) pair |= uint64_t{*(limb - plane_size)} << 32;
        int32_t bias = first_bit + width == SCALAR_BITS ? 0 : 1 << (width - 1);
        return int32_t(uint32_t(pair >> first_bit % 32) & ((1u << width) - 1)) - bias;
    }

    INLINE bool is_negative(uint32_t index) const { return planes[index] >> 31; }
};
