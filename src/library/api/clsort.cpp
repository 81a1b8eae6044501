// The C interface: no exception passes it.
#include <array>
#include <new>

#include "api/sorter.hpp"
#include "api/validate.hpp"
#include "engine/reserve.hpp"
#include "runtime/devices.hpp"
#include "runtime/hardship.hpp"
#include "runtime/process.hpp"
#include "trial/audit.hpp"

namespace clsort {
namespace {

/// What the shared sorter may keep between sorts, since nobody can destroy it.
constexpr std::uint64_t shared_sorter_keeps = 256 << 20;

/// Fixed, so that reporting a lack of memory needs none.
thread_local std::array<char, 4096> last_error{};

/// How this thread's latest sort ran.
thread_local std::array<char, 64> last_path{};
thread_local std::array<char, 2048> last_detour{};

template <std::size_t size>
void keep(std::array<char, size>& place, std::string_view text) {
    place[text.copy(place.data(), size - 1)] = '\0';
}

void note_path(const PreparedSort& sort) {
    keep(last_path, sort.path);
    keep(last_detour, sort.detour);
}

clsort_status fail(clsort_status status, std::string_view cause) {
    keep(last_error, cause);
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
    const Visit visit;
    try {
        try {
            claim_driver();
            work();
            return CLSORT_OK;
        } catch (const cl::Error& error) {
            const bool memory = error.err() == CL_MEM_OBJECT_ALLOCATION_FAILURE || error.err() == CL_OUT_OF_HOST_MEMORY;
            const std::string causes = hardships() + fork_hint();
            return fail(memory ? CLSORT_OUT_OF_MEMORY : CLSORT_DEVICE_FAILURE,
                        describe(error) + (causes.empty() ? "" : ".") + causes);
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

/// Runs work(sorter).
template <class Work>
clsort_status with_sorter(clsort_sorter* sorter, Work work) noexcept {
    return guarded([&] {
        require_present(sorter, "the sorter");
        work(*sorter);
    });
}

clsort_sorter* create_on(const cl::CommandQueue& queue) {
    check_alive_after_fork(queue);
    return new clsort_sorter{queue};
}

clsort_sorter* create_on_best_device() {
    const cl::Device device = select_device(take_inventory(), {}).device;
    const cl::Context context{device};
    return create_on(cl::CommandQueue{context, device});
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
        *sorter = queue != nullptr ? create_on(cl::CommandQueue{queue, true}) : create_on_best_device();
    });
}

void clsort_destroy(clsort_sorter* sorter) {
    const Visit visit;
    if (!driver_lost_to_fork()) {
        delete sorter;
    }
}

clsort_status clsort_set_option(clsort_sorter* sorter, uint32_t option, uint64_t value) {
    return guarded([&] {
        if (option == CLSORT_OPTION_CHECK_RESULTS) {
            (sorter != nullptr ? *sorter : shared_sorter()).change_settings([&](auto& settings) {
                settings.check_results = value != 0;
            });
            return;
        }
        require_present(sorter, "the sorter");
        if (option != CLSORT_OPTION_DEVICE_MEMORY) {
            throw Rejection{CLSORT_BAD_ARGUMENT, "there is no option {}", option};
        }
        const std::uint64_t limit = value > 0 ? value : uncapped;
        sorter->change_settings([&](auto& settings) { settings.method.memory_limit = limit; });
        sorter->engine.trim(limit);
    });
}

clsort_status clsort_reserve(clsort_sorter* sorter, const clsort_request* request) {
    return with_sorter(
        sorter, [&](clsort_sorter& self) { reserve(self.engine, read_call(request).request, self.settings().method); });
}

clsort_status clsort_enqueue(clsort_sorter* sorter, const clsort_request* request, uint32_t wait_count,
                             const cl_event* wait_list, cl_event* done) {
    return with_sorter(sorter, [&](clsort_sorter& self) {
        const Call call = read_call(request);
        const cl::Context& context = self.engine.programs().context();
        cl::Event event;
        note_path(*self.engine.enqueue(call.request, self.settings().method, device_arrays(call, context),
                                       read_wait_list(wait_count, wait_list, context),
                                       done != nullptr ? &event : nullptr));
        if (done != nullptr) {
            *done = std::exchange(event(), nullptr);
        }
    });
}

clsort_status clsort_finish(clsort_sorter* sorter) {
    return with_sorter(sorter, [&](clsort_sorter& self) {
        const Mishaps mishaps = self.engine.finish();
        constexpr const char* bad_offsets =
            "a sort was skipped, because its offsets in device memory do not start at 0, or fall, or do not end at the "
            "count";
        if (mishaps.failed) {
            throw Rejection{CLSORT_DEVICE_FAILURE, "a sort failed, or an event of its wait list did{}{}",
                            mishaps.bad_offsets ? "; and " : "", mishaps.bad_offsets ? bad_offsets : ""};
        }
        if (mishaps.bad_offsets) {
            throw Rejection{CLSORT_BAD_OFFSETS, "{}", bad_offsets};
        }
    });
}

clsort_status clsort_sort_host(clsort_sorter* sorter, const clsort_request* request) {
    return guarded([&] {
        const Call call = read_call(request);
        const HostPointers data = host_arrays(call);
        clsort_sorter& self = sorter != nullptr ? *sorter : shared_sorter();
        const auto [method, check_results] = self.settings();
        const auto audit = check_results ? std::optional{Audit{call.request, data}} : std::nullopt;
        std::unique_lock lock{self.host_mutex};
        const std::shared_ptr<const PreparedSort> sort = self.host.sort(call.request, method, data);
        if (sorter == nullptr) {
            self.host.trim(shared_sorter_keeps);
        }
        lock.unlock();
        note_path(*sort);
        if (const auto fault = audit ? audit->find_fault() : std::nullopt) {
            self.engine.pathfinder().give_up(*sort,
                                             fmt::format("in a sort of {} keys, {}", call.request.count, *fault));
            const DeviceFacts& facts = self.engine.facts();
            throw Rejection{CLSORT_WRONG_RESULT,
                            "{} gave a wrong result on {} with its driver, {} {}: {}",
                            sort->path,
                            facts.name,
                            facts.platform,
                            facts.driver,
                            *fault};
        }
    });
}

const char* clsort_last_path() {
    return last_path.data();
}

const char* clsort_last_path_reason() {
    return last_detour.data();
}

clsort_status clsort_wait_event(cl_event event) {
    return guarded([&] {
        require_present(event, "the event");
        const cl::Event awaited{event, true};
        awaited.wait();
        // Some drivers' waits succeed whatever came of the event.
        if (const cl_int status = awaited.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>(); status < CL_COMPLETE) {
            throw Rejection{CLSORT_DEVICE_FAILURE, "the event failed, with status {}", status};
        }
    });
}

void clsort_release_event(cl_event event) {
    const Visit visit;
    if (event != nullptr && !driver_lost_to_fork()) {
        clReleaseEvent(event);
    }
}

const char* clsort_last_error() {
    return last_error.data();
}

const char* clsort_version() {
    return CLSORT_VERSION;
}
