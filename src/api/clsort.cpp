// The C interface: no exception passes it.
#include <array>
#include <new>

#include "algorithms/reserve.hpp"
#include "api/sorter.hpp"
#include "api/validate.hpp"
#include "runtime/devices.hpp"

namespace clsort {
namespace {

/// What the shared sorter may keep between sorts, since nobody can destroy it.
constexpr std::uint64_t shared_sorter_keeps = 256 << 20;

/// Fixed, so that reporting a lack of memory needs none.
thread_local std::array<char, 4096> last_error{};

clsort_status fail(clsort_status status, std::string_view cause) {
    last_error[cause.copy(last_error.data(), last_error.size() - 1)] = '\0';
    return status;
}

clsort_status status_of(Fault fault) {
    switch (fault) {
        case Fault::usage: return CLSORT_BAD_ARGUMENT;
        case Fault::no_device: return CLSORT_NO_DEVICE;
        default: return CLSORT_DEVICE_FAILURE;
    }
}

template <class Work>
clsort_status guarded(Work work) noexcept {
    try {
        try {
            work();
            return CLSORT_OK;
        } catch (const cl::Error& error) {
            const bool memory = error.err() == CL_MEM_OBJECT_ALLOCATION_FAILURE || error.err() == CL_OUT_OF_HOST_MEMORY;
            return fail(memory ? CLSORT_OUT_OF_MEMORY : CLSORT_DEVICE_FAILURE, describe(error));
        }
    } catch (const Rejection& error) {
        return fail(error.status(), error.what());
    } catch (const TooLittleMemory& error) {
        return fail(CLSORT_OUT_OF_MEMORY, error.what());
    } catch (const Error& error) {
        return fail(status_of(error.fault()), error.what());
    } catch (const std::bad_alloc&) {
        return fail(CLSORT_OUT_OF_MEMORY, "out of host memory");
    } catch (const std::exception& error) {
        return fail(CLSORT_DEVICE_FAILURE, error.what());
    }
}

void require_present(const void* pointer, const char* what) {
    if (pointer == nullptr) {
        throw Rejection{CLSORT_BAD_ARGUMENT, "{} is null", what};
    }
}

/// Runs work(sorter) as the only thread that uses it.
template <class Work>
clsort_status exclusively(clsort_sorter* sorter, Work work) noexcept {
    return guarded([&] {
        require_present(sorter, "the sorter");
        const std::lock_guard lock{sorter->mutex};
        work(*sorter);
    });
}

clsort_sorter* create_on_best_device() {
    const cl::Device device = select_device(take_inventory(), {}).device;
    const cl::Context context{device};
    return new clsort_sorter{cl::CommandQueue{context, device}};
}

/// It is never destroyed: OpenCL calls are not safe while a process exits.
clsort_sorter& shared_sorter() {
    static clsort_sorter* const sorter = create_on_best_device();
    return *sorter;
}

}  // namespace
}  // namespace clsort

using namespace clsort;

clsort_status clsort_create(cl_command_queue queue, clsort_sorter** sorter) {
    return guarded([&] {
        require_present(sorter, "the place for the sorter");
        *sorter = nullptr;
        *sorter = queue != nullptr ? new clsort_sorter{cl::CommandQueue{queue, true}} : create_on_best_device();
    });
}

void clsort_destroy(clsort_sorter* sorter) {
    delete sorter;
}

clsort_status clsort_set_option(clsort_sorter* sorter, uint32_t option, uint64_t value) {
    return exclusively(sorter, [&](clsort_sorter& self) {
        if (option != CLSORT_OPTION_DEVICE_MEMORY) {
            throw Rejection{CLSORT_BAD_ARGUMENT, "there is no option {}", option};
        }
        self.method.memory_limit = value > 0 ? value : uncapped;
        self.engine.trim(self.method.memory_limit);
    });
}

clsort_status clsort_reserve(clsort_sorter* sorter, const clsort_request* request) {
    return exclusively(
        sorter, [&](clsort_sorter& self) { reserve(self.engine, self.host, read_call(request).request, self.method); });
}

clsort_status clsort_enqueue(clsort_sorter* sorter, const clsort_request* request, uint32_t wait_count,
                             const cl_event* wait_list, cl_event* done) {
    return exclusively(sorter, [&](clsort_sorter& self) {
        const Call call = read_call(request);
        const cl::Context context = self.engine.queue().getInfo<CL_QUEUE_CONTEXT>();
        cl::Event event;
        self.engine.enqueue(call.request, self.method, device_arrays(call, context),
                            read_wait_list(wait_count, wait_list, context), done != nullptr ? &event : nullptr);
        if (done != nullptr) {
            *done = std::exchange(event(), nullptr);
        }
    });
}

clsort_status clsort_finish(clsort_sorter* sorter) {
    return guarded([&] {
        require_present(sorter, "the sorter");
        // The long wait is outside the lock, so other threads can go on enqueuing.
        sorter->engine.queue().finish();
        const std::lock_guard lock{sorter->mutex};
        if (sorter->engine.found_bad_offsets()) {
            throw Rejection{CLSORT_BAD_OFFSETS,
                            "a sort was skipped, because its offsets in device memory do not start at 0, or fall, or "
                            "do not end at the count"};
        }
    });
}

clsort_status clsort_sort_host(clsort_sorter* sorter, const clsort_request* request) {
    return guarded([&] {
        const Call call = read_call(request);
        const HostPointers data = host_arrays(call);
        clsort_sorter& self = sorter != nullptr ? *sorter : shared_sorter();
        const std::lock_guard lock{self.mutex};
        self.host.sort(call.request, self.method, data);
        if (sorter == nullptr) {
            self.host.trim(shared_sorter_keeps);
        }
    });
}

clsort_status clsort_wait_event(cl_event event) {
    return guarded([&] {
        require_present(event, "the event");
        cl::Event{event, true}.wait();
    });
}

void clsort_release_event(cl_event event) {
    if (event != nullptr) {
        clReleaseEvent(event);
    }
}

const char* clsort_last_error() {
    return last_error.data();
}

const char* clsort_version() {
    return CLSORT_VERSION;
}
