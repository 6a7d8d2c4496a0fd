// Buckets in affine coordinates. Filler.java and AffineAdder.java run the kernels.
//
// An affine addition takes a division, and a block shares one inversion among thousands of them (Montgomery's trick).
// In G1 that leaves 6 products, in pairs that share a factor, where XYZZ has 10; but it takes three times the memory
// traffic. So a thread owns many lanes, every thread_count-th by rank, and in round j it adds term j of each that has
// one.
#pragma once
#include "msm/lanes.cuh"
#include "staging.cuh"

constexpr uint32_t OWN_BUCKET = 0xffffffff;

// Lists term j of the lane of each rank at terms[terms_before[j] + rank], so that a round reads them side by side.
// A warp reads a lane at a time and writes a round at a time, through a square tile.
template <class F>
INLINE void list_terms(uint32_t* __restrict__ terms, const Lane* lanes, const LaneCounts* counts,
                       const Targets<Affine<F>>& targets, bool fresh, const uint32_t* sorted) {
    __shared__ uint32_t tiles[POINT_THREADS / WARP][WARP][WARP + 1];
    auto& tile = tiles[threadIdx.x / WARP];
    const uint32_t rank = thread_index(), place = rank % WARP;
    const Lane lane = rank < counts->lanes ? lanes[rank] : Lane{};
    if (lane.length > 0) {
        terms[rank] = !fresh && lane.target < targets.bucket_count ? OWN_BUCKET : sorted[lane.begin];
    } else if (rank < counts->lanes) {
        targets.buckets[lane.target] = {};
    }
    const uint32_t longest = __shfl_sync(WHOLE_WARP, lane.length, 0);
    for (uint32_t first = 1; first < longest; first += WARP) {
        uint32_t read[WARP];
#pragma unroll
        for (uint32_t i = 0; i < WARP; i++) {
            const uint32_t begin = __shfl_sync(WHOLE_WARP, lane.begin, i), j = first + place;
            read[i] = j < __shfl_sync(WHOLE_WARP, lane.length, i) ? sorted[begin + j] : 0;
        }
#pragma unroll
        for (uint32_t i = 0; i < WARP; i++) tile[i][place] = read[i];
        __syncwarp();
        for (uint32_t j = first; j < min(first + WARP, lane.length); j++) {
            terms[counts->terms_before[j] + rank] = tile[place][j - first];
        }
        __syncwarp();
    }
}

// The slope of a sum and a term is a numerator over a denominator. For equal points it is that of the tangent.
template <class F>
INLINE F tangent_numerator(const F& x) {
    const F xx = x.squared();
    return xx + xx + xx;
}

// A step of Montgomery's trick, in either direction: returns `running` times `value`, and multiplies it by `next`.
INLINE Fp take_step(Fp& running, Fp value, Fp next) {
    running.scale(value, next);
    running = next;
    return value;
}

// A thread's place in shared memory.
template <class F>
using Slot = Interleaved<F, POINT_THREADS>;

// A term that waits in shared memory. Its coordinates are read only when they are needed, since registers are short.
template <class F>
struct LazyTerm {
    Slot<F> slot;
    bool negated;

    static INLINE void fetch(const Slot<F>& slot, const Affine<F>* points, uint32_t index) {
        Slot<Affine<F>>{slot.first}.fetch(points + (index & ~NEGATED));
    }

    INLINE F x() const { return slot.read(); }
    INLINE F y() const { return negated ? -slot.after(1).read() : slot.after(1).read(); }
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
        return {sum.x, take_step(product, numerator, denominator)};
    }

    INLINE Fp slope(const LazyTerm<Fp>& term, Fp& inverse) const {
        Fp denominator = term.x() - x;
        if (denominator.is_zero()) denominator = term.y() + term.y();
        return take_step(inverse, y, denominator);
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
        const Fp over_norm = take_step(inverse, product_before, norm);
        Fp2 denominator = term.x() - x, numerator = term.y() - y;
        if (denominator.is_zero()) numerator = tangent_numerator(x), denominator = y + y;
        return denominator.inverse(over_norm) * numerator;
    }
};

// The lanes of a warp are interleaved, so that it reads and writes whole cache lines.
template <class F>
INLINE Interleaved<Pending<F>, WARP> pending_at(Quad* table, uint32_t rank) {
    return {table + size_t{rank / WARP} * WARP * (sizeof(Pending<F>) / sizeof(Quad)) + rank % WARP};
}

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

// The x of a sum, and how far the line rises from there to the term.
static __device__ __noinline__ FpPair follow_line(FpLimbs slope, FpLimbs x, FpLimbs term_x) {
    const FpFactor shared(slope);
    const Fp sum_x = Fp{shared.times(slope)} - Fp{x} - Fp{term_x};
    return {sum_x.limbs, shared.times((Fp{term_x} - sum_x).limbs)};
}

INLINE Affine<Fp> sum_on_line(const Fp& slope, const Fp& x, const LazyTerm<Fp>& term) {
    const FpPair found = follow_line(slope.limbs, x.limbs, term.x().limbs);
    return {{found.first}, Fp{found.second} - term.y()};
}

INLINE Affine<Fp2> sum_on_line(const Fp2& slope, const Fp2& x, const LazyTerm<Fp2>& term) {
    const Fp2 squared = slope.squared(), term_x = term.x(), sum_x = squared - x - term_x;
    const Fp2 rise = slope * (term_x - sum_x);
    return {sum_x, rise - term.y()};
}

template <class F>
INLINE Affine<F> finish_addition(Pending<F> begun, const LazyTerm<F>& term, Fp& inverse) {
    if (begun.x.top_limb() & DONE) {
        begun.x.top_limb() &= ~DONE;
        return {begun.x, begun.y};
    }
    return sum_on_line(begun.slope(term, inverse), begun.x, term);
}

// The inverse of each thread's value, with two slots of each as scratch. The warps of a block take turns in inverting
// for all of them.
INLINE Fp inverse_in_block(const Fp& value, uint32_t turn, Quad* slots) {
    constexpr uint32_t WARPS = POINT_THREADS / WARP;
    const uint32_t warp = threadIdx.x / WARP;
    auto values = [&](uint32_t i) { return Slot<Fp>{slots + i * WARP + threadIdx.x % WARP}; };
    auto before = [&](uint32_t i) { return values(i).after(1); };
    values(warp).write(value);
    __syncthreads();
    if (warp == turn % WARPS) {
        Fp product = values(0).read();
#pragma unroll 1
        for (uint32_t i = 1; i < WARPS; i++) before(i).write(product), product = product * values(i).read();
        Fp inverse = product.inverse();
#pragma unroll 1
        for (uint32_t i = WARPS - 1; i > 0; i--)
            values(i).write(take_step(inverse, before(i).read(), values(i).read()));
        values(0).write(inverse);
    }
    __syncthreads();
    return values(warp).read();
}

// A thread's product of denominators.
template <class F>
struct Product {
    Fp value;

    INLINE Fp read() const { return value; }
    INLINE void write(const Fp& product) { value = product; }
};

// G1 lacks the registers for it. G2 has them, and its terms already fill the 48 KiB of shared memory.
template <>
struct Product<Fp> : Slot<Fp> {
    INLINE Product() {
        __shared__ Quad slots[QUADS * POINT_THREADS];
        first = slots + threadIdx.x;
    }
};

// One pass over a thread's lanes finishes the additions of a round and begins those of the next, so the passes go up
// and down in turn. Between launches, `products` keeps each thread's product of denominators.
//
// Terms lie anywhere in memory, and too few threads fit a multiprocessor to hide the wait for them. So they take turns
// in travelling: `to_begin` while an addition is finished, and the next lane's `to_finish` while one is begun.
template <class F>
INLINE void add_terms(const Targets<Affine<F>>& targets, const Affine<F>* points, const uint32_t* terms,
                      const Lane* lanes, const LaneCounts* counts, Quad* pending, Fp* products, uint32_t first_round,
                      uint32_t end_round) {
    __shared__ Quad slots[4 * Slot<F>::QUADS * POINT_THREADS];
    const Slot<F> to_finish = {slots + threadIdx.x}, to_begin = to_finish.after(2);
    Product<F> product;
    const uint32_t thread = thread_index(), threads = thread_count();
#pragma unroll 1
    for (uint32_t round = first_round; round < end_round && thread - threadIdx.x < counts->longer[round]; round++) {
        const uint32_t active = counts->longer[round], going_on = counts->longer[round + 1];
        const uint32_t* row = terms + counts->terms_before[round];
        const uint32_t step = round % 2 == 0 ? threads : -threads;
        Fp inverse = {};
        product.write(Fp::one());
        if (round > 0) inverse = inverse_in_block(load(products + thread), blockIdx.x + round, slots);
        uint32_t rank =
            round % 2 == 0 || thread >= active ? thread : thread + (active - 1 - thread) / threads * threads;
        if (round > 0 && rank < active) LazyTerm<F>::fetch(to_finish, points, row[rank]);
#pragma unroll 1
        for (; rank < active; rank += step) {
            await_copies();
            const bool goes_on = rank < going_on, has_later = round > 0 && rank + step < active;
            const uint32_t index = row[rank], next = goes_on ? row[active + rank] : 0;
            const uint32_t later = has_later ? row[rank + step] : 0;
            Affine<F> sum;
            if (round == 0) {
                if (goes_on) LazyTerm<F>::fetch(to_begin, points, next);
                sum = index == OWN_BUCKET ? load(targets.buckets + lanes[rank].target) : signed_point(points, index);
            } else {
                const Pending<F> begun = pending_at<F>(pending, rank).read();
                // For the next lane. In G1, which has twice the threads, this costs more than it saves.
                if (sizeof(F) > sizeof(Fp) && has_later) {
                    pending_at<F>(pending, rank + step).prefetch();
                    if (rank + step < going_on) prefetch_line(row + (active + rank + step));
                    if (rank + 2 * step < active) prefetch_line(row + (rank + 2 * step));
                }
                if (goes_on) LazyTerm<F>::fetch(to_begin, points, next);
                sum = finish_addition(begun, {to_finish, index >= NEGATED}, inverse);
            }
            await_copies();
            if (has_later) LazyTerm<F>::fetch(to_finish, points, later);
            if (goes_on) {
                const LazyTerm<F> term = {to_begin, next >= NEGATED};
                Fp so_far = product.read();
                pending_at<F>(pending, rank).write(begin_addition(sum, {term.x(), term.y()}, so_far));
                product.write(so_far);
            } else {
                *targets.at(lanes[rank].target) = sum;
            }
        }
        products[thread] = product.read();
    }
}
