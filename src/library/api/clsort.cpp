// The C interface: no exception passes it.
#include <array>
#include <atomic>
#include <new>

#include "api/small_jobs.hpp"
#include "api/sorter.hpp"
#include "api/validate.hpp"
#include "base/text.hpp"
#include "engine/reserve.hpp"
#include "ops/operation.hpp"
#include "os/path.hpp"
#include "runtime/checked_event.hpp"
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

/// How this thread's latest sort ran. The two texts do not count if sort_at_once() did it.
thread_local bool last_was_small = false;
thread_local std::array<char, 64> last_path{};
thread_local std::array<char, 2048> last_detour{};

/// The shared sorter is made when a job first needs a device, and its options may be set before that. It is never
/// destroyed: OpenCL calls are not safe while a process exits.
std::atomic<clsort_sorter*> shared_sorter = nullptr;

template <std::size_t size>
void keep(std::array<char, size>& place, std::string_view text) {
    place[text.copy(place.data(), size - 1)] = '\0';
}

void note_path(std::string_view path, std::string_view detour = "") {
    last_was_small = false;
    keep(last_path, path);
    keep(last_detour, detour);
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

std::string describe_faults(std::uint32_t faults) {
    std::string text;
    for (const auto& [bit, words] :
         {std::pair{device::BAD_OFFSETS,
                    "a sort was skipped, because its offsets in device memory fall, or pass the count"},
          {device::BAD_COUNT, "a job was skipped, because its live count is above the capacity, or is not whole rows"},
          {device::BAD_RANK, "a rank or a quantile is out of range"},
          {device::BAD_INDEX, "an index of a gather is out of range"},
          {device::TOO_MANY_GROUPS, "there are more groups than there is room for"}}) {
        text += (faults & bit) != 0 ? fmt::format("{}{}", text.empty() ? "" : "; and ", words) : "";
    }
    return text;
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
        claim_driver();
        require_present(sorter, "the sorter");
        work(*sorter);
    });
}

cl::Device chosen_device(const clsort_setup& setup) {
    const auto text = [](const char* given) {
        return given != nullptr ? std::optional<std::string>{given} : std::nullopt;
    };
    const DeviceChoice choice{text(setup.platform), text(setup.device_type), text(setup.device)};
    // A misspelt type is a bad argument even where there is no driver.
    parse_device_type(choice.type.value_or("all"));
    return select_device(take_inventory(), choice).device;
}

clsort_sorter* create(const clsort_setup& setup) {
    claim_driver();
    // On some drivers a queue does not keep its context, so this lasts until the sorter holds it.
    cl::Context context;
    cl::CommandQueue queue{setup.queue, true};
    if (setup.queue == nullptr) {
        const cl::Device device = chosen_device(setup);
        context = cl::Context{device};
        queue = {context, device, setup.profiling != 0 ? cl::QueueProperties::Profiling : cl::QueueProperties::None};
    }
    check_alive_after_fork(queue);
    auto* sorter = new clsort_sorter{queue, os::path_of(setup.kernel_folder != nullptr ? setup.kernel_folder : "")};
    sorter->named = setup.queue != nullptr || setup.platform != nullptr || setup.device_type != nullptr ||
                    setup.device != nullptr || setup.kernel_folder != nullptr;
    return sorter;
}

clsort_sorter& or_shared(clsort_sorter* sorter) {
    claim_driver();
    if (sorter != nullptr) {
        return *sorter;
    }
    static clsort_sorter* const made = shared_sorter = create({});
    return *made;
}

Controls& controls_of(clsort_sorter* sorter) {
    static auto* const shared = new Controls;
    return sorter != nullptr ? sorter->controls : *shared;
}

bool leaves_the_choice(const clsort_sorter* sorter) {
    return sorter == nullptr || !sorter->named;
}

/// For CLSORT_OPTION_CHECK_RESULTS. After a wrong result it puts the input back.
class ResultCheck {
public:
    ResultCheck(bool wanted, Witness witness, const Request& request, const HostPointers& data) {
        if (wanted) {
            backup_.take(request, data, data);
            audit_.emplace(request, data, witness);
        }
    }

    [[nodiscard]] std::optional<std::string> find_fault() const {
        auto fault = audit_ ? audit_->find_fault() : std::nullopt;
        if (fault) {
            backup_.restore();
        }
        return fault;
    }

private:
    Backup backup_;
    std::optional<Audit> audit_;
};

void sort_here(Algorithm algorithm, bool check_results, const Request& request, const HostPointers& data) {
    const ResultCheck check{check_results, Witness::reference, request, data};
    sort_without_device(algorithm, request, data);
    note_path(info(algorithm).name);
    if (const auto fault = check.find_fault()) {
        throw Rejection{CLSORT_WRONG_RESULT, "{} gave a wrong result: {}", info(algorithm).name, *fault};
    }
}

void sort_on_device(clsort_sorter& sorter, const Settings& settings, const Request& request, const HostPointers& data) {
    const ResultCheck check{settings.check_results, Witness::host_sort, request, data};
    std::unique_lock lock{sorter.host_mutex};
    const std::shared_ptr<const PreparedSort> sort = sorter.host.sort(request, settings.method, data);
    if (&sorter == shared_sorter) {
        sorter.host.trim(shared_sorter_keeps);
    }
    lock.unlock();
    if (!sort) {
        note_path("host");
        return;
    }
    note_path(sort->path, sort->detour);
    if (const auto fault = check.find_fault()) {
        sorter.engine.pathfinder().give_up(*sort, fmt::format("in a sort of {} keys, {}", request.count, *fault));
        const DeviceFacts& facts = sorter.engine.facts();
        throw Rejection{CLSORT_WRONG_RESULT,
                        "{} gave a wrong result on {} with its driver, {} {}: {}",
                        sort->path,
                        facts.name,
                        facts.platform,
                        facts.driver,
                        *fault};
    }
}

void sort_host(clsort_sorter* sorter, const Request& request, const HostPointers& data) {
    const Settings settings = controls_of(sorter).settings();
    if (info(settings.method.algorithm).on_host) {
        sort_here(settings.method.algorithm, settings.check_results, request, data);
    } else if (leaves_the_choice(sorter) && settings.method == Method{} && is_small(request)) {
        sort_here(Algorithm::host, settings.check_results, request, data);
    } else {
        sort_on_device(or_shared(sorter), settings, request, data);
    }
}

void set_number(Settings& settings, std::uint32_t option, std::uint64_t value) {
    switch (option) {
        case CLSORT_OPTION_DEVICE_MEMORY: settings.method.memory_limit = value > 0 ? value : uncapped; break;
        case CLSORT_OPTION_CHECK_RESULTS: settings.check_results = value != 0; break;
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
        case CLSORT_OPTION_ALGORITHM: settings.method.algorithm = find_named(algorithms, text, "algorithm").id; break;
        case CLSORT_OPTION_TUNING:
            tuning_for({}, text);
            settings.method.tuning = text;
            break;
        default: throw Rejection{CLSORT_BAD_ARGUMENT, "there is no option {} that takes a text", option};
    }
}

}  // namespace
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
        *sorter = create(read_setup(setup));
    });
}

clsort_status clsort_get_queue(clsort_sorter* sorter, cl_command_queue* queue) {
    return with_sorter(sorter, [&](clsort_sorter& self) {
        require_present(queue, "the place for the queue");
        *queue = self.engine.queue()();
        self.named = true;
    });
}

clsort_status clsort_get_device_name(clsort_sorter* sorter, const char** name) {
    return with_sorter(sorter, [&](clsort_sorter& self) {
        require_present(name, "the place for the name");
        *name = self.engine.facts().name.c_str();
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
        controls_of(sorter).change([&](auto& settings) { set_number(settings, option, value); });
        if (option == CLSORT_OPTION_DEVICE_MEMORY && value > 0 && (sorter != nullptr || shared_sorter != nullptr)) {
            or_shared(sorter).engine.trim(value);
        }
    });
}

clsort_status clsort_set_text_option(clsort_sorter* sorter, uint32_t option, const char* text) {
    return guarded([&] { controls_of(sorter).change([&](auto& settings) { set_text(settings, option, text); }); });
}

clsort_status clsort_release_memory(clsort_sorter* sorter) {
    return with_sorter(sorter, [](clsort_sorter& self) {
        const std::lock_guard lock{self.host_mutex};
        self.host.trim(0);
    });
}

clsort_status clsort_reserve(clsort_sorter* sorter, const clsort_request* request) {
    return with_sorter(sorter, [&](clsort_sorter& self) {
        reserve(self.engine, read_call(request).request, self.controls.settings().method);
    });
}

clsort_status clsort_enqueue(clsort_sorter* sorter, const clsort_request* request, uint32_t wait_count,
                             const cl_event* wait_list, cl_event* done) {
    return with_sorter(sorter, [&](clsort_sorter& self) {
        const Call call = read_call(request);
        const cl::Context& context = self.engine.programs().context();
        cl::Event event;
        const auto sort =
            self.engine.enqueue(call.request, self.controls.settings().method, device_arrays(call, context),
                                read_wait_list(wait_count, wait_list, context), done != nullptr ? &event : nullptr);
        note_path(sort->path, sort->detour);
        if (done != nullptr) {
            *done = std::exchange(event(), nullptr);
        }
    });
}

clsort_status clsort_finish(clsort_sorter* sorter) {
    return with_sorter(sorter, [&](clsort_sorter& self) {
        const Mishaps mishaps = self.engine.finish();
        const std::string faults = describe_faults(mishaps.faults);
        if (mishaps.failed) {
            throw Rejection{CLSORT_DEVICE_FAILURE, "a sort failed, or an event of its wait list did{}{}",
                            faults.empty() ? "" : "; and ", faults};
        }
        if (!faults.empty()) {
            throw Rejection{CLSORT_BAD_OFFSETS, "{}", faults};
        }
    });
}

clsort_status clsort_sort_host(clsort_sorter* sorter, const clsort_request* request) {
    if (leaves_the_choice(sorter) && controls_of(sorter).untouched() && sort_at_once(request)) {
        last_was_small = true;
        return CLSORT_OK;
    }
    return guarded([&] {
        const Call call = read_call(request);
        const HostPointers data = host_arrays(call);
        const Request known = check_host_input(call.request, data);
        sort_host(sorter, known, data);
        if (const auto check = find_job(known.job_number())->check_outcome) {
            check(known, data);
        }
    });
}

const char* clsort_last_path() {
    return last_was_small ? "host" : last_path.data();
}

const char* clsort_last_path_reason() {
    return last_was_small ? "" : last_detour.data();
}

clsort_status clsort_wait_event(cl_event event) {
    return guarded([&] {
        claim_driver();
        require_present(event, "the event");
        const cl::Event awaited{event, true};
        CheckedEvent::hasten(awaited);
        const cl_int waited = clWaitForEvents(1, &event);
        // Some drivers' waits succeed whatever came of the event.
        const cl_int status = awaited.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>();
        if (status == skipped_status) {
            throw Rejection{CLSORT_BAD_OFFSETS,
                            "the job was skipped, or one that it waited for, because of its offsets or its live count"};
        }
        if (status < CL_COMPLETE) {
            throw Rejection{CLSORT_DEVICE_FAILURE, "the event failed, with status {}", status};
        }
        if (waited != CL_SUCCESS) {
            throw cl::Error{waited, "clWaitForEvents"};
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
