// Buckets in affine coordinates. AffineBuckets.java runs the kernels.
//
// An affine addition takes a division, and a block shares one inversion among hundreds of them (Montgomery's trick).
// That leaves 5 products and a square where XYZZ has 8 and 2, for three times the memory traffic. So a thread owns many
// lanes, every thread_count-th by rank, and in round j it adds term j of each that has one.
#pragma once
#include <cstring>

#include "msm/lanes.cuh"

constexpr uint32_t OWN_BUCKET = 0xffffffff;

// Lists term j of the lane of each rank at terms[terms_before[j] + rank], so that a round reads them side by side.
template <class F>
INLINE void list_terms(uint32_t* terms, Affine<F>* buckets, uint32_t bucket_count, bool fresh, const uint32_t* sorted,
                       const Lane* lanes, const LaneCounts* counts) {
    const uint32_t rank = thread_index();
    if (rank >= counts->lanes) return;
    const Lane lane = lanes[rank];
    if (lane.length == 0) {
        buckets[lane.target] = {};
        return;
    }
    terms[rank] = !fresh && lane.target < bucket_count ? OWN_BUCKET : sorted[lane.begin];
#pragma unroll 4
    for (uint32_t j = 1; j < lane.length; j++) terms[counts->terms_before[j] + rank] = sorted[lane.begin + j];
}

struct alignas(16) Quad {
    uint32_t words[4];
};

// The slope of a sum and a term is a numerator over a denominator. For equal points it is that of the tangent.
template <class F>
INLINE F tangent_numerator(const F& x) {
    const F xx = x.squared();
    return xx + xx + xx;
}

// A term whose coordinates are loaded only when they are needed, since registers are short.
template <class F>
struct LazyTerm {
    const Affine<F>* point;
    bool negated;

    INLINE F x() const { return load(&point->x); }
    INLINE F y() const { return negated ? -load(&point->y) : load(&point->y); }
};

// An addition that has begun, between two rounds. `begin` multiplies the thread's product by the denominator. `slope`
// takes the inverse of the product up to there, and leaves the inverse of the product before it. The term is read again
// for that, which is less traffic than keeping it.
template <class F>
struct Pending;

// In G1, the sum's y makes way for the numerator times the product so far.
template <>
struct Pending<Fp> {
    Fp x, y;

    static INLINE Pending begin(const Affine<Fp>& sum, const Fp& numerator, const Fp& denominator, Fp& product) {
        const Fp scaled = numerator * product;
        product = product * denominator;
        return {sum.x, scaled};
    }

    INLINE Fp slope(const LazyTerm<Fp>& term, Fp& inverse) const {
        const Fp result = y * inverse;
        Fp denominator = term.x() - x;
        if (denominator.is_zero()) denominator = term.y() + term.y();
        inverse = inverse * denominator;
        return result;
    }
};

// In G2, only the denominator's norm is inverted. It lies in the smaller field, which saves a tenth of the products.
template <>
struct Pending<Fp2> {
    Fp2 x, y;
    Fp norm, product_before;

    static INLINE Pending begin(const Affine<Fp2>& sum, const Fp2&, const Fp2& denominator, Fp& product) {
        const Pending begun = {sum.x, sum.y, denominator.norm(), product};
        product = product * begun.norm;
        return begun;
    }

    INLINE Fp2 slope(const LazyTerm<Fp2>& term, Fp& inverse) const {
        Fp2 denominator = term.x() - x, numerator = term.y() - y;
        const Fp over_norm = inverse * product_before;
        inverse = inverse * norm;
        if (denominator.is_zero()) numerator = tangent_numerator(x), denominator = y + y;
        return denominator.inverse(over_norm) * numerator;
    }
};

// The lanes of a warp are interleaved, so that it reads and writes whole cache lines.
template <class F>
struct PendingTable {
    static constexpr uint32_t QUADS = sizeof(Pending<F>) / sizeof(Quad);

    Quad* quads;

    INLINE Quad* place(uint32_t rank) const { return quads + size_t{rank / WARP} * WARP * QUADS + rank % WARP; }

    INLINE Pending<F> read(uint32_t rank) const {
        Quad own[QUADS];
#pragma unroll
        for (uint32_t i = 0; i < QUADS; i++) own[i] = place(rank)[i * WARP];
        Pending<F> pending;
        memcpy(&pending, own, sizeof own);
        return pending;
    }

    INLINE void write(uint32_t rank, const Pending<F>& pending) const {
        Quad own[QUADS];
        memcpy(own, &pending, sizeof own);
#pragma unroll
        for (uint32_t i = 0; i < QUADS; i++) place(rank)[i * WARP] = own[i];
    }
};

// An addition that needs no slope is pending as its result, with this mark on x.
constexpr uint32_t DONE = 1u << 31;

template <class F>
INLINE Pending<F> begin_addition(const Affine<F>& sum, const Affine<F>& term, Fp& product) {
    auto done = [](Affine<F> result) {
        result.x.top_limb() |= DONE;
        return Pending<F>{result.x, result.y};
    };
    if (term.is_identity()) return done(sum);
    if (sum.is_identity()) return done(term);
    F denominator = term.x - sum.x, numerator = term.y - sum.y;
    if (denominator.is_zero()) {
        if (!(term.y - sum.y).is_zero()) return done({});
        numerator = tangent_numerator(sum.x), denominator = term.y + term.y;
    }
    return Pending<F>::begin(sum, numerator, denominator, product);
}

template <class F>
INLINE Affine<F> finish_addition(Pending<F> begun, const Affine<F>* points, uint32_t index, Fp& inverse) {
    if (begun.x.top_limb() & DONE) {
        begun.x.top_limb() &= ~DONE;
        return {begun.x, begun.y};
    }
    const LazyTerm<F> term = {points + (index & ~NEGATED), index >= NEGATED};
    const F slope = begun.slope(term, inverse), squared = slope.squared(), term_x = term.x();
    const F x = squared - begun.x - term_x, rise = slope * (term_x - x);
    return {x, rise - term.y()};
}

// The inverse of each thread's value. The warps of a block take turns in inverting for all of them.
INLINE Fp inverse_in_block(const Fp& value, uint32_t turn) {
    constexpr uint32_t WARPS = POINT_THREADS / WARP;
    __shared__ Fp values[WARPS][WARP], before[WARPS][WARP];
    const uint32_t warp = threadIdx.x / WARP, lane = threadIdx.x % WARP;
    values[warp][lane] = value;
    __syncthreads();
    if (warp == turn % WARPS) {
        Fp product = values[0][lane];
#pragma unroll 1
        for (uint32_t i = 1; i < WARPS; i++) before[i][lane] = product, product = product * load(&values[i][lane]);
        Fp inverse = product.inverse();
#pragma unroll 1
        for (uint32_t i = WARPS - 1; i > 0; i--) {
            const Fp own = inverse * load(&before[i][lane]);
            inverse = inverse * load(&values[i][lane]);
            values[i][lane] = own;
        }
        values[0][lane] = inverse;
    }
    __syncthreads();
    return values[warp][lane];
}

// One pass over a thread's lanes finishes the additions of a round and begins those of the next, so the passes go up
// and down in turn. Between launches, `products` keeps each thread's product of denominators.
template <class F>
INLINE void add_terms(const Targets<Affine<F>>& targets, const Affine<F>* points, const uint32_t* terms,
                      const Lane* lanes, const LaneCounts* counts, Quad* pending, Fp* products, uint32_t first_round,
                      uint32_t end_round) {
    const uint32_t thread = thread_index(), threads = thread_count();
#pragma unroll 1
    for (uint32_t round = first_round; round < end_round && thread - threadIdx.x < counts->longer[round]; round++) {
        const uint32_t active = counts->longer[round], going_on = counts->longer[round + 1];
        const uint32_t* row = terms + counts->terms_before[round];
        const uint32_t step = round % 2 == 0 ? threads : -threads;
        Fp inverse = {}, product = Fp::one();
        if (round > 0) inverse = inverse_in_block(load(products + thread), blockIdx.x + round);
        uint32_t rank =
            round % 2 == 0 || thread >= active ? thread : thread + (active - 1 - thread) / threads * threads;
#pragma unroll 1
        for (; rank < active; rank += step) {
            const uint32_t index = row[rank], next = rank < going_on ? row[active + rank] : 0;
            Affine<F> sum;
            if (round == 0) {
                sum = index == OWN_BUCKET ? load(targets.buckets + lanes[rank].target) : signed_point(points, index);
            } else {
                const Pending<F> begun = PendingTable<F>{pending}.read(rank);
                prefetch(points + (index & ~NEGATED));
                prefetch(points + (next & ~NEGATED));
                sum = finish_addition(begun, points, index, inverse);
            }
            if (rank < going_on) {
                PendingTable<F>{pending}.write(rank, begin_addition(sum, signed_point(points, next), product));
            } else {
                *targets.at(lanes[rank].target) = sum;
            }
        }
        products[thread] = product;
    }
}

// Sum t is that of `run` points which lie `stride` apart. Seen as a table of that width, the points are cut into blocks
// of `run` rows, and t counts the columns of one block after another.
template <class F, class Point>
INLINE void sum_strided(Xyzz<F>* sums, uint32_t count, const Point* points, uint32_t stride, uint32_t run) {
    const uint32_t t = thread_index();
    if (t >= count) return;
    points += size_t{t / stride} * stride * run + t % stride;
    Xyzz<F> sum = {};
    uint32_t i = 0;
    if constexpr (sizeof(Point) == sizeof(Affine<F>)) {
#pragma unroll 1
        while (i < run && sum.add_if_distinct(points + i * stride, false)) i++;
    }
    if (i < run) {
        sum = {};
#pragma unroll 1
        for (i = 0; i < run; i++) sum.add(load(points + i * stride));
    }
    sums[t] = sum;
}
