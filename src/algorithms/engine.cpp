#include "algorithms/engine.hpp"

#include <algorithm>
#include <numeric>

#include "data/host_networks.hpp"
#include "runtime/devices.hpp"

namespace clsort {

Engine::Engine(const cl::CommandQueue& queue, std::filesystem::path kernel_dir)
    : Engine{queue, read_facts(queue.getInfo<CL_QUEUE_DEVICE>()), std::move(kernel_dir)} {}

Engine::Engine(const cl::CommandQueue& queue, DeviceFacts facts, std::filesystem::path kernel_dir)
    : queue_{queue},
      device_{queue.getInfo<CL_QUEUE_DEVICE>()},
      facts_{std::move(facts)},
      programs_{queue.getInfo<CL_QUEUE_CONTEXT>(), device_, std::move(kernel_dir)},
      memory_{queue, facts_} {
    if (!facts_.obstacle.empty()) {
        throw Error{Fault::no_device, "clsort cannot use {}: {}", facts_.name, facts_.obstacle};
    }
    cl_uint none = 0;
    complaints_ = {queue.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, sizeof none, &none};
}

Problem Engine::pose(const Request& request, const Method& method) const {
    if (info(method.algorithm).on_host) {
        throw Error{Fault::usage, "{} does not run on a device", info(method.algorithm).name};
    }
    return pose_problem(facts_, request, method.local_size, method.tuning);
}

Scratch Engine::check(const Request& request, const Method& method) const {
    return check_feasible(method.algorithm, pose(request, method), method.memory_limit);
}

const PreparedSort& Engine::prepare(const Request& request, const Method& method) {
    if (prepared_ && prepared_->request == request && prepared_->method == method) {
        return *prepared_;
    }
    Problem problem = pose(request, method);
    // Each retry gives up a vendor feature or lowers the group limit, so this ends.
    while (true) {
        const Scratch scratch = check_feasible(method.algorithm, problem, method.memory_limit);
        const Algorithm algorithm = resolve(method.algorithm, problem);
        try {
            prepared_ = {request, method, scratch, make_driver({algorithm, problem, device_, programs_})};
            return *prepared_;
        } catch (const GroupTooLarge& refused) {
            problem.facts.max_group = std::max(refused.limit, 1U);
        } catch (const BuildFailure&) {
            // A file that the user edited, or a tuning that they chose, must fail as it is.
            if ((problem.tuning.ptx == 0 && problem.tuning.builtins == 0) || !problem.settings.empty() ||
                !programs_.kernel_dir().empty()) {
                throw;
            }
            problem = pose_problem(problem.facts, request, method.local_size, "portable");
        }
    }
}

std::uint64_t Engine::allowance(const Method& method) const {
    // Drivers and displays need some of the device's memory too.
    return std::min(method.memory_limit, facts_.global_bytes / 8 * 7);
}

std::vector<cl::Buffer> Engine::fit(const Scratch& scratch, const Method& method) {
    if (landing_.bytes() + scratch.total() > allowance(method)) {
        landing_.release();
    }
    return scratch_.fit(scratch.sizes(), allowance(method) - landing_.bytes());
}

void Engine::hold(const Scratch& scratch, const Method& method) {
    queue_.finish();
    // NVIDIA allocates a buffer when it is first used.
    for (const cl::Buffer& buffer : fit(scratch, method)) {
        if (buffer() != nullptr) {
            queue_.enqueueFillBuffer(buffer, cl_uchar{0}, 0, 1);
        }
    }
    queue_.finish();
}

std::vector<cl::Buffer> Engine::landing(std::span<const std::uint64_t> sizes, std::uint64_t scratch,
                                        const Method& method) {
    if (scratch_.bytes() + std::accumulate(sizes.begin(), sizes.end(), std::uint64_t{0}) > allowance(method)) {
        scratch_.release();
    }
    return landing_.fit(sizes, allowance(method) - std::max(scratch, scratch_.bytes()));
}

void Engine::enqueue(const Request& request, const Method& method, const DeviceData& data, std::vector<cl::Event> after,
                     cl::Event* done) {
    const PreparedSort& sort = prepare(request, method);
    const ScratchBuffers scratch{fit(sort.scratch, method), complaints_};
    // A sort that failed, as one does whose wait list failed, must not take the later ones with it.
    if (last_launch_() != nullptr && last_launch_.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() > CL_COMPLETE) {
        after.push_back(last_launch_);
    }
    Chain chain{queue_, std::move(after), last_launch_, watcher_};
    sort.driver->enqueue(chain, data, scratch);
    launches_ += chain.launches();
    if (done != nullptr) {
        *done = chain.completion();
    }
}

void Engine::watch(Watcher watcher, const std::function<void()>& work) {
    watcher_ = std::move(watcher);
    try {
        work();
    } catch (...) {
        watcher_ = {};
        throw;
    }
    watcher_ = {};
}

bool Engine::found_bad_offsets() {
    queue_.finish();
    cl_uint complaints = 0;
    queue_.enqueueReadBuffer(complaints_, CL_TRUE, 0, sizeof complaints, &complaints);
    if (complaints != 0) {
        queue_.enqueueFillBuffer(complaints_, cl_uint{0}, 0, sizeof complaints);
        queue_.finish();
    }
    return complaints != 0;
}

void Engine::trim(std::uint64_t most_bytes) {
    if (scratch_.bytes() + landing_.bytes() > most_bytes) {
        scratch_.release();
        landing_.release();
    }
}

void sort_without_device(Algorithm algorithm, const Request& request, HostArray& keys) {
    check_applies(algorithm, request, DeviceKind::cpu);
    (algorithm == Algorithm::host_bitonic ? host_bitonic_sort : host_odd_even_sort)(request, keys);
}

}  // namespace clsort
