// A, B or C times the packed witness, straight from the circuit's templates. RowTables.java writes the tables.
#pragma once
#include "circuit/terms.cuh"

constexpr int ROW_THREADS = 256, ROW_BLOCKS_PER_SM = 4;

// Neighbouring threads share a row that is longer than theirs. Poseidon has one of up to 70 terms among every four, and
// SHA-256 one of a thousand among every thousand.
constexpr uint32_t MAX_FOR_A_THREAD = 4, TEAM = 4, MAX_FOR_A_TEAM = 96;

struct Row {
    uint32_t begin, end;
    Relocation at;
};

// Teams of `Size` neighbours sum the rows that their threads offer, one after another.
template <uint32_t Size>
INLINE void sum_in_teams(Fr& value, const TermTables& tables, const Row& own, bool offered) {
    const uint32_t lane = threadIdx.x % WARP, place = lane % Size;
    uint32_t owners = __ballot_sync(WHOLE_WARP, offered) & (WHOLE_WARP >> (WARP - Size) << (lane - place));
    for (; __any_sync(WHOLE_WARP, owners != 0); owners &= owners - 1) {
        const uint32_t owner = owners == 0 ? lane : __ffs(owners) - 1;
        auto owners_value = [&](uint32_t its) { return __shfl_sync(WHOLE_WARP, its, owner); };
        const Row row = {
            owners_value(own.begin),
            owners_value(own.end),
            {owners_value(own.at.first_bit), owners_value(own.at.first_field), owners_value(own.at.first_import)}};
        const Fr total = sum_over_lanes(Size, tables.sum(row.begin + place, owners == 0 ? 0 : row.end, Size, row.at));
        if (owners != 0 && lane == owner) value = total;
    }
}

struct Instance {
    uint32_t first_row;
    uint32_t row_starts[3];  // by side, into the table of row starts
    Relocation relocation;
};

// One thread for each element of the domain; those past the last row write zero. A block knows the instance of its
// first row, and one more instance follows the last, whose first row is the number of rows. The rows' values
// replace those that are there, or `multiply` them.
KERNEL(ROW_THREADS, ROW_BLOCKS_PER_SM)
evaluate_rows(Fr* values, uint32_t domain, uint32_t rows, uint32_t side, uint32_t multiply, const uint32_t* bits,
              const Fr* fields, const uint32_t* block_instances, const Instance* instances, const uint32_t* imports,
              const uint32_t* row_starts, const Term* terms, const Fr* coefficients) {
    const TermTables tables = {imports, terms, coefficients, bits, fields};
    const uint32_t row = thread_index();
    Row own = {};
    if (row < rows) {
        const Instance* instance = instances + block_instances[blockIdx.x];
        while (instance[1].first_row <= row) instance++;
        const uint32_t* start = row_starts + instance->row_starts[side] + (row - instance->first_row);
        own = {start[0], start[1], instance->relocation};
    }
    const uint32_t length = own.end - own.begin;
    Fr value = tables.sum(own.begin, length <= MAX_FOR_A_THREAD ? own.end : 0, 1, own.at);
    sum_in_teams<TEAM>(value, tables, own, length > MAX_FOR_A_THREAD && length <= MAX_FOR_A_TEAM);
    sum_in_teams<WARP>(value, tables, own, length > MAX_FOR_A_TEAM);
    if (row < domain) values[row] = multiply ? value * load(values + row) : value;
}
