// Cuts the sorted buckets into lanes, each of which one thread sums. Lanes.java runs the kernels.
//
// A bucket's terms are its points, after its own sum so far unless it is `fresh`. Nearly always they make one lane.
// Repeated scalars, as in a Window PoSt that is padded with one sector, crowd a bucket; its further lanes give parts
// that are merged afterwards. Lanes are ranked by falling length, so that neighbouring threads finish together.
#pragma once
#include "curve/curve.cuh"
#include "msm/sort.cuh"

constexpr uint32_t MAX_LANE = 255, BUCKETS_PER_BLOCK = 4096;

// A team of threads merges a crowded bucket: the least power of two that leaves each at most 32 terms, or else a whole
// block. In class c, a block has 2^c teams.
constexpr uint32_t TEAM_CLASSES = 8, PARTS_PER_MEMBER = 32;
static_assert(1 << (TEAM_CLASSES - 1) == POINT_THREADS);

INLINE uint32_t team_class(uint32_t parts) {
    const uint32_t log2_members = 32 - __clz(parts / PARTS_PER_MEMBER);
    return TEAM_CLASSES - 1 - min(log2_members, TEAM_CLASSES - 1);
}

// Its terms are sorted[begin] and so on; a bucket's own sum stands for the first. A target past the buckets is a part.
struct Lane {
    uint32_t begin, length, target;
};

struct Crowded {
    uint32_t bucket, first_part, parts;
};

// All zero at the start.
struct LaneCounts {
    uint32_t cursors[MAX_LANE + 1];       // by length: first the number of lanes, and then the next rank
    uint32_t longer[MAX_LANE + 1];        // how many have more than j terms
    uint32_t terms_before[MAX_LANE + 1];  // the sum of `longer` below j
    uint32_t crowded[TEAM_CLASSES];       // by class: first the number of buckets, then the next place, at last the end
    uint32_t lanes, parts;
};

// The first lane of a bucket takes what its full further lanes leave. An empty bucket has one only to clear it.
struct Cut {
    uint32_t begin, first_length, further;
    bool has_lane;

    INLINE Cut(const uint32_t* starts, uint32_t bucket, bool fresh, uint32_t max_length) {
        const uint32_t points = starts[bucket + 1] - starts[bucket], terms = points + !fresh;
        begin = starts[bucket] - !fresh;
        further = terms > max_length ? (terms - 1) / max_length : 0;
        first_length = terms - further * max_length;
        has_lane = fresh || points != 0;
    }
};

template <class Visit>
INLINE void visit_buckets(const uint32_t* starts, uint32_t buckets, bool fresh, uint32_t max_length, Visit visit) {
    const uint32_t begin = blockIdx.x * BUCKETS_PER_BLOCK, end = min(begin + BUCKETS_PER_BLOCK, buckets);
    for (uint32_t bucket = begin + threadIdx.x; bucket < end; bucket += SORT_THREADS) {
        const Cut cut(starts, bucket, fresh, max_length);
        if (cut.has_lane) visit(bucket, cut);
    }
}

// Adds the block's lanes to the global cursors, and leaves what those were before in `own`.
template <class OnCrowded>
INLINE void reserve_lanes(uint32_t* own, LaneCounts* counts, const uint32_t* starts, uint32_t buckets, bool fresh,
                          uint32_t max_length, OnCrowded on_crowded) {
    clear_counters(own, MAX_LANE + 1);
    visit_buckets(starts, buckets, fresh, max_length, [&](uint32_t, const Cut& cut) {
        atomicAdd(&own[cut.first_length], 1);
        if (cut.further == 0) return;
        atomicAdd(&own[max_length], cut.further);
        on_crowded(cut);
    });
    __syncthreads();
    const uint32_t length = threadIdx.x;
    if (length <= max_length && own[length] != 0) own[length] = atomicAdd(&counts->cursors[length], own[length]);
    __syncthreads();
}

KERNEL(SORT_THREADS)
count_lanes(LaneCounts* counts, const uint32_t* starts, uint32_t buckets, uint32_t fresh, uint32_t max_length) {
    __shared__ uint32_t own[MAX_LANE + 1];
    reserve_lanes(own, counts, starts, buckets, fresh, max_length,
                  [&](const Cut& cut) { atomicAdd(&counts->crowded[team_class(cut.further)], 1); });
}

// One block.
KERNEL(SORT_THREADS) place_lanes(LaneCounts* counts) {
    const bool has_length = threadIdx.x <= MAX_LANE;
    const uint32_t length = MAX_LANE - threadIdx.x, lanes = has_length ? counts->cursors[length] : 0;
    const uint32_t longer = sum_before(lanes);
    if (has_length) counts->cursors[length] = counts->longer[length] = longer;
    if (length == 0) counts->lanes = longer + lanes;
    __syncthreads();
    const uint32_t terms = sum_before(has_length ? counts->longer[threadIdx.x] : 0);
    if (has_length) counts->terms_before[threadIdx.x] = terms;
    counters_to_starts(counts->crowded, TEAM_CLASSES);
}

// The crowded buckets are listed by class.
KERNEL(SORT_THREADS)
rank_lanes(LaneCounts* counts, const uint32_t* starts, uint32_t buckets, uint32_t fresh, uint32_t max_length,
           Lane* lanes, Crowded* crowded) {
    __shared__ uint32_t cursors[MAX_LANE + 1];
    reserve_lanes(cursors, counts, starts, buckets, fresh, max_length, [](const Cut&) {});
    visit_buckets(starts, buckets, fresh, max_length, [&](uint32_t bucket, const Cut& cut) {
        lanes[atomicAdd(&cursors[cut.first_length], 1)] = {cut.begin, cut.first_length, bucket};
        if (cut.further == 0) return;
        const uint32_t rank = atomicAdd(&cursors[max_length], cut.further),
                       part = atomicAdd(&counts->parts, cut.further);
        for (uint32_t i = 0; i < cut.further; i++) {
            lanes[rank + i] = {cut.begin + cut.first_length + i * max_length, max_length, buckets + part + i};
        }
        crowded[atomicAdd(&counts->crowded[team_class(cut.further)], 1)] = {bucket, part, cut.further};
    });
}

// Where the sums of lanes go, in either kind of coordinates.
template <class Point>
struct Targets {
    Point *buckets, *parts;
    uint32_t bucket_count;

    INLINE Point* at(uint32_t target) const {
        return target < bucket_count ? buckets + target : parts + (target - bucket_count);
    }
};

template <class F>
INLINE Affine<F> signed_point(const Affine<F>* points, uint32_t index) {
    Affine<F> point = points[index & ~NEGATED];
    if (index & NEGATED) point.y = -point.y;
    return point;
}

template <class F>
INLINE void store(Xyzz<F>* target, const Xyzz<F>& sum) {
    *target = sum;
}

template <class F>
INLINE void store(Affine<F>* target, const Xyzz<F>& sum) {
    normalize(target, &sum, 1);
}

// Adds its parts to each crowded bucket. The blocks take turns through all classes, from the largest teams on. A team's
// members lie far apart, so that whole warps fall idle as their sums are joined.
template <class F, class Point>
INLINE void merge_parts(Point* buckets, const Point* parts, const LaneCounts* counts, const Crowded* crowded) {
    uint32_t turn = blockIdx.x;
#pragma unroll 1
    for (uint32_t c = 0; c < TEAM_CLASSES; c++) {
        const uint32_t teams = 1 << c, members = POINT_THREADS >> c, member = threadIdx.x >> c;
        const uint32_t begin = start_of(counts->crowded, c), end = counts->crowded[c];
        const uint32_t turns = (end - begin + teams - 1) >> c;
#pragma unroll 1
        for (; turn < turns; turn += gridDim.x) {
            const uint32_t place = begin + turn * teams + threadIdx.x % teams;
            const Crowded own = crowded[min(place, end - 1)];
            const uint32_t terms = place < end ? own.parts + 1 : 0;
            Xyzz<F> sum = sum_of<F>(member, terms, members, [&](uint32_t i) {
                return i == own.parts ? buckets + own.bucket : parts + own.first_part + i;
            });
            sum_over_block(sum, teams);
            if (member == 0 && place < end) store(buckets + own.bucket, sum);
        }
        turn -= turns;  // The next class begins with the block after this one's last.
    }
}
