// The kernels that the emulated driver can launch, with the number of their parameters.
#pragma once
#include <map>

#include "emulated_threads.h"
// After the emulation, which it needs.
#include "kernels.cu"

namespace {

constexpr int MAX_PARAMETERS = 13;

std::map<void*, size_t> parameter_counts;

template <class... Parameters>
bool remember(void (*kernel)(Parameters...)) {
    static_assert(sizeof...(Parameters) <= MAX_PARAMETERS);
    parameter_counts[reinterpret_cast<void*>(kernel)] = sizeof...(Parameters);
    return true;
}

template <class... Kernels>
bool remember_all(Kernels... kernels) {
    return (remember(kernels) && ...);
}

#define IN_BOTH_GROUPS(kernel) kernel##_g1, kernel##_g2
const bool registered = remember_all(
    run_formulas, evaluate_rows, fill_twiddles, transform_cyclic_inverse, transform_cyclic_forward,
    transform_negacyclic_inverse, transform_negacyclic_forward, transform_slope, multiply_vectors, combine,
    point_butterflies, turn_last_quarters, twiddle_points, multiply_points, claim_card, give_way, recode_plain,
    recode_reversed, recode_gathered, recode_selected, recode_patterns, count_bins, fill_bins, count_leaves,
    fill_leaves, place_parts, sort_leaves, count_lanes, place_lanes, rank_lanes, list_strided, fill_random, probe_fr,
    probe_fp, probe_fp2, IN_BOTH_GROUPS(sum_lanes), IN_BOTH_GROUPS(merge_parts_xyzz), IN_BOTH_GROUPS(weigh_buckets),
    IN_BOTH_GROUPS(list_terms), IN_BOTH_GROUPS(add_terms), IN_BOTH_GROUPS(merge_parts_affine),
    IN_BOTH_GROUPS(sum_strided_affine), IN_BOTH_GROUPS(sum_strided_xyzz), IN_BOTH_GROUPS(sum_patterns),
    IN_BOTH_GROUPS(sum_runs), IN_BOTH_GROUPS(multiply_base), IN_BOTH_GROUPS(normalize_points));

}  // namespace
