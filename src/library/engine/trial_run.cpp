#include "engine/trial_run.hpp"

#include "base/text.hpp"
#include "jobs/blanking.hpp"
#include "jobs/job.hpp"
#include "jobs/plain_order.hpp"
#include "runtime/builds/programs.hpp"
#include "trial/audit.hpp"
#include "trial/generate.hpp"

namespace clsort {
namespace {

/// Where a driver skips a kernel, the next finds zeros in its tables. It then stays within twice the size of an array.
Packing trial_packing(const DeviceTraits& facts) {
    Packing packing = Packing::of(facts);
    packing.spread = 2;
    return packing;
}

cl::Buffer zeros(cl::CommandQueue& queue, std::uint64_t bytes) {
    if (bytes == 0) {
        return {};
    }
    std::vector<std::byte> contents(bytes);
    return {queue.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, contents.size(),
            contents.data()};
}

HostData trial_input(const Request& request, std::string_view keys, bool mostly_alive) {
    HostData data = generate(request, find_named(distributions, keys, "distribution"), 1);
    if (request.count > 0) {
        // Among sorted keys, only a kernel that reads them all can find this one.
        set_plain_key(request, data, request.count / 3, ~plain_key(request, data, request.count / 3));
    }
    const bool keeps_bits = request.floats == FloatOrder::total || request.floats == FloatOrder::numpy;
    for (std::uint64_t i = 0; request.floats != FloatOrder::total && request.type.is_float() && i < request.count;
         ++i) {
        const std::uint64_t key =
            plain_key(request, data, i) & (i % 7 == 0 ? request.type.sign() : request.type.mask());
        set_plain_key(request, data, i, keeps_bits ? key : request.type.standard_form(key));
    }
    const std::vector<std::uint64_t> offsets = trial_offsets(request.count);
    for (std::uint64_t i = 0; i < data.offsets.size(); ++i) {
        data.offsets.set(i, offsets[i]);
    }
    if (request.live_bytes > 0 && !request.has_offsets()) {
        data.live_count.set(0, request.shortened(request.count / 5 * (mostly_alive ? 4 : 1)).count);
    }
    fit_input(request, data);
    return data;
}

}  // namespace

std::uint64_t trial_bytes(const Problem& trial) {
    return 2 * operand_bytes(trial.request) + scratch_for(trial).total(trial_packing(trial.facts));
}

void run_trial(Loader& loader, const TrialCase& trial, cl::CommandQueue& queue, std::mutex& launching) {
    const Request& request = trial.problem.request;
    const std::unique_ptr<Driver> driver = make_job_driver(trial.problem, loader);
    const Packing packing = trial_packing(trial.problem.facts);
    const std::vector<std::uint64_t> sizes = driver->scratch().buffers(packing);
    std::vector<cl::Buffer> buffers(sizes.size());
    std::ranges::transform(sizes, buffers.begin(), [&](std::uint64_t bytes) { return zeros(queue, bytes); });
    const cl::Buffer error_flag = zeros(queue, device::ERROR_FLAG_WORDS * sizeof(cl_uint));
    OwnedData arrays;
    for_operands([&](const Use& use, OwnedArray& array) { array = {zeros(queue, 2 * use.bytes())}; },
                 operands_of(request), arrays);

    bool mostly_alive = false;
    for (const std::string_view keys : trial.keys) {
        mostly_alive = !mostly_alive;
        HostData data = trial_input(request, keys, mostly_alive);
        const Audit audit{with_known_count(request, data.live_count.data()), pointers_to(data)};
        const auto upload = [&](const HostArray& from, const OwnedArray& to) {
            if (from.bytes() > 0) {
                queue.enqueueWriteBuffer(to.buffer, CL_TRUE, 0, from.bytes(), from.data());
            }
        };
        const auto download = [&](const Use& use, const OwnedArray& from, HostArray& to) {
            if (use.written && to.bytes() > 0) {
                queue.enqueueReadBuffer(from.buffer, CL_TRUE, 0, to.bytes(), to.data());
            }
        };
        for_operands(upload, data, arrays);
        blame_kernels([&] {
            const std::lock_guard lock{launching};
            Chain chain{queue};
            driver->enqueue(chain, view_of(arrays), {packing, buffers, sizes, error_flag(), 1});
        });
        blame_kernels([&] { for_operands(download, operands_of(request), arrays, data); });
        if (const auto fault = audit.find_fault()) {
            throw KernelFailure{Fault::failure, "in a trial on {} keys, {}", request.count, *fault};
        }
    }
}

}  // namespace clsort
