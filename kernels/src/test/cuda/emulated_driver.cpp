// A libcuda.so.1 with two GPUs that run the real kernels on the CPU, for tests of everything above it.
//
// It is harsher than a real driver. New memory is garbage and ends at a guard page. Queued work runs only when someone
// waits, and the streams then take turns in running as early as they can, so a missing wait gives a wrong result.
#include <dlfcn.h>

#include <chrono>
#include <cstdio>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "emulated_faults.h"
#include "emulated_kernels.h"

namespace {

enum Result : int {
    SUCCESS = 0,
    INVALID_VALUE = 1,
    OUT_OF_MEMORY = 2,
    INVALID_CONTEXT = 201,
    NOT_FOUND = 500,
    LAUNCH_OUT_OF_RESOURCES = 701,
    ALREADY_REGISTERED = 712
};

constexpr int DEVICES = 2, CAPABILITY_MAJOR = 75;
constexpr size_t DEVICE_BYTES = size_t{4} << 30, PAGE = 4096;

struct Moment {
    bool reached = false;
    std::chrono::steady_clock::time_point time;
};

struct Event {
    std::shared_ptr<Moment> last;
};

struct Stream {
    struct Step {
        std::shared_ptr<Moment> after;
        std::function<void()> run;
    };
    intptr_t context;
    std::deque<Step> steps;
};

std::mutex lock;
thread_local intptr_t current_context;
std::vector<Stream*> streams;
std::map<char*, size_t> allocations, pins;
long calls_until_fault = -1;
std::map<intptr_t, Result> dead_contexts;

bool fault_is_due() { return calls_until_fault >= 0 && calls_until_fault-- == 0; }

bool inside(const std::map<char*, size_t>& ranges, const void* address, size_t bytes) {
    char* begin = static_cast<char*>(const_cast<void*>(address));
    auto range = ranges.upper_bound(begin);
    return range != ranges.begin() && (--range, begin + bytes <= range->first + range->second);
}

bool overlaps(const std::map<char*, size_t>& ranges, const void* address, size_t bytes) {
    char* begin = static_cast<char*>(const_cast<void*>(address));
    auto range = ranges.lower_bound(begin + bytes);
    return range != ranges.begin() && (--range, range->first + range->second > begin);
}

// A sticky error drops the context's work, and fails all its later calls.
Result injected(const char* name) {
    auto result = static_cast<Result>(faults::of_card(current_context - 1, name, SUCCESS));
    if (faults::is_sticky(result)) {
        dead_contexts[current_context] = result;
        for (Stream* stream : streams) {
            if (stream->context == current_context) stream->steps.clear();
        }
    }
    return result;
}

Result context_state() {
    if (current_context == 0) return INVALID_CONTEXT;
    return dead_contexts.count(current_context) ? dead_contexts[current_context] : SUCCESS;
}

void run_until(const std::function<bool()>& done) {
    static size_t favourite;
    favourite++;
    while (!done()) {
        for (size_t i = 0; i < streams.size(); i++) {
            auto& steps = streams[(favourite + i) % streams.size()]->steps;
            if (!steps.empty() && (!steps.front().after || steps.front().after->reached)) {
                steps.front().run();
                steps.pop_front();
                break;
            }
        }
    }
}

Result enqueue(Stream* stream, std::function<void()> run, std::shared_ptr<Moment> after = nullptr) {
    if (stream->context != current_context) return INVALID_CONTEXT;
    stream->steps.push_back({std::move(after), std::move(run)});
    return SUCCESS;
}

// A copy with pageable memory is over when the call returns. Its host side must lie in one pin, or touch none.
Result copy(Stream* stream, void* to, const void* from, size_t bytes, const void* device, const void* host) {
    if (!inside(allocations, device, bytes)) return INVALID_VALUE;
    if (overlaps(pins, host, bytes) && !inside(pins, host, bytes)) return INVALID_VALUE;
    Result result = enqueue(stream, [=] { memcpy(to, from, bytes); });
    if (!inside(pins, host, bytes)) run_until([&] { return stream->steps.empty(); });
    return result;
}

size_t whole_pages(size_t bytes) { return (bytes + PAGE - 1) / PAGE * PAGE; }
size_t aligned(size_t bytes) { return (bytes + 15) / 16 * 16; }

}  // namespace

#define LOCKED std::lock_guard<std::mutex> guard(lock)
#define IN_CONTEXT \
    LOCKED;        \
    if (Result state = context_state()) return state

extern "C" {

// For tests: makes an allocation or a launch fail after so many have worked, and counts what is not freed.
void emulator_fail_after(long calls) {
    LOCKED;
    calls_until_fault = calls;
}

long emulator_live_resources() {
    LOCKED;
    return static_cast<long>(allocations.size() + pins.size() + streams.size());
}

long emulator_pins() {
    LOCKED;
    return static_cast<long>(pins.size());
}

void emulator_set(const char* name, long value) {
    LOCKED;
    faults::settings[name] = value;
}

void emulator_mend() {
    LOCKED;
    faults::settings.clear();
    dead_contexts.clear();
}

Result cuInit(unsigned) { return static_cast<Result>(faults::setting("INIT_RESULT", SUCCESS)); }
Result cuDeviceGetCount(int* count) { return *count = DEVICES, SUCCESS; }
Result cuDeviceGet(int* device, int ordinal) { return *device = ordinal, ordinal < DEVICES ? SUCCESS : INVALID_VALUE; }
Result cuDeviceGetName(char* name, int size, int device) {
    return snprintf(name, size, "Emulated GPU %d", device),
           static_cast<Result>(faults::of_card(device, "DESCRIBE_RESULT", SUCCESS));
}
Result cuDeviceGetUuid(char* uuid, int device) {
    return memset(uuid, faults::setting("MIG", 0) ? 0xa0 : 0xa0 + device, 16), SUCCESS;
}
Result cuDeviceGetUuid_v2(char* uuid, int device) {
    if (faults::setting("MIG", 0) != 1) return cuDeviceGetUuid(uuid, device);
    return memset(uuid, 0xb0 + device, 16), SUCCESS;
}
Result cuDeviceGetPCIBusId(char* id, int size, int device) {
    return snprintf(id, size, "FFFF:0%d:00.0", device), SUCCESS;
}
Result cuDeviceGetAttribute(int* value, int which, int) { return *value = which == CAPABILITY_MAJOR ? 9 : 1, SUCCESS; }
Result cuDeviceTotalMem_v2(size_t* bytes, int) { return *bytes = DEVICE_BYTES, SUCCESS; }
Result cuMemGetInfo_v2(size_t* free, size_t* total) {
    IN_CONTEXT;
    *total = DEVICE_BYTES;
    *free = faults::of_card(current_context - 1, "FREE_BYTES", DEVICE_BYTES);
    return SUCCESS;
}
Result cuDevicePrimaryCtxSetFlags_v2(int, unsigned) { return SUCCESS; }
Result cuDevicePrimaryCtxRetain(intptr_t* context, int device) {
    *context = device + 1;
    return static_cast<Result>(faults::of_card(device, "OPEN_RESULT", SUCCESS));
}
Result cuDevicePrimaryCtxRelease_v2(int) { return SUCCESS; }
Result cuCtxSetCurrent(intptr_t context) {
    LOCKED;
    current_context = context;
    return context_state();
}
Result cuModuleUnload(void*) { return SUCCESS; }

Result cuModuleLoadData(void** module, const void*) {
    *module = dlopen("libcuda.so.1", RTLD_NOLOAD | RTLD_LAZY);
    return SUCCESS;
}

Result cuModuleGetFunction(void** function, void* module, const char* name) {
    *function = dlsym(module, name);
    return parameter_counts.count(*function) ? SUCCESS : NOT_FOUND;
}

Result cuMemAlloc_v2(char** address, size_t bytes) {
    IN_CONTEXT;
    if (bytes == 0) return INVALID_VALUE;
    if (Result result = injected("ALLOCATE_RESULT")) return result;
    if (fault_is_due()) return OUT_OF_MEMORY;
    char* pages = static_cast<char*>(
        mmap(nullptr, whole_pages(bytes) + PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    memset(pages, 0x5a, whole_pages(bytes));
    mprotect(pages + whole_pages(bytes), PAGE, PROT_NONE);
    *address = pages + whole_pages(bytes) - aligned(bytes);
    allocations[*address] = bytes;
    return SUCCESS;
}

Result cuMemFree_v2(char* address) {
    IN_CONTEXT;
    if (!allocations.count(address)) return INVALID_VALUE;
    size_t bytes = allocations.extract(address).mapped();
    munmap(address + aligned(bytes) - whole_pages(bytes), whole_pages(bytes) + PAGE);
    return SUCCESS;
}

Result cuMemHostRegister_v2(char* address, size_t bytes, unsigned) {
    IN_CONTEXT;
    if (overlaps(pins, address, bytes)) return ALREADY_REGISTERED;
    size_t total = bytes;
    for (auto& pin : pins) total += pin.second;
    if (bytes > static_cast<size_t>(faults::setting("LARGEST_PIN", -1))) return INVALID_VALUE;
    if (total > static_cast<size_t>(faults::setting("PIN_LIMIT", -1))) return OUT_OF_MEMORY;
    pins.emplace(address, bytes);
    return SUCCESS;
}

Result cuMemHostUnregister(char* address) {
    IN_CONTEXT;
    return pins.erase(address) ? SUCCESS : INVALID_VALUE;
}

Result cuStreamCreateWithPriority(Stream** stream, unsigned, int) {
    IN_CONTEXT;
    streams.push_back(*stream = new Stream{current_context, {}});
    return SUCCESS;
}

Result cuStreamSynchronize(Stream* stream) {
    IN_CONTEXT;
    run_until([&] { return stream->steps.empty(); });
    return SUCCESS;
}

Result cuStreamDestroy_v2(Stream* stream) {
    IN_CONTEXT;
    streams.erase(std::find(streams.begin(), streams.end(), stream));
    delete stream;
    return SUCCESS;
}

Result cuMemcpyHtoDAsync_v2(void* device, const void* host, size_t bytes, Stream* stream) {
    IN_CONTEXT;
    return copy(stream, device, host, bytes, device, host);
}

Result cuMemcpyDtoHAsync_v2(void* host, const void* device, size_t bytes, Stream* stream) {
    IN_CONTEXT;
    return copy(stream, host, device, bytes, device, host);
}

Result cuMemsetD8Async(void* device, unsigned char value, size_t bytes, Stream* stream) {
    IN_CONTEXT;
    return inside(allocations, device, bytes) ? enqueue(stream, [=] { memset(device, value, bytes); }) : INVALID_VALUE;
}

// On x86-64 every pointer or integer takes a 64-bit slot, and a function ignores the slots that it has no use for.
Result cuLaunchKernel(void* function, unsigned blocks, unsigned, unsigned, unsigned threads, unsigned, unsigned,
                      unsigned, Stream* stream, uint64_t** parameters, void**) {
    IN_CONTEXT;
    if (Result result = injected("LAUNCH_RESULT")) return result;
    if (fault_is_due()) return LAUNCH_OUT_OF_RESOURCES;
    std::vector<uint64_t> p(MAX_PARAMETERS);
    for (size_t i = 0; i < parameter_counts[function]; i++) p[i] = *parameters[i];
    auto kernel = reinterpret_cast<void (*)(...)>(function);
    return enqueue(stream, [=] {
        fibers::run_grid(blocks, threads, [&] {
            kernel(p[0], p[1], p[2], p[3], p[4], p[5], p[6], p[7], p[8], p[9], p[10], p[11], p[12]);
        });
    });
}

Result cuEventCreate(Event** event, unsigned) { return *event = new Event, SUCCESS; }
Result cuEventDestroy_v2(Event* event) { return delete event, SUCCESS; }

Result cuEventRecord(Event* event, Stream* stream) {
    IN_CONTEXT;
    auto moment = event->last = std::make_shared<Moment>();
    return enqueue(stream, [=] { *moment = {true, std::chrono::steady_clock::now()}; });
}

Result cuStreamWaitEvent(Stream* stream, Event* event, unsigned) {
    IN_CONTEXT;
    return enqueue(stream, [] {}, event->last);
}

Result cuEventSynchronize(Event* event) {
    IN_CONTEXT;
    run_until([&] { return !event->last || event->last->reached; });
    return SUCCESS;
}

Result cuEventElapsedTime(float* milliseconds, Event* start, Event* end) {
    IN_CONTEXT;
    if (!start->last || !start->last->reached || !end->last || !end->last->reached) return INVALID_VALUE;
    *milliseconds = std::chrono::duration<float, std::milli>(end->last->time - start->last->time).count();
    return SUCCESS;
}
}
