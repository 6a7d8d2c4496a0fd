// Sorts the non-zero digits of some windows of one width by bucket. BucketSort.java runs the kernels.
//
// A digit's key is window * 2^(width - 1) + |digit| - 1. Two passes split the digits by the top bits of their keys,
// into bins and those into leaves; a third sorts each leaf. Scattered stores are what a sort pays for, so every pass
// orders a few thousand digits in shared memory, and writes them out in runs.
#pragma once
#include "msm/digits.cuh"

constexpr uint32_t SORT_THREADS = 512, DIGITS_PER_THREAD = 8, SORT_TILE = SORT_THREADS * DIGITS_PER_THREAD;
constexpr uint32_t MAX_SPLIT = 256, MAX_KEYS_PER_LEAF = 2048, MAX_STAGED_LEAF = 6144;
constexpr uint32_t NEGATED = 1u << 31, NO_KEY = 0xffffffff;

struct alignas(8) Entry {
    uint32_t key, point;  // the point's index, and NEGATED
};

INLINE void clear_counters(uint32_t* counters, uint32_t count) {
    for (uint32_t i = threadIdx.x; i < count; i += SORT_THREADS) counters[i] = 0;
    __syncthreads();
}

// The sum of the values of the block's earlier threads. A barrier must come between two calls.
INLINE uint32_t sum_before(uint32_t value) {
    __shared__ uint32_t warp_totals[SORT_THREADS / WARP];
    const uint32_t lane = threadIdx.x % WARP;
    uint32_t through = value;
    for (uint32_t distance = 1; distance < WARP; distance *= 2) {
        uint32_t earlier = __shfl_sync(WHOLE_WARP, through, (lane - distance) % WARP);
        if (lane >= distance) through += earlier;
    }
    if (lane == WARP - 1) warp_totals[threadIdx.x / WARP] = through;
    __syncthreads();
    for (uint32_t warp = 0; warp < threadIdx.x / WARP; warp++) through += warp_totals[warp];
    return through - value;
}

// Replaces each counter by the sum of those before it.
INLINE void counters_to_starts(uint32_t* counters, uint32_t count) {
    __syncthreads();
    uint32_t share = (count + SORT_THREADS - 1) / SORT_THREADS;
    uint32_t begin = min(threadIdx.x * share, count), end = min(begin + share, count), own = 0;
    for (uint32_t i = begin; i < end; i++) own += counters[i];
    for (uint32_t i = begin, start = sum_before(own); i < end; i++) {
        uint32_t size = counters[i];
        counters[i] = start;
        start += size;
    }
    __syncthreads();
}

// What a block of the first pass reads: every `slices`-th tile of one window's digits.
struct DigitSource {
    Window window;
    uint32_t first_key, begin, end, step;

    INLINE DigitSource(const uint32_t* planes, uint32_t points, uint32_t slices, uint32_t first_bit, uint32_t width)
        : window{planes, points, first_bit + blockIdx.x / slices * width, width},
          first_key(blockIdx.x / slices << (width - 1)),
          begin(blockIdx.x % slices * SORT_TILE),
          end(points),
          step(slices * SORT_TILE) {}

    INLINE Entry at(uint32_t i) const {
        int32_t digit = window.digit(i);
        return {digit == 0 ? NO_KEY : first_key + abs(digit) - 1,
                (digit < 0) != window.is_negative(i) ? i | NEGATED : i};
    }
};

INLINE uint32_t start_of(const uint32_t* ends, uint32_t index) { return index == 0 ? 0 : ends[index - 1]; }

// What a block of the second pass reads: every `slices`-th tile of one bin.
struct BinSource {
    const Entry* entries;
    uint32_t bin, begin, end, step;

    INLINE BinSource(const Entry* entries, const uint32_t* bin_ends, uint32_t slices)
        : entries(entries),
          bin(blockIdx.x / slices),
          begin(start_of(bin_ends, bin) + blockIdx.x % slices * SORT_TILE),
          end(bin_ends[bin]),
          step(slices * SORT_TILE) {}

    INLINE Entry at(uint32_t i) const { return entries[i]; }
};

// Which bits of a key a pass splits by.
struct Split {
    uint32_t shift, bits;

    INLINE uint32_t part(const Entry& entry) const { return entry.key >> shift & ((1u << bits) - 1); }
};

template <class Source>
INLINE void read_tile(Entry (&entries)[DIGITS_PER_THREAD], const Source& source, uint32_t first) {
#pragma unroll
    for (uint32_t k = 0; k < DIGITS_PER_THREAD; k++) {
        uint32_t i = first + k * SORT_THREADS + threadIdx.x;
        entries[k] = source.at(min(i, source.end - 1));
        if (i >= source.end) entries[k].key = NO_KEY;
    }
}

template <class Source>
INLINE void count_parts(uint32_t* part_sizes, const Source& source, Split split) {
    __shared__ uint32_t sizes[MAX_SPLIT];
    clear_counters(sizes, MAX_SPLIT);
    for (uint32_t first = source.begin; first < source.end; first += source.step) {
        Entry entries[DIGITS_PER_THREAD];
        read_tile(entries, source, first);
#pragma unroll
        for (const Entry& entry : entries) {
            if (entry.key != NO_KEY) atomicAdd(&sizes[split.part(entry)], 1);
        }
    }
    __syncthreads();
    if (threadIdx.x >> split.bits == 0) atomicAdd(&part_sizes[threadIdx.x], sizes[threadIdx.x]);
}

// Moves each part's cursor from its start to its end.
template <class Source>
INLINE void fill_parts(Entry* output, uint32_t* cursors, const Source& source, Split split) {
    __shared__ Entry staged[SORT_TILE];
    __shared__ uint32_t starts[MAX_SPLIT + 1], offsets[MAX_SPLIT];
    const uint32_t parts = 1u << split.bits;
    for (uint32_t first = source.begin; first < source.end; first += source.step) {
        Entry entries[DIGITS_PER_THREAD];
        uint32_t ranks[DIGITS_PER_THREAD];
        read_tile(entries, source, first);
        clear_counters(starts, parts + 1);
#pragma unroll
        for (uint32_t k = 0; k < DIGITS_PER_THREAD; k++) {
            ranks[k] = entries[k].key == NO_KEY ? 0 : atomicAdd(&starts[split.part(entries[k])], 1);
        }
        counters_to_starts(starts, parts + 1);
        if (threadIdx.x < parts) {
            uint32_t start = starts[threadIdx.x];
            offsets[threadIdx.x] = atomicAdd(&cursors[threadIdx.x], starts[threadIdx.x + 1] - start) - start;
        }
#pragma unroll
        for (uint32_t k = 0; k < DIGITS_PER_THREAD; k++) {
            if (entries[k].key != NO_KEY) staged[starts[split.part(entries[k])] + ranks[k]] = entries[k];
        }
        const uint32_t total = starts[parts];
        __syncthreads();
        for (uint32_t i = threadIdx.x; i < total; i += SORT_THREADS) {
            Entry entry = staged[i];
            output[offsets[split.part(entry)] + i] = entry;
        }
    }
}

KERNEL(SORT_THREADS)
count_bins(uint32_t* bins, uint32_t shift, uint32_t bits, const uint32_t* planes, uint32_t points, uint32_t slices,
           uint32_t first_bit, uint32_t width) {
    count_parts(bins, DigitSource(planes, points, slices, first_bit, width), {shift, bits});
}

KERNEL(SORT_THREADS, 2)
fill_bins(uint32_t* bins, uint32_t shift, uint32_t bits, const uint32_t* planes, uint32_t points, uint32_t slices,
          uint32_t first_bit, uint32_t width, Entry* output) {
    fill_parts(output, bins, DigitSource(planes, points, slices, first_bit, width), {shift, bits});
}

KERNEL(SORT_THREADS)
count_leaves(uint32_t* leaves, uint32_t shift, uint32_t bits, const Entry* entries, const uint32_t* bin_ends,
             uint32_t slices) {
    const BinSource source(entries, bin_ends, slices);
    count_parts(leaves + (source.bin << bits), source, {shift, bits});
}

KERNEL(SORT_THREADS, 2)
fill_leaves(uint32_t* leaves, uint32_t shift, uint32_t bits, const Entry* entries, const uint32_t* bin_ends,
            uint32_t slices, Entry* output) {
    const BinSource source(entries, bin_ends, slices);
    fill_parts(output, leaves + (source.bin << bits), source, {shift, bits});
}

// Turns the sizes of parts into their starts. Block b takes the parts of bin b; the bins themselves need only block 0.
KERNEL(SORT_THREADS) place_parts(uint32_t* parts, uint32_t bits, const uint32_t* bin_ends) {
    const bool has_part = threadIdx.x >> bits == 0;
    const uint32_t part = (blockIdx.x << bits) + threadIdx.x, before = sum_before(has_part ? parts[part] : 0);
    if (has_part) parts[part] = start_of(bin_ends, blockIdx.x) + before;
}

// A block for each leaf. Bucket k gets the points from bucket_starts[k] up to bucket_starts[k + 1].
KERNEL(SORT_THREADS)
sort_leaves(uint32_t* points, uint32_t* bucket_starts, uint32_t bits, const Entry* entries, const uint32_t* leaf_ends) {
    __shared__ uint32_t cursors[MAX_KEYS_PER_LEAF], staged[MAX_STAGED_LEAF];
    const uint32_t keys = 1u << bits, first_key = blockIdx.x << bits;
    const uint32_t begin = start_of(leaf_ends, blockIdx.x), size = leaf_ends[blockIdx.x] - begin;
    entries += begin, points += begin;
    clear_counters(cursors, keys);
#pragma unroll 4
    for (uint32_t i = threadIdx.x; i < size; i += SORT_THREADS) atomicAdd(&cursors[entries[i].key - first_key], 1);
    counters_to_starts(cursors, keys);
    for (uint32_t k = threadIdx.x; k < keys; k += SORT_THREADS) bucket_starts[first_key + k] = begin + cursors[k];
    if (blockIdx.x == gridDim.x - 1 && threadIdx.x == 0) bucket_starts[first_key + keys] = begin + size;
    __syncthreads();
#pragma unroll 4
    for (uint32_t i = threadIdx.x; i < size; i += SORT_THREADS) {
        Entry entry = entries[i];
        uint32_t place = atomicAdd(&cursors[entry.key - first_key], 1);
        if (place < MAX_STAGED_LEAF) {
            staged[place] = entry.point;
        } else {
            points[place] = entry.point;
        }
    }
    __syncthreads();
    for (uint32_t i = threadIdx.x; i < min(size, MAX_STAGED_LEAF); i += SORT_THREADS) points[i] = staged[i];
}
