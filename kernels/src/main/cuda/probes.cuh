// Lets the self-test see the field arithmetic itself, on operands that points and transforms would never produce.
#pragma once
#include "curve.cuh"

// Five results for each pair of operands.
template <class F>
INLINE void probe_field(F* results, const F* operands, uint32_t pairs) {
    uint32_t i = thread_index();
    if (i >= pairs) return;
    const F a = operands[2 * i], b = operands[2 * i + 1];
    results += 5 * i;
    results[0] = a + b;
    results[1] = a - b;
    results[2] = a * b;
    results[3] = a.squared();
    results[4] = F::sum_of_products(a, b, b, b);
}

KERNEL(POINT_THREADS) probe_fr(Fr* results, const Fr* operands, uint32_t pairs) {
    probe_field(results, operands, pairs);
}

KERNEL(POINT_THREADS) probe_fp(InlinedFp* results, const InlinedFp* operands, uint32_t pairs) {
    probe_field(results, operands, pairs);
}
