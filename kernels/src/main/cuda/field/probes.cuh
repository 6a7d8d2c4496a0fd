// Lets the self-test see the field arithmetic itself, on operands that points and transforms would never produce.
#pragma once
#include "curve/curve.cuh"
#include "field/scalar_field.cuh"

// The first two give five results for a pair of operands: a + b, a - b, a b, a^2 and a b + b^2.
KERNEL(POINT_THREADS) probe_fr(Fr* results, const Fr* operands, uint32_t pairs) {
    uint32_t i = thread_index();
    if (i >= pairs) return;
    const Fr a = operands[2 * i], b = operands[2 * i + 1], all[] = {a + b, a - b, a * b, a * a, (a + b) * b};
    for (int k = 0; k < 5; k++) results[5 * i + k] = all[k];
}

// The operands may be as large as 2p - 1.
KERNEL(POINT_THREADS) probe_fp(Fp* results, const Fp* operands, uint32_t pairs) {
    uint32_t i = thread_index();
    if (i >= pairs) return;
    const Fp a = operands[2 * i], b = operands[2 * i + 1],
             all[] = {a + b, a - b, a * b, a.squared(), Fp::sum_of_products(a, b, b, b)};
    for (int k = 0; k < 5; k++) results[5 * i + k] = all[k].canonical();
}

// For each pair: a b and a^2. Here too the parts may be as large as 2p - 1.
KERNEL(POINT_THREADS) probe_fp2(Fp2* results, const Fp2* operands, uint32_t pairs) {
    uint32_t i = thread_index();
    if (i >= pairs) return;
    const Fp2 a = operands[2 * i], b = operands[2 * i + 1];
    results[2 * i] = (a * b).canonical();
    results[2 * i + 1] = a.squared().canonical();
}
