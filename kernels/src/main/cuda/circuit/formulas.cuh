// Computes a witness's field variables from its bits, inputs and advice. FormulaTables.java writes the tables.
#pragma once
#include "circuit/terms.cuh"

constexpr int FORMULA_THREADS = 32;

// What becomes of a step's value A B + C. Any other step is a position in the advice, to keep in its place.
enum Step : int32_t { KEEP = -1, REQUIRE_ZERO = -2, END = -3 };

struct Task {
    uint32_t instance, first_step, first_advice;
    uint32_t row_starts[3];  // by side, into the table of row starts
    Relocation relocation;
};

// A B + C by a whole warp, of which a quarter shares the terms of each side.
template <class Sum>
INLINE Fr evaluate_in_warp(Sum sum) {
    constexpr uint32_t QUARTER = WARP / 4;
    const uint32_t side = threadIdx.x % WARP / QUARTER;
    const Fr own = sum_over_lanes(QUARTER, side < 3 ? sum(side, threadIdx.x % QUARTER, QUARTER) : Fr{});
    const Fr a = from_lane(0, own), b = from_lane(QUARTER, own), c = from_lane(2 * QUARTER, own);
    return a * b + c;
}

// A team of one thread or one warp for each instance of a wave. The verdict stays 0, or becomes the complement of the
// first that fails.
KERNEL(FORMULA_THREADS)
run_formulas(uint32_t* verdict, uint32_t first_task, uint32_t count, uint32_t team, const Fr* advice,
             const uint32_t* bits, Fr* fields, const Task* tasks, const int32_t* steps, const uint32_t* imports,
             const uint32_t* row_starts, const Term* terms, const Fr* coefficients) {
    if (thread_index() / team >= count) return;
    const TermTables tables = {imports, terms, coefficients, bits, fields};
    const Task task = tasks[first_task + thread_index() / team];
    Fr* next_field = fields + task.relocation.first_field;
    for (uint32_t row = 0; steps[task.first_step + row] != END; row++) {
        auto sum = [&](uint32_t side, uint32_t first = 0, uint32_t stride = 1) {
            const uint32_t* start = row_starts + task.row_starts[side] + row;
            return tables.sum(start[0] + first, start[1], stride, task.relocation);
        };
        int32_t step = steps[task.first_step + row];
        Fr value = step >= 0   ? load(advice + task.first_advice + step)
                   : team == 1 ? sum(0) * sum(1) + sum(2)
                               : evaluate_in_warp(sum);
        // All of a team store the same value, so each reads back what it wrote itself.
        if (step != REQUIRE_ZERO) {
            *next_field++ = value;
        } else if (!(value.limbs == Fr{}.limbs)) {
            atomicMax(verdict, ~task.instance);
        }
    }
}
