// Sums of a template's terms over the packed witness. TermTables.java writes the tables.
#pragma once
#include "field/scalar_field.cuh"
#include "threads.cuh"

struct alignas(8) Term {
    static constexpr uint32_t IMPORTED = 1u << 31, FIELD = 1u << 30, CONSTANT = 1u << 29, INDEX = CONSTANT - 1;

    uint32_t operand, coefficient;
};

// How an instance relocates its template's variables.
struct Relocation {
    uint32_t first_bit, first_field, first_import;
};

struct TermTables {
    const uint32_t* imports;
    const Term* terms;
    const Fr* coefficients;
    const uint32_t* bits;
    const Fr* fields;

    INLINE Fr sum(uint32_t begin, uint32_t end, uint32_t step, const Relocation& at) const {
        ProductSum total;
        for (uint32_t i = begin; i < end; i += step) {
            Term term = terms[i];
            uint32_t index = term.operand & Term::INDEX;
            bool field = term.operand & Term::FIELD;
            index = term.operand & Term::IMPORTED ? imports[at.first_import + index]
                                                  : index + (field ? at.first_field : at.first_bit);
            if (field) {
                total.add(load(coefficients + term.coefficient), load(fields + index));
            } else if (term.operand & Term::CONSTANT || bits[index / 32] >> index % 32 & 1) {
                total.add(load(coefficients + term.coefficient));
            }
        }
        return total.value();
    }
};

INLINE Fr from_lane(uint32_t lane, Fr value) {
#pragma unroll
    for (int i = 0; i < Fr::N; i++) value.limbs[i] = __shfl_sync(WHOLE_WARP, value.limbs[i], lane);
    return value;
}

// Gives every lane the sum over its group of neighbours, whose size is a power of two.
INLINE Fr sum_over_lanes(uint32_t group, Fr value) {
#pragma unroll 1
    for (uint32_t distance = group / 2; distance > 0; distance /= 2) {
        value = value + from_lane(threadIdx.x % WARP ^ distance, value);
    }
    return value;
}
