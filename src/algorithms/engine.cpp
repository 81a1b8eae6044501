#include "algorithms/engine.hpp"

#include <algorithm>

#include "data/host_networks.hpp"
#include "runtime/devices.hpp"

namespace clsort {
namespace {

/// For an input that is sorted as it stands.
class IdleDriver final : public Driver {
public:
    void enqueue(Chain& /*chain*/, const DeviceData& /*data*/) override {}
};

std::unique_ptr<Driver> make_driver(const Workshop& workshop) {
    // A single key still needs its index written.
    const Request& request = workshop.problem.request;
    if (request.count < (request.payload == Payload::indices ? 1 : 2)) {
        return std::make_unique<IdleDriver>();
    }
    switch (workshop.algorithm) {
        case Algorithm::radix: return make_radix_driver(workshop);
        case Algorithm::radix_cpu: return make_cpu_driver(workshop);
        case Algorithm::bitonic_fused: return make_fused_driver(workshop);
        default: return make_network_driver(workshop);
    }
}

}  // namespace

Engine::Engine(const cl::CommandQueue& queue, std::filesystem::path kernel_dir)
    : Engine{queue, read_facts(queue.getInfo<CL_QUEUE_DEVICE>()), std::move(kernel_dir)} {}

Engine::Engine(const cl::CommandQueue& queue, DeviceFacts facts, std::filesystem::path kernel_dir)
    : queue_{queue},
      device_{queue.getInfo<CL_QUEUE_DEVICE>()},
      facts_{std::move(facts)},
      programs_{queue.getInfo<CL_QUEUE_CONTEXT>(), device_, std::move(kernel_dir)},
      memory_{queue, facts_} {}

Problem Engine::pose(const Request& request, const Method& method) const {
    if (info(method.algorithm).on_host) {
        throw Error{Fault::usage, "{} does not run on a device", info(method.algorithm).name};
    }
    return {facts_, request, adjust(tuning_for(facts_, request), request, method.tuning), method.local_size};
}

void Engine::check(const Request& request, const Method& method) const {
    check_feasible(method.algorithm, pose(request, method));
}

PreparedSort Engine::prepare(const Request& request, const Method& method) {
    Problem problem = pose(request, method);
    // Each retry gives up a vendor feature or lowers the group limit, so this ends.
    while (true) {
        check_feasible(method.algorithm, problem);
        const Algorithm algorithm = resolve(method.algorithm, problem);
        try {
            return {algorithm, request, make_driver({algorithm, problem, device_, programs_, memory_})};
        } catch (const GroupTooLarge& refused) {
            problem.facts.max_group = std::max(refused.limit, 1U);
        } catch (const BuildFailure&) {
            // A file that the user edited, or a tuning that they chose, must fail as it is.
            if ((problem.tuning.ptx == 0 && problem.tuning.builtins == 0) || !method.tuning.empty() ||
                programs_.has_edits()) {
                throw;
            }
            problem.tuning = portable_tuning(request);
        }
    }
}

void Engine::reserve(cl::Buffer& buffer, std::uint64_t bytes) {
    if (buffer() == nullptr || buffer.getInfo<CL_MEM_SIZE>() < bytes) {
        buffer = cl::Buffer{};
        buffer = memory_.allocate(bytes);
    }
}

void Engine::sort_host(PreparedSort& sort, HostData& data) {
    Chain chain{queue_};
    if (memory_.works_in_place()) {
        const DeviceData borrowed{{memory_.borrow(data.keys)}, {memory_.borrow(data.values)}};
        try {
            sort.driver->enqueue(chain, borrowed);
        } catch (...) {
            // The caller may free the arrays, so nothing may still be running on them.
            clFinish(queue_());
            throw;
        }
        memory_.give_back(borrowed.keys.buffer);
        memory_.give_back(borrowed.values.buffer);
        return;
    }
    const bool argsort = sort.request.payload == Payload::indices;
    reserve(landing_.keys.buffer, data.keys.bytes());
    reserve(landing_.values.buffer, data.values.bytes());
    memory_.upload(data.keys, landing_.keys.buffer);
    if (!argsort) {
        memory_.upload(data.values, landing_.values.buffer);
    }
    sort.driver->enqueue(chain, landing_);
    if (!argsort) {
        memory_.download(landing_.keys.buffer, data.keys);
    }
    memory_.download(landing_.values.buffer, data.values);
}

void sort_without_device(Algorithm algorithm, const Request& request, HostArray& keys) {
    check_applies(algorithm, request, DeviceKind::cpu);
    (algorithm == Algorithm::host_bitonic ? host_bitonic_sort : host_odd_even_sort)(request, keys);
}

}  // namespace clsort
