// The C interface: no exception passes it.
#include <array>
#include <atomic>
#include <new>

#include "api/host_jobs.hpp"
#include "api/last_path.hpp"
#include "api/small_jobs.hpp"
#include "api/sorter.hpp"
#include "api/validate.hpp"
#include "base/error_hints.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "engine/reserve.hpp"
#include "host/kept_scratch.hpp"
#include "jobs/job.hpp"
#include "os/float_mode.hpp"
#include "os/path.hpp"
#include "os/thread.hpp"
#include "runtime/devices.hpp"
#include "runtime/events/ledger.hpp"
#include "runtime/process.hpp"

namespace clsort {

namespace {

/// Fixed, so that reporting a lack of memory needs none.
thread_local std::array<char, 4096> last_error{};

/// How this thread's latest sort ran. The texts do not count after note_host_path().
thread_local bool last_was_host = false;
thread_local std::array<char, 64> last_path{};
thread_local std::array<char, 256> last_algorithm{};
thread_local std::array<char, 2048> last_reason{};

/// Spares the smallest sorts a look at the shared sorter.
std::atomic<bool> shared_has_options = false;

template <std::size_t size>
void keep(std::array<char, size>& place, std::string_view text) {
    place[text.copy(place.data(), size - 1)] = '\0';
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
    const os::StandardFloats floats;
    os::prepare_to_throw();
    try {
        try {
            work();
            return CLSORT_OK;
        } catch (const cl::Error& error) {
            const bool memory = error.err() == CL_MEM_OBJECT_ALLOCATION_FAILURE || error.err() == CL_OUT_OF_HOST_MEMORY;
            const std::string causes = error_hints() + fork_hint();
            return fail(memory ? CLSORT_OUT_OF_MEMORY : CLSORT_DEVICE_FAILURE,
                        describe(error) + (causes.empty() ? "" : ".") + causes);
        }
    } catch (const Rejection& error) {
        return fail(error.status(), error.what());
    } catch (const TooLittleMemory& error) {
        return fail(CLSORT_OUT_OF_MEMORY, error.what());
    } catch (const Failure& error) {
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

std::unique_ptr<OpenDevice> open_device(const DeviceChoice& choice, bool profiling,
                                        const std::filesystem::path& kernel_dir) {
    // A misspelt type is a bad argument even where there is no driver.
    parse_device_type(choice.type.value_or("all"));
    const cl::Device device = select_device(take_inventory(), choice).device;
    // On some drivers a queue does not keep its context, so this lasts until the engine holds it.
    const cl::Context context{device};
    const cl::CommandQueue queue{context, device,
                                 profiling ? cl::QueueProperties::Profiling : cl::QueueProperties::None};
    check_alive_after_fork(queue);
    return std::make_unique<OpenDevice>(queue, kernel_dir);
}

std::unique_ptr<clsort_sorter> create(const clsort_setup& setup) {
    const auto text = [](const char* given) {
        return given != nullptr ? std::optional<std::string>{given} : std::nullopt;
    };
    const std::filesystem::path kernel_dir = os::path_of(text(setup.kernel_folder).value_or(""));
    if (setup.queue != nullptr) {
        claim_driver();
        const cl::CommandQueue queue{setup.queue, true};
        check_alive_after_fork(queue);
        return std::make_unique<clsort_sorter>(queue, kernel_dir);
    }
    const DeviceChoice choice{text(setup.platform), text(setup.device_type), text(setup.device)};
    auto sorter = std::make_unique<clsort_sorter>(
        [=, profiling = setup.profiling != 0] { return open_device(choice, profiling, kernel_dir); });
    if (choice.platform || choice.type || choice.device || setup.kernel_folder != nullptr) {
        sorter->device.open();
        sorter->named = true;
    }
    return sorter;
}

clsort_sorter& or_shared(clsort_sorter* sorter) {
    if (sorter != nullptr) {
        return *sorter;
    }
    // It is never destroyed, because OpenCL calls are not safe while a process exits. So it may keep only a little.
    static auto* const shared = new clsort_sorter{[] { return open_device({}, false, {}); }, 256 << 20};
    return *shared;
}

template <class Change>
void change_options(clsort_sorter* sorter, Change change) {
    Controls& controls = or_shared(sorter).controls;
    controls.change(change);
    if (sorter == nullptr) {
        shared_has_options = !controls.untouched();
    }
}

void set_number(Settings& settings, std::uint32_t option, std::uint64_t value) {
    switch (option) {
        case CLSORT_OPTION_DEVICE_MEMORY: settings.method.memory_limit = value > 0 ? value : uncapped; break;
        case CLSORT_OPTION_CHECK_RESULTS:
            settings.check_results = value != 0;
            settings.puts_back = value != CLSORT_CHECK_WITHOUT_COPY;
            break;
        case CLSORT_OPTION_LOCAL_SIZE:
            require_argument(value <= 1 << 20 || value == CLSORT_DRIVERS_CHOICE, "no device has a local size of {}",
                             value);
            settings.method.local_size = value == CLSORT_DRIVERS_CHOICE ? drivers_choice : static_cast<unsigned>(value);
            settings.method.local_size = value > 0 ? settings.method.local_size : std::nullopt;
            break;
        default: throw Rejection{CLSORT_BAD_ARGUMENT, "there is no option {} that takes a number", option};
    }
}

void set_text(Settings& settings, std::uint32_t option, const char* text) {
    require_present(text, "the option's text");
    switch (option) {
        case CLSORT_OPTION_ALGORITHM: settings.method.choose(text); break;
        case CLSORT_OPTION_TUNING:
            check_settings(text);
            settings.method.tuning = text;
            break;
        default: throw Rejection{CLSORT_BAD_ARGUMENT, "there is no option {} that takes a text", option};
    }
}

}  // namespace

void note_path(std::string_view path, std::string_view algorithm, std::string_view reason) {
    last_was_host = false;
    keep(last_path, path);
    keep(last_algorithm, algorithm);
    keep(last_reason, reason);
}

void note_host_path() {
    last_was_host = true;
}

}  // namespace clsort

using namespace clsort;

clsort_status clsort_list_devices(void (*visit)(const clsort_device*, void*), void* context) {
    return guarded([&] {
        require_argument(visit != nullptr, "the function to call for each device is null");
        claim_driver();
        for (const DeviceEntry& entry : take_inventory().devices) {
            const DeviceFacts& facts = entry.facts;
            const std::string type{kind_name(facts.kind)};
            const clsort_device device{sizeof device,         entry.platform_index, entry.index,
                                       facts.compute_units,   facts.global_bytes,   facts.platform.c_str(),
                                       facts.name.c_str(),    type.c_str(),         facts.driver.c_str(),
                                       facts.obstacle.c_str()};
            visit(&device, context);
        }
    });
}

clsort_status clsort_create(cl_command_queue queue, clsort_sorter** sorter) {
    clsort_setup setup{};
    setup.size = sizeof setup;
    setup.queue = queue;
    return clsort_create_with(&setup, sorter);
}

clsort_status clsort_create_with(const clsort_setup* setup, clsort_sorter** sorter) {
    return guarded([&] {
        require_present(sorter, "the place for the sorter");
        *sorter = nullptr;
        *sorter = create(read_setup(setup)).release();
    });
}

clsort_status clsort_get_queue(clsort_sorter* sorter, cl_command_queue* queue) {
    return with_sorter(sorter, [&](clsort_sorter& self) {
        require_present(queue, "the place for the queue");
        *queue = self.engine().queue()();
        self.named = true;
    });
}

clsort_status clsort_get_device_name(clsort_sorter* sorter, const char** name) {
    return with_sorter(sorter, [&](clsort_sorter& self) {
        require_present(name, "the place for the name");
        *name = self.engine().facts().name.c_str();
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
        clsort_sorter& self = or_shared(sorter);
        change_options(sorter, [&](auto& settings) { set_number(settings, option, value); });
        if (option == CLSORT_OPTION_DEVICE_MEMORY && value > 0 && self.device.if_open() != nullptr) {
            self.engine().trim(value);
        }
    });
}

clsort_status clsort_set_text_option(clsort_sorter* sorter, uint32_t option, const char* text) {
    return guarded([&] { change_options(sorter, [&](auto& settings) { set_text(settings, option, text); }); });
}

clsort_status clsort_release_memory(clsort_sorter* sorter) {
    return guarded([&] {
        clsort_sorter& self = or_shared(sorter);
        KeptScratch::release();
        if (self.device.if_open() != nullptr) {
            OpenDevice& device = self.device.open();
            const std::lock_guard lock{device.host_mutex};
            device.host.trim(0);
        }
    });
}

clsort_status clsort_reserve(clsort_sorter* sorter, const clsort_request* request) {
    return with_sorter(sorter, [&](clsort_sorter& self) {
        self.engine().report_untold();
        reserve(self.engine(), read_call(request).request, self.controls.settings().method);
    });
}

clsort_status clsort_enqueue(clsort_sorter* sorter, const clsort_request* request, uint32_t wait_count,
                             const cl_event* wait_list, cl_event* done) {
    return with_sorter(sorter, [&](clsort_sorter& self) {
        self.engine().report_untold();
        const Call call = read_call(request);
        const cl::Context& context = self.engine().programs().context();
        cl::Event event;
        const auto sort =
            self.engine().enqueue(call.request, self.controls.settings().method, device_arrays(call, context),
                                  read_wait_list(wait_count, wait_list, context), done != nullptr ? &event : nullptr);
        note_path(sort->path_name, sort->operations, sort->fallback_reason);
        if (done != nullptr) {
            *done = std::exchange(event(), nullptr);
        }
    });
}

clsort_status clsort_finish(clsort_sorter* sorter) {
    return with_sorter(sorter, [&](clsort_sorter& self) {
        if (self.device.if_open() != nullptr) {
            self.engine().finish();
        }
    });
}

clsort_status clsort_sort_host(clsort_sorter* sorter, const clsort_request* request) {
    const bool has_defaults = sorter == nullptr ? !shared_has_options : !sorter->named && sorter->controls.untouched();
    if (has_defaults && sort_at_once(request)) {
        note_host_path();
        return CLSORT_OK;
    }
    return guarded([&] {
        if (sorter != nullptr && sorter->device.if_open() != nullptr && !driver_lost_to_fork()) {
            sorter->engine().report_untold();
        }
        const Call call = read_call(request);
        const auto [known, data, offsets] = check_host_input(call.request, host_arrays(call));
        do_host_job(or_shared(sorter), known, data);
        if (const auto check = job_of(known).check_outcome) {
            check(known, data);
        }
    });
}

clsort_status clsort_sort_keys(void* keys, uint64_t count, uint32_t key_type, uint32_t descending) {
    if (!shared_has_options && sort_at_once(keys, count, key_type, descending)) {
        note_host_path();
        return CLSORT_OK;
    }
    clsort_request request{};
    request.size = sizeof request;
    request.key_type = key_type;
    request.descending = descending;
    request.count = count;
    request.keys.host = keys;
    return clsort_sort_host(nullptr, &request);
}

const char* clsort_last_path() {
    return last_was_host ? "host" : last_path.data();
}

const char* clsort_last_algorithm() {
    return last_was_host ? "host" : last_algorithm.data();
}

const char* clsort_last_path_reason() {
    return last_was_host ? "" : last_reason.data();
}

clsort_status clsort_wait_event(cl_event event) {
    return guarded([&] {
        claim_driver();
        require_present(event, "the event");
        const cl::Event awaited{event, true};
        const cl_int waited = clWaitForEvents(1, &event);
        // Some drivers' waits succeed whatever came of the event.
        const cl_int status = awaited.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>();
        if (status < CL_COMPLETE) {
            throw Rejection{CLSORT_DEVICE_FAILURE, "the event failed, with status {}", status};
        }
        if (waited != CL_SUCCESS) {
            throw cl::Error{waited, "clWaitForEvents"};
        }
        Ledger::report_for_event(awaited);
    });
}

void clsort_release_event(cl_event event) {
    const Visit visit;
    if (event != nullptr && !driver_lost_to_fork()) {
        clReleaseEvent(event);
        Ledger::tidy();
    }
}

const char* clsort_last_error() {
    return last_error.data();
}

void clsort_limit_threads(uint32_t most) {
    cap_threads(most);
}

uint32_t clsort_thread_count() {
    return usable_threads();
}

const char* clsort_version() {
    return CLSORT_VERSION;
}
