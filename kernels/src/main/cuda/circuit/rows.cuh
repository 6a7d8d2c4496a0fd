// A, B or C times the packed witness, straight from the circuit's templates. RowTables.java writes the tables.
#pragma once
#include "circuit/terms.cuh"

constexpr int ROW_THREADS = 256;

// SHA-256 has a row of a thousand terms among every thousand rows of two. A whole warp shares such a row.
constexpr uint32_t LONG_ROW = 96;

struct Instance {
    uint32_t first_row;
    uint32_t row_starts[3];  // by side, into the table of row starts
    Relocation relocation;
};

// One thread for each element of the domain; those past the last row write zero. A block knows the instance of its
// first row, and one more instance follows the last, whose first row is the number of rows. The rows' values
// replace those that are there, or `multiply` them.
KERNEL(ROW_THREADS)
evaluate_rows(Fr* values, uint32_t domain, uint32_t rows, uint32_t side, uint32_t multiply, const uint32_t* bits,
              const Fr* fields, const uint32_t* block_instances, const Instance* instances, const uint32_t* imports,
              const uint32_t* row_starts, const Term* terms, const Fr* coefficients) {
    const TermTables tables = {imports, terms, coefficients, bits, fields};
    uint32_t row = thread_index(), begin = 0, end = 0;
    Relocation at = {};
    if (row < rows) {
        const Instance* instance = instances + block_instances[blockIdx.x];
        while (instance[1].first_row <= row) instance++;
        const uint32_t* start = row_starts + instance->row_starts[side] + (row - instance->first_row);
        begin = start[0], end = start[1], at = instance->relocation;
    }
    bool is_long = end - begin > LONG_ROW;
    Fr value = tables.sum(begin, is_long ? begin : end, 1, at);

    for (uint32_t owners = __ballot_sync(WHOLE_WARP, is_long); owners != 0; owners &= owners - 1) {
        uint32_t owner = __ffs(owners) - 1, lane = threadIdx.x % WARP;
        auto owners_value = [&](uint32_t own) { return __shfl_sync(WHOLE_WARP, own, owner); };
        Relocation theirs = {owners_value(at.first_bit), owners_value(at.first_field), owners_value(at.first_import)};
        uint32_t their_begin = owners_value(begin), their_end = owners_value(end);
        Fr total = sum_over_lanes(WARP, tables.sum(their_begin + lane, their_end, WARP, theirs));
        if (lane == owner) value = total;
    }
    if (row < domain) values[row] = multiply ? value * load(values + row) : value;
}
