// Computes a witness's field variables from its bits, inputs and advice. FormulaTables.java writes the tables.
#pragma once
#include "terms.cuh"

constexpr int FORMULA_THREADS = 32;

// What becomes of a step's value A B + C. Any other step is a position in the advice, to keep in its place.
enum Step : int32_t { KEEP = -1, REQUIRE_ZERO = -2, END = -3 };

struct Task {
    uint32_t instance, first_step, first_advice;
    uint32_t row_starts[3];  // by side, into the table of row starts
    Relocation relocation;
};

// One thread for each instance of a wave. The verdict stays 0, or becomes the complement of the first that fails.
KERNEL(FORMULA_THREADS)
run_formulas(uint32_t* verdict, uint32_t first_task, uint32_t count, const Fr* advice, const uint32_t* bits, Fr* fields,
             const Task* tasks, const int32_t* steps, const uint32_t* imports, const uint32_t* row_starts,
             const Term* terms, const Fr* coefficients) {
    if (thread_index() >= count) return;
    const TermTables tables = {imports, terms, coefficients, bits, fields};
    const Task task = tasks[first_task + thread_index()];
    Fr* next_field = fields + task.relocation.first_field;
    for (uint32_t row = 0; steps[task.first_step + row] != END; row++) {
        auto sum = [&](int side) {
            const uint32_t* start = row_starts + task.row_starts[side] + row;
            return tables.sum(start[0], start[1], 1, task.relocation);
        };
        int32_t step = steps[task.first_step + row];
        Fr value = step >= 0 ? load(advice + task.first_advice + step) : sum(0) * sum(1) + sum(2);
        if (step != REQUIRE_ZERO) {
            *next_field++ = value;
        } else if (!(value.limbs == Fr{}.limbs)) {
            atomicMax(verdict, ~task.instance);
        }
    }
}
