#include "devices/workbench.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "os/system.hpp"

namespace clsort {

cl::Kernel Workbench::kernel(const char* file, const std::string& options, const std::string& name) {
    return engine_.programs().kernel(fmt::format("classroom/{}", file), options, name.c_str());
}

std::vector<cl::Kernel> Workbench::kernels(NetworkPlan& plan, std::optional<unsigned> local_size) {
    std::vector<cl::Kernel> all;
    all.reserve(plan.schedule.size());
    for (const NetworkLaunch& launch : plan.schedule) {
        all.push_back(engine_.programs().kernel(plan.file, "", plan.kernel_name(launch).c_str()));
    }
    plan.group = group_for(all, local_size, 256);
    return all;
}

unsigned Workbench::group_for(const std::vector<cl::Kernel>& kernels, std::optional<unsigned> wanted, unsigned usual) {
    unsigned limit = facts().max_group;
    for (const cl::Kernel& kernel : kernels) {
        limit = std::min(limit, group_limit(kernel, engine_.queue().getInfo<CL_QUEUE_DEVICE>(), facts()));
    }
    check_local_size(wanted.value_or(1), limit);
    return wanted.value_or(std::min(usual, limit));
}

std::uint64_t Workbench::largest_array() const {
    return std::min({facts().max_buffer_bytes, facts().global_bytes / 4, os::host_memory() / 8});
}

cl::Buffer Workbench::allocate(std::uint64_t bytes, std::string_view what) {
    if (const std::uint64_t limit = largest_array(); bytes > limit) {
        throw TooLittleMemory{Fault::failure, "{} would take {}, and the limit for one array here is {}", what,
                              format_bytes(bytes), format_bytes(limit)};
    }
    return engine_.memory().allocate(bytes);
}

}  // namespace clsort
