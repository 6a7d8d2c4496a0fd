// Sorts the non-zero digits of some windows of one width by bucket, in two counting passes that count in shared memory.
//
// A digit's key is window * 2^(width - 1) + |digit| - 1. The first pass sorts by bin, the key without its low
// `fine_bits`. The second sorts each bin on its own. BucketSort.java runs them.
#pragma once
#include "digits.cuh"

constexpr int SORT_THREADS = 1024;
constexpr uint32_t MAX_BINS = 2048, MAX_KEYS_PER_BIN = 4096;
constexpr uint32_t NEGATED = 1u << 31;

// A larger bucket would hold up its warp, so a whole block sums it.
constexpr uint32_t HEAVY_BUCKET = 1023;
constexpr uint32_t BUCKETS_ORDERED_TOGETHER = 16384;

struct alignas(8) Entry {
    uint32_t key, point;  // the point's index, and NEGATED
};

INLINE void clear_counters(uint32_t* counters, uint32_t count) {
    for (uint32_t i = threadIdx.x; i < count; i += SORT_THREADS) counters[i] = 0;
    __syncthreads();
}

// Replaces each counter in shared memory by `first` plus the sum of those before it.
INLINE void counters_to_starts(uint32_t* counters, uint32_t count, uint32_t first) {
    __shared__ uint32_t totals[SORT_THREADS];
    __syncthreads();
    uint32_t share = (count + SORT_THREADS - 1) / SORT_THREADS;
    uint32_t begin = min(threadIdx.x * share, count), end = min(begin + share, count), own = 0;
    for (uint32_t i = begin; i < end; i++) own += counters[i];
    uint32_t through = own;
    for (uint32_t distance = 1; distance < SORT_THREADS; distance *= 2) {
        totals[threadIdx.x] = through;
        __syncthreads();
        if (threadIdx.x >= distance) through += totals[threadIdx.x - distance];
        __syncthreads();
    }
    for (uint32_t i = begin, start = first + through - own; i < end; i++) {
        uint32_t size = counters[i];
        counters[i] = start;
        start += size;
    }
    __syncthreads();
}

// The digits of one window that one block handles.
struct DigitTile {
    Window window;
    uint32_t first_key, begin, end;

    INLINE DigitTile(const uint32_t* planes, uint32_t plane_size, uint32_t points, uint32_t tile_size,
                     uint32_t first_bit, uint32_t width) {
        uint32_t tiles = (points + tile_size - 1) / tile_size, number = blockIdx.x / tiles;
        window = {planes, plane_size, first_bit + number * width, width};
        first_key = number << (width - 1);
        begin = blockIdx.x % tiles * tile_size;
        end = min(begin + tile_size, points);
    }

    INLINE uint32_t key(int32_t digit) const { return first_key + abs(digit) - 1; }

    INLINE void count_bins(uint32_t* sizes, uint32_t fine_bits) const {
        clear_counters(sizes, MAX_BINS);
#pragma unroll 4
        for (uint32_t i = begin + threadIdx.x; i < end; i += SORT_THREADS) {
            if (int32_t digit = window.digit(i)) atomicAdd(&sizes[key(digit) >> fine_bits], 1);
        }
        __syncthreads();
    }
};

KERNEL(SORT_THREADS)
count_bins(const uint32_t* planes, uint32_t plane_size, uint32_t points, uint32_t tile_size, uint32_t first_bit,
           uint32_t width, uint32_t fine_bits, uint32_t* bin_sizes) {
    __shared__ uint32_t sizes[MAX_BINS];
    DigitTile(planes, plane_size, points, tile_size, first_bit, width).count_bins(sizes, fine_bits);
    for (uint32_t bin = threadIdx.x; bin < MAX_BINS; bin += SORT_THREADS) {
        if (sizes[bin] != 0) atomicAdd(&bin_sizes[bin], sizes[bin]);
    }
}

// One block. Turns the sizes of the bins into their starts.
KERNEL(SORT_THREADS) place_bins(uint32_t* bins) {
    __shared__ uint32_t starts[MAX_BINS];
    for (uint32_t bin = threadIdx.x; bin < MAX_BINS; bin += SORT_THREADS) starts[bin] = bins[bin];
    counters_to_starts(starts, MAX_BINS, 0);
    for (uint32_t bin = threadIdx.x; bin < MAX_BINS; bin += SORT_THREADS) bins[bin] = starts[bin];
}

// Moves each bin's cursor from its start to its end.
KERNEL(SORT_THREADS)
fill_bins(const uint32_t* planes, uint32_t plane_size, uint32_t points, uint32_t tile_size, uint32_t first_bit,
          uint32_t width, uint32_t fine_bits, uint32_t* bin_cursors, Entry* entries) {
    __shared__ uint32_t cursors[MAX_BINS];
    const DigitTile tile(planes, plane_size, points, tile_size, first_bit, width);
    tile.count_bins(cursors, fine_bits);
    for (uint32_t bin = threadIdx.x; bin < MAX_BINS; bin += SORT_THREADS) {
        if (cursors[bin] != 0) cursors[bin] = atomicAdd(&bin_cursors[bin], cursors[bin]);
    }
    __syncthreads();
#pragma unroll 4
    for (uint32_t i = tile.begin + threadIdx.x; i < tile.end; i += SORT_THREADS) {
        int32_t digit = tile.window.digit(i);
        uint32_t key = tile.key(digit), sign = (digit < 0) != tile.window.is_negative(i) ? NEGATED : 0;
        if (digit != 0) entries[atomicAdd(&cursors[key >> fine_bits], 1)] = {key, i | sign};
    }
}

// A block for each bin. Bucket k gets the points from bucket_starts[k] up to bucket_starts[k + 1].
KERNEL(SORT_THREADS)
sort_bins(const Entry* entries, const uint32_t* bin_ends, uint32_t fine_bits, uint32_t* bucket_starts,
          uint32_t* points) {
    __shared__ uint32_t cursors[MAX_KEYS_PER_BIN];
    const uint32_t keys = 1u << fine_bits, first_key = blockIdx.x << fine_bits;
    const uint32_t begin = blockIdx.x == 0 ? 0 : bin_ends[blockIdx.x - 1], end = bin_ends[blockIdx.x];
    clear_counters(cursors, keys);
#pragma unroll 4
    for (uint32_t i = begin + threadIdx.x; i < end; i += SORT_THREADS)
        atomicAdd(&cursors[entries[i].key - first_key], 1);
    counters_to_starts(cursors, keys, begin);
    for (uint32_t k = threadIdx.x; k < keys; k += SORT_THREADS) bucket_starts[first_key + k] = cursors[k];
    if (blockIdx.x == gridDim.x - 1 && threadIdx.x == 0) bucket_starts[first_key + keys] = end;
    __syncthreads();
#pragma unroll 4
    for (uint32_t i = begin + threadIdx.x; i < end; i += SORT_THREADS) {
        Entry entry = entries[i];
        points[atomicAdd(&cursors[entry.key - first_key], 1)] = entry.point;
    }
}

// Orders neighbouring buckets by falling size, so that the threads of a warp finish together, and lists the heavy ones
// after their count in heavy[0].
KERNEL(SORT_THREADS) order_buckets(const uint32_t* bucket_starts, uint32_t buckets, uint32_t* order, uint32_t* heavy) {
    __shared__ uint32_t cursors[HEAVY_BUCKET + 1];
    const uint32_t begin = blockIdx.x * BUCKETS_ORDERED_TOGETHER, end = min(begin + BUCKETS_ORDERED_TOGETHER, buckets);
    auto size = [&](uint32_t bucket) { return bucket_starts[bucket + 1] - bucket_starts[bucket]; };
    auto rank = [&](uint32_t bucket) { return HEAVY_BUCKET - (size(bucket) > HEAVY_BUCKET ? 0 : size(bucket)); };
    clear_counters(cursors, HEAVY_BUCKET + 1);
    for (uint32_t bucket = begin + threadIdx.x; bucket < end; bucket += SORT_THREADS) {
        atomicAdd(&cursors[rank(bucket)], 1);
        if (size(bucket) > HEAVY_BUCKET) heavy[1 + atomicAdd(&heavy[0], 1)] = bucket;
    }
    counters_to_starts(cursors, HEAVY_BUCKET + 1, begin);
    for (uint32_t bucket = begin + threadIdx.x; bucket < end; bucket += SORT_THREADS) {
        order[atomicAdd(&cursors[rank(bucket)], 1)] = bucket;
    }
}
