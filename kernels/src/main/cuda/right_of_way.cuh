// Lets an urgent proof have the card while another prover's long kernels are queued. RightOfWay.java runs them.
//
// A stream's priority counts only when a block ends, and a kernel whose blocks are all running gives none of them up.
#pragma once
#include "threads.cuh"

// A claim runs out by itself, so that a proof which fails cannot keep it.
__device__ volatile uint64_t claimed_until;

KERNEL(1) claim_card(uint32_t nanos) { claimed_until = nanos == 0 ? 0 : nanos_now() + nanos; }

KERNEL(1) give_way() {
    while (nanos_now() < claimed_until) __nanosleep(20000);
}
