// The point additions of the bucket method. BucketMsm.java runs them.
#pragma once
#include "curve/curve.cuh"
#include "msm/sort.cuh"

template <class F>
INLINE Affine<F> signed_point(const Affine<F>* points, uint32_t index) {
    Affine<F> point = points[index & ~NEGATED];
    if (index & NEGATED) point.y = -point.y;
    return point;
}

// Visits sorted[begin], sorted[begin + step] and so on, until a visit fails. Their points lie anywhere in memory.
template <class F, class Visit>
INLINE bool walk(const Affine<F>* points, const uint32_t* sorted, uint32_t begin, uint32_t end, uint32_t step,
                 Visit visit) {
#pragma unroll 1
    for (uint32_t i = begin, next = begin < end ? sorted[begin] : 0; i < end; i += step) {
        const uint32_t index = next;
        next = sorted[min(i + step, end - 1)];
        prefetch(points + (next & ~NEGATED));
        if (!visit(index)) return false;
    }
    return true;
}

// A thread for each bucket. Buckets that are `fresh` hold nothing yet; the others are added to. One that would need a
// doubling, or whose sum cancels on the way, is left as it was and joins the heavy ones.
template <class F>
INLINE void fill_buckets(Xyzz<F>* buckets, uint32_t count, bool fresh, const Affine<F>* points, const uint32_t* sorted,
                         const uint32_t* starts, const uint32_t* order, uint32_t max_light, uint32_t* heavy) {
    if (thread_index() >= count) return;
    uint32_t bucket = order[thread_index()], begin = starts[bucket], end = starts[bucket + 1];
    if (end - begin > max_light) end = begin;
    if (begin == end && !fresh) return;
    Xyzz<F> sum = {};
    if (!fresh) sum = buckets[bucket];
    auto add = [&](uint32_t index) { return sum.add_if_distinct(points + (index & ~NEGATED), index & NEGATED); };
    if (walk(points, sorted, begin, end, 1, add)) {
        buckets[bucket] = sum;
    } else {
        heavy[1 + atomicAdd(&heavy[0], 1)] = bucket;
        if (fresh) buckets[bucket] = {};
    }
}

// Repeated values, as in a Window PoSt that is padded with one sector, can put too many points into a bucket for a
// warp. So the sorted list is cut into pieces, and those that lie within one bucket are summed beforehand.
constexpr uint32_t PIECE = 1024;
static_assert(PIECE > MAX_LIGHT_BUCKET);

// A warp for each piece.
template <class F>
INLINE void sum_pieces(Xyzz<F>* piece_sums, const Affine<F>* points, const uint32_t* sorted, const uint32_t* starts,
                       uint32_t buckets) {
    const uint32_t lane = threadIdx.x % WARP, piece = thread_index() / WARP, begin = piece * PIECE;
    if (begin >= starts[buckets]) return;
    uint32_t low = 0, high = buckets;
    while (high - low > 1) {
        const uint32_t middle = (low + high) / 2;
        (starts[middle] <= begin ? low : high) = middle;
    }
    if (starts[high] < begin + PIECE) return;
    Xyzz<F> sum = {};
    walk(points, sorted, begin + lane, begin + PIECE, WARP, [&](uint32_t index) {
        sum.add(signed_point(points, index));
        return true;
    });
    Xyzz<F> total = sum;
    sum_over<WARP>(total);
    if (lane == 0) piece_sums[piece] = total;
}

// A warp at a time for each heavy bucket, after fill_buckets and sum_pieces.
template <class F>
INLINE void fill_heavy_buckets(Xyzz<F>* buckets, const Affine<F>* points, const uint32_t* sorted,
                               const uint32_t* starts, const uint32_t* heavy, const Xyzz<F>* piece_sums) {
    const uint32_t lane = threadIdx.x % WARP;
    for (uint32_t k = thread_index() / WARP; k < heavy[0]; k += thread_count() / WARP) {
        const uint32_t bucket = heavy[1 + k], begin = starts[bucket], end = starts[bucket + 1];
        const uint32_t pieces_begin = min((begin + PIECE - 1) / PIECE * PIECE, end);
        const uint32_t pieces = (end - pieces_begin) / PIECE;
        Xyzz<F> sum = {};
        if (lane == 0) sum = buckets[bucket];
#pragma unroll 1
        for (uint32_t i = begin + lane; i < end - pieces * PIECE; i += WARP) {
            sum.add(signed_point(points, sorted[i < pieces_begin ? i : i + pieces * PIECE]));
        }
        Xyzz<F> total = sum;
        for (uint32_t i = lane; i < pieces; i += WARP) add_by_call(total, piece_sums[pieces_begin / PIECE + i]);
        sum_over<WARP>(total);
        if (lane == 0) buckets[bucket] = total;
    }
}

// The sum of (k + 1) * bucket k over each window, in one part a block. A thread takes `run` buckets by running sums,
// and then adds their plain sum as often as there are buckets before them.
template <class F>
INLINE void weigh_buckets(Xyzz<F>* parts, const Xyzz<F>* buckets, uint32_t window_size, uint32_t run,
                          uint32_t blocks_per_window) {
    const uint32_t first = (blockIdx.x % blocks_per_window * POINT_THREADS + threadIdx.x) * run;
    buckets += size_t{blockIdx.x / blocks_per_window} * window_size;
    Xyzz<F> total = {};
    if (first < window_size) {
        Xyzz<F> running = {}, weighted = {};
        for (uint32_t k = min(first + run, window_size); k > first; k--) {
            add_by_call(running, buckets[k - 1]);
            add_by_call(weighted, running);
        }
        Xyzz<F> power = running;
        total = weighted;
        for (uint32_t times = first; times != 0; times /= 2) {
            if (times & 1) add_by_call(total, power);
            power.double_in_place();
        }
    }
    sum_over<POINT_THREADS>(total);
    if (threadIdx.x == 0) parts[blockIdx.x] = total;
}
