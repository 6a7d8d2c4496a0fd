// The faults that a test can ask of the emulated driver, by emulator_set() or by the variable EMULATED_<NAME>.
//
//   INIT_RESULT      what cuInit returns
//   MIG              1: both GPUs are slices of one card; 2: the same, and the driver gives the slices one UUID
//   LARGEST_PIN      the most bytes in one pin
//   PIN_LIMIT        the most bytes in all pins
//   BAD_CARD         the GPU to which the rest apply
//   FREE_BYTES       what other programs leave of its memory
//   DESCRIBE_RESULT  what asking for its name returns
//   OPEN_RESULT      what making a context on it returns
//   ALLOCATE_RESULT  what its allocations return
//   LAUNCH_RESULT    what its launches return
#pragma once

#include <cstdlib>
#include <map>
#include <set>
#include <string>

namespace faults {

inline std::map<std::string, long> settings;

inline long setting(const std::string& name, long otherwise) {
    if (settings.count(name)) return settings[name];
    const char* text = getenv(("EMULATED_" + name).c_str());
    return text ? atol(text) : otherwise;
}

inline long of_card(long card, const std::string& name, long otherwise) {
    return card == setting("BAD_CARD", -1) ? setting(name, otherwise) : otherwise;
}

// The errors of which cuda.h 12.9 says that the process must be terminated, or that the context cannot be used again.
inline bool is_sticky(long result) {
    return std::set<long>{226, 700, 702, 710, 714, 715, 716, 717, 718, 719, 721, 810, 911}.count(result);
}

}  // namespace faults
