#include "engine/engine.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "engine/tuned_rows.hpp"
#include "jobs/blanking.hpp"
#include "jobs/job.hpp"
#include "runtime/devices.hpp"
#include "sorts/classic/host_networks.hpp"

namespace clsort {

Engine::Engine(const cl::CommandQueue& queue, std::filesystem::path kernel_dir)
    : Engine{queue, read_facts(queue.getInfo<CL_QUEUE_DEVICE>()), std::move(kernel_dir)} {}

Engine::Engine(const cl::CommandQueue& queue, DeviceFacts facts, std::filesystem::path kernel_dir)
    : queue_{queue},
      facts_{facts.is_gpu() ? with_tuned_rows(std::move(facts)) : std::move(facts)},
      programs_{queue.getInfo<CL_QUEUE_CONTEXT>(), queue.getInfo<CL_QUEUE_DEVICE>(), facts_, std::move(kernel_dir)},
      memory_{queue, facts_} {
    if (!facts_.obstacle.empty()) {
        throw Failure{Fault::no_device, "clsort cannot use {}: {}", facts_.name, facts_.obstacle};
    }
    // A simulator knows where each buffer ends, and a fence would only mislead it.
    if (!programs_.kernel_dir().empty() && !facts_.simulated) {
        memory_.fence_with(fences_);
    }
    reset_flags();
}

void Engine::reset_flags() {
    std::array<cl_uint, device::ERROR_FLAG_WORDS> none{};
    for (cl::Buffer* flag : {&error_flag_, &ignored_flag_}) {
        *flag = {queue_.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, sizeof none,
                 none.data()};
    }
    job_number_ = 0;
}

std::shared_ptr<const PreparedJob> Engine::prepare(const Request& request, const Method& method) {
    std::shared_ptr<const PreparedJob> sort = path_chooser_.prepare(request, method);
    if (on_fallback && !sort->fallback_reason.empty()) {
        on_fallback(*sort);
    }
    return sort;
}

std::uint64_t Engine::allowance(const Method& method) const {
    // Drivers and displays need some of the device's memory too.
    return std::min(method.memory_limit, facts_.global_bytes / 8 * 7);
}

void Engine::fit(const Scratch& scratch, const Method& method) {
    const Packing packing = Packing::of(facts_);
    if (staging_.bytes() + scratch_.bytes() > allowance(method) || !scratch.fits(packing, scratch_.sizes())) {
        if (staging_.bytes() + scratch.total(packing) > allowance(method)) {
            staging_.release();
        }
        scratch_.fit(scratch.buffers(packing), allowance(method) - staging_.bytes());
    }
}

void Engine::hold(const Scratch& scratch, const Method& method) {
    queue_.finish();
    {
        const std::lock_guard lock{timeline_.launching()};
        fit(scratch, method);
        // NVIDIA allocates a buffer when it is first used.
        const auto touch = [&](Chain& chain) {
            for (const cl::Buffer& buffer : scratch_.buffers()) {
                if (buffer() != nullptr) {
                    chain.clear({buffer()}, 1);
                }
            }
        };
        timeline_.add(touch, {}, {}, nullptr);
    }
    queue_.finish();
}

std::vector<cl::Buffer> Engine::staging(std::span<const std::uint64_t> sizes, std::uint64_t scratch,
                                        const Method& method) {
    const std::lock_guard lock{timeline_.launching()};
    if (scratch_.bytes() + std::accumulate(sizes.begin(), sizes.end(), std::uint64_t{0}) > allowance(method)) {
        scratch_.release();
    }
    staging_.fit(sizes, allowance(method) - std::max(scratch, scratch_.bytes()));
    return staging_.buffers();
}

std::shared_ptr<const PreparedJob> Engine::enqueue(const Request& request, const Method& method, const DeviceData& data,
                                                   std::vector<cl::Event> after, cl::Event* done, Faults faults) {
    std::shared_ptr<const PreparedJob> sort = prepare(request, method);
    const std::lock_guard lock{timeline_.launching()};
    fit(sort->driver->scratch(), method);
    if (job_number_ == std::numeric_limits<cl_uint>::max()) {
        reset_flags();
    }
    const bool noted = faults == Faults::reported && may_be_faulty(request);
    const std::shared_ptr<FaultNote> note = noted ? notes_->take() : nullptr;
    const cl::Buffer& flag = faults == Faults::reported ? error_flag_ : ignored_flag_;
    const auto run = [packing = Packing::of(facts_), number = ++job_number_](
                         Chain& chain, Driver& driver, const DeviceData& arrays, const auto& buffers, const auto& sizes,
                         const cl::Buffer& errors, const FaultNote* to) {
        driver.enqueue(chain, arrays,
                       {packing, buffers, sizes, errors(), number, to != nullptr ? to->for_kernels : DeviceArray{}});
        if (to != nullptr && to->for_kernels.buffer == nullptr) {
            chain.read(errors, to->words);
        }
    };
    const auto work = [&](Chain& chain) {
        run(chain, *sort->driver, data, scratch_.buffers(), scratch_.sizes(), flag, note.get());
    };
    const bool gated = Timeline::is_gated(after);
    std::vector<std::shared_ptr<Outcome>> awaited = ledger_->find_under_way(after);
    if (!gated && !noted && awaited.empty()) {
        launches_ += timeline_.add(work, std::move(after), watcher_, done);
        return sort;
    }

    const auto outcome = std::make_shared<Outcome>();
    outcome->number = job_number_;
    outcome->name = job_of(request).name;
    outcome->count = request.count;
    outcome->note = note;
    outcome->awaited = std::move(awaited);
    try {
        if (gated) {
            // It runs after this call, so it holds all that it uses.
            OwnedData owned;
            const auto retain = [](OwnedArray& to, DeviceArray from) {
                to = {cl::Buffer(from.buffer, true), from.offset};
            };
            for_operands(retain, owned, data);
            const auto later = [run, sort, owned, buffers = scratch_.buffers(), sizes = scratch_.sizes(), flag,
                                note](Chain& chain) {
                run(chain, *sort->driver, view_of(owned), buffers, sizes, flag, note.get());
            };
            const auto instead = [request, owned, outcome](Chain& chain) {
                outcome->not_run = true;
                blank_results(chain, request, view_of(owned));
            };
            outcome->end = timeline_.add_gated(later, instead, after);
        } else {
            launches_ += timeline_.add(work, std::move(after), watcher_, &outcome->end);
        }
        ledger_->add(outcome);
    } catch (...) {
        if (noted && !gated) {
            // Its note may still be written.
            clFinish(queue_());
        }
        throw;
    }
    if (done != nullptr) {
        *done = outcome->end;
    }
    return sort;
}

Engine::Tally Engine::watch(const std::function<void(const Step&)>& on_launch, const std::function<void()>& work) {
    std::array<cl_uint, device::TALLY_WORDS> words{};
    const cl::Buffer tally{programs_.context(), CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, sizeof words, words.data()};
    watcher_ = {on_launch, tally};
    try {
        work();
    } catch (...) {
        watcher_ = {};
        throw;
    }
    watcher_ = {};
    queue_.finish();
    queue_.enqueueReadBuffer(tally, CL_TRUE, 0, sizeof words, words.data());
    return {words[device::TILES_SORTED], words[device::TILES_REPAIRED]};
}

void Engine::finish() {
    queue_.finish();
    std::unique_lock lock{timeline_.launching()};
    const bool failed = timeline_.take_failure();
    lock.unlock();
    ledger_->report_all(failed);
}

void Engine::trim(std::uint64_t most_bytes) {
    const std::lock_guard lock{timeline_.launching()};
    if (scratch_.bytes() + staging_.bytes() > most_bytes) {
        scratch_.release();
        staging_.release();
    }
}

void sort_without_device(Algorithm algorithm, const Request& request, const HostPointers& data) {
    check_applies(algorithm, request, DeviceKind::cpu);
    if (algorithm == Algorithm::host) {
        job_of(request).on_host(request, data);
    } else {
        (algorithm == Algorithm::host_bitonic ? host_bitonic_sort : host_odd_even_sort)(request, data.keys);
    }
}

}  // namespace clsort
