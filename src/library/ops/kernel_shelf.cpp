#include "ops/kernel_shelf.hpp"

#include <bit>

namespace clsort {

unsigned group_limit(const cl::Kernel& kernel, const cl::Device& device, const DeviceFacts& facts) {
    // NVIDIA reports 256 for every kernel, and runs larger groups all the same.
    return facts.nvidia_major > 0 ? facts.max_group
                                  : static_cast<unsigned>(kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device));
}

std::size_t KernelShelf::Hash::operator()(const KernelSpec& spec) const {
    std::size_t hash = std::hash<std::string>{}(spec.name);
    for (const BuildOptions::Option& option : spec.options.all()) {
        hash = 31 * hash + option.value;
    }
    return hash;
}

cl::Kernel KernelShelf::find(const KernelSpec& spec) const {
    const std::lock_guard lock{mutex_};
    const auto found = kernels_.find(spec);
    return found != kernels_.end() ? found->second : cl::Kernel{};
}

cl::Kernel KernelShelf::load(const KernelSpec& spec, const Operation* /*user*/) {
    const cl::Device& device = programs_.device();
    cl::Kernel built;
    for (KernelSpec narrowed = spec;;) {
        built = programs_.kernel(spec.file, narrowed.option_text(), spec.name.c_str());
        const auto width = static_cast<unsigned>(
            spec.wave_width > 0 ? built.getWorkGroupInfo<CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE>(device) : 0);
        if (width == 0 || width >= narrowed.wave_width) {
            break;
        }
        narrowed.wave_width = std::bit_floor(width);
    }
    if (const unsigned limit = group_limit(built, device, programs_.facts()); limit < spec.group) {
        throw GroupTooLarge{limit};
    }
    if (spec.group > 1 && built.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device) > spec.local_bytes) {
        throw GroupTooLarge{spec.group / 2};
    }
    const std::lock_guard lock{mutex_};
    return kernels_.emplace(spec, built).first->second;
}

}  // namespace clsort
