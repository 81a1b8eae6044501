#include "runtime/devices.hpp"

#include <algorithm>
#include <array>
#include <mutex>
#include <tuple>

#include "base/error_hints.hpp"
#include "base/text.hpp"
#include "os/signals.hpp"
#include "runtime/process.hpp"

namespace clsort {
namespace {

/// Some drivers pad their strings, or count the terminator in.
std::string clean(const std::string& text) {
    return std::string{trim(text.substr(0, text.find('\0')))};
}

DeviceKind kind_of(cl_device_type type, bool shares_host_memory) {
    if ((type & CL_DEVICE_TYPE_GPU) != 0) {
        return shares_host_memory ? DeviceKind::integrated_gpu : DeviceKind::discrete_gpu;
    }
    return (type & CL_DEVICE_TYPE_CPU) != 0 ? DeviceKind::cpu : DeviceKind::accelerator;
}

/// What the kernels and the host code take for granted. A driver older than 1.2 would crash in a call that it lacks.
std::string find_obstacle(const cl::Device& device, const std::string& version, const std::string& extensions) {
    for (const std::string& each : {version, clean(device.getInfo<CL_DEVICE_OPENCL_C_VERSION>())}) {
        for (const char* old : {"OpenCL 1.0", "OpenCL 1.1", "OpenCL C 1.0", "OpenCL C 1.1"}) {
            if (each.starts_with(old)) {
                return fmt::format("it has {}, and clsort needs 1.2", old);
            }
        }
    }
    if (device.getInfo<CL_DEVICE_AVAILABLE>() == CL_FALSE) {
        return "its driver says that it is not available";
    }
    if (device.getInfo<CL_DEVICE_COMPILER_AVAILABLE>() == CL_FALSE) {
        return "it has no compiler";
    }
    if (device.getInfo<CL_DEVICE_ENDIAN_LITTLE>() == CL_FALSE) {
        return "it is big-endian";
    }
    const bool embedded = clean(device.getInfo<CL_DEVICE_PROFILE>()) == "EMBEDDED_PROFILE";
    return embedded && extensions.find("cles_khr_int64") == npos ? "it has no 64-bit integers" : "";
}

/// A driver that fails, as one without its hardware may, must not hide the other platforms, nor one device the others.
void add_platform(Inventory& inventory, const cl::Platform& platform) {
    const auto platform_index = static_cast<unsigned>(inventory.platforms.size());
    inventory.platforms.emplace_back();
    try {
        inventory.platforms.back() = clean(platform.getInfo<CL_PLATFORM_NAME>());
        std::vector<cl::Device> devices;
        platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
        // Some drivers have no default device, or fail to say which.
        cl_device_id usual = devices.empty() ? nullptr : devices.front()();
        if (cl_device_id named = nullptr;
            clGetDeviceIDs(platform(), CL_DEVICE_TYPE_DEFAULT, 1, &named, nullptr) == CL_SUCCESS) {
            usual = named;
        }
        for (unsigned index = 0; index < devices.size(); ++index) {
            try {
                DeviceFacts facts = read_facts(devices[index]);
                facts.type_bits |= devices[index]() == usual ? CL_DEVICE_TYPE_DEFAULT : 0;
                inventory.devices.push_back({devices[index], facts, platform_index, index});
            } catch (const cl::Error& error) {
                inventory.troubles[platform_index] = fmt::format("for device {}, {}", index, describe(error));
            }
        }
    } catch (const cl::Error& error) {
        if (error.err() != CL_DEVICE_NOT_FOUND) {
            inventory.troubles[platform_index] = describe(error);
        }
    }
}

/// Vendors count differently: this is about how many 32-bit operations one of their compute units does in a cycle.
unsigned lanes_in_unit(const DeviceFacts& facts) {
    if (facts.is_gpu_of("NVIDIA") || facts.is_gpu_of("Apple")) {
        return 128;
    }
    return facts.is_gpu_of("Advanced Micro Devices") || facts.is_gpu_of("AMD") ? 64 : 8;
}

/// The least is the best. Two drivers for one CPU tell different clocks and widths, so there only the cores count.
auto preference(const DeviceFacts& facts) {
    const std::uint64_t rate = facts.kind == DeviceKind::cpu ? 1 : lanes_in_unit(facts) * std::max(facts.clock_mhz, 1U);
    return std::tuple{!facts.obstacle.empty(), facts.emulated, facts.kind, ~(rate * facts.compute_units)};
}

/// Whether `wanted` picks this one of `count` names. A number is an index if it can be, and a number of
/// one digit always is: "-d 1" must not pick the only device because its name holds a 1.
bool picks(const std::optional<std::string>& wanted, std::size_t index, std::size_t count, const std::string& name) {
    if (!wanted) {
        return true;
    }
    const auto number = parse_unsigned(*wanted);
    if (number && *number < std::max<std::size_t>(count, 10)) {
        return *number == index;
    }
    return lower(name).find(lower(*wanted)) != std::string::npos;
}

std::string flag_text(const char* flag, const std::optional<std::string>& value) {
    return value ? fmt::format(" {} {}", flag, quote(*value)) : "";
}

}  // namespace

void read_gpu_facts(const cl::Device& device, const std::string& extensions, DeviceFacts& facts) {
    // OpenCL 3.0's CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, and CL_DEVICE_SUB_GROUP_SIZES_INTEL.
    constexpr cl_device_info usual_width = 0x1067;
    constexpr cl_device_info intel_widths = 0x4108;
    facts.local_is_global = device.getInfo<CL_DEVICE_LOCAL_MEM_TYPE>() == CL_GLOBAL && !facts.emulated;
    if (std::size_t width = 0; clGetDeviceInfo(device(), usual_width, sizeof width, &width, nullptr) == CL_SUCCESS) {
        facts.wave_width = static_cast<unsigned>(width);
    }
    if (extensions.find("cl_intel_required_subgroup_size") != std::string::npos) {
        std::vector<std::size_t> widths;
        device.getInfo(intel_widths, &widths);
        facts.least_required_width = widths.empty() ? 0 : static_cast<unsigned>(std::ranges::min(widths));
    }
}

void recognise_software(DeviceFacts& facts) {
    facts.simulated = facts.platform == "Oclgrind";
    facts.ends_long_loops = facts.name.starts_with("llvmpipe");
    const bool emulator = lower(facts.name + facts.platform).find("emulat") != npos;
    facts.emulated = facts.simulated || emulator || (facts.ends_long_loops && facts.kind != DeviceKind::cpu);
    // It is a CPU's runtime under another name, and needs a CPU's kernels.
    facts.kind = emulator ? DeviceKind::cpu : facts.kind;
    facts.compiles_natively = facts.platform == "Portable Computing Language";
}

DeviceFacts read_facts(const cl::Device& device) {
    DeviceFacts facts;
    facts.name = clean(device.getInfo<CL_DEVICE_NAME>());
    facts.vendor = clean(device.getInfo<CL_DEVICE_VENDOR>());
    facts.driver = clean(device.getInfo<CL_DRIVER_VERSION>());
    facts.platform = clean(cl::Platform{device.getInfo<CL_DEVICE_PLATFORM>()}.getInfo<CL_PLATFORM_NAME>());
    facts.type_bits = device.getInfo<CL_DEVICE_TYPE>();
    facts.shares_host_memory = device.getInfo<CL_DEVICE_HOST_UNIFIED_MEMORY>() != CL_FALSE;
    facts.kind = kind_of(facts.type_bits, facts.shares_host_memory);
    facts.compute_units = device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>();
    facts.clock_mhz = device.getInfo<CL_DEVICE_MAX_CLOCK_FREQUENCY>();
    facts.max_group = static_cast<unsigned>(std::min(device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(),
                                                     device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>().at(0)));
    facts.vector_width = device.getInfo<CL_DEVICE_NATIVE_VECTOR_WIDTH_INT>();
    facts.local_bytes = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>();
    facts.global_bytes = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>();
    facts.max_buffer_bytes = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>();
    const std::string extensions = device.getInfo<CL_DEVICE_EXTENSIONS>();
    facts.version = clean(device.getInfo<CL_DEVICE_VERSION>());
    facts.obstacle = find_obstacle(device, facts.version, extensions);
    recognise_software(facts);
    facts.has_double = extensions.find("cl_khr_fp64") != std::string::npos;
    if (extensions.find("cl_nv_device_attribute_query") != std::string::npos) {
        device.getInfo(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, &facts.nvidia_major);
    }
    if (facts.is_gpu()) {
        read_gpu_facts(device, extensions, facts);
    }
    return facts;
}

std::string driver_options(const DeviceFacts& facts) {
    // An array may lie anywhere in the largest buffer that the device allows.
    if (facts.is_gpu_of("Intel") && facts.max_buffer_bytes > std::uint64_t{1} << 32) {
        return " -cl-intel-greater-than-4GB-buffer-required";
    }
    // Oclgrind cannot run some of what the optimiser produces.
    return facts.simulated ? " -cl-opt-disable -DSIMULATED" : "";
}

Inventory take_inventory() {
    // PoCL crashes if two threads find its devices at once.
    static std::mutex discovery;
    const std::lock_guard lock{discovery};
    // Drivers start their threads here. Ctrl-C must not end the linker that one of those runs.
    const os::InterruptsHeld held;
    std::vector<cl::Platform> platforms;
    try {
        cl::Platform::get(&platforms);
    } catch (const cl::Error& error) {
        if (error.err() != CL_PLATFORM_NOT_FOUND_KHR) {
            throw;
        }
    }
    if (const std::string causes = error_hints() + fork_hint(); platforms.empty() && !causes.empty()) {
        throw Failure{Fault::no_device, "no OpenCL driver is installed, or none could be loaded.{}", causes};
    }
    if (platforms.empty() && conda_hides_drivers(reinterpret_cast<const void*>(&clGetPlatformIDs))) {
        throw Failure{
            Fault::no_device,
            "this conda environment's OpenCL loader does not see the system's drivers. Install ocl-icd-system "
            "from conda-forge, or set OCL_ICD_VENDORS=/etc/OpenCL/vendors"};
    }
    if (platforms.empty()) {
        throw Failure{Fault::no_device,
                      "no OpenCL driver is installed. Install your GPU vendor's driver, or PoCL to sort on the CPU "
                      "(Debian and Ubuntu: apt install pocl-opencl-icd)"};
    }
    Inventory inventory;
    for (const cl::Platform& platform : platforms) {
        add_platform(inventory, platform);
    }
    return inventory;
}

cl_device_type parse_device_type(std::string_view text) {
    struct Named {
        std::string_view name;
        cl_device_type bits;
    };
    static constexpr std::array<Named, 7> types{{{"all", CL_DEVICE_TYPE_ALL},
                                                 {"cpu", CL_DEVICE_TYPE_CPU},
                                                 {"gpu", CL_DEVICE_TYPE_GPU},
                                                 {"acc", CL_DEVICE_TYPE_ACCELERATOR},
                                                 {"accelerator", CL_DEVICE_TYPE_ACCELERATOR},
                                                 {"default", CL_DEVICE_TYPE_DEFAULT},
                                                 {"custom", CL_DEVICE_TYPE_CUSTOM}}};
    constexpr std::string_view prefix = "cl_device_type_";
    cl_device_type bits = 0;
    for (const std::string& part : split(text, "+|")) {
        bits |=
            find_named(types, lower(part).starts_with(prefix) ? part.substr(prefix.size()) : part, "device type").bits;
    }
    return bits;
}

DeviceEntry select_device(const Inventory& inventory, const DeviceChoice& choice) {
    const cl_device_type type = parse_device_type(choice.type.value_or("all"));
    std::vector<const DeviceEntry*> filtered;
    for (const DeviceEntry& entry : inventory.devices) {
        if (picks(choice.platform, entry.platform_index, inventory.platforms.size(), entry.facts.platform) &&
            (entry.facts.type_bits & type) != 0) {
            filtered.push_back(&entry);
        }
    }
    const DeviceEntry* best = nullptr;
    for (std::size_t index = 0; index < filtered.size(); ++index) {
        const DeviceFacts& facts = filtered[index]->facts;
        if (picks(choice.device, index, filtered.size(), facts.name) &&
            (best == nullptr || preference(facts) < preference(best->facts))) {
            best = filtered[index];
        }
    }
    if (best == nullptr) {
        const std::string flags =
            flag_text("-p", choice.platform) + flag_text("-t", choice.type) + flag_text("-d", choice.device);
        throw Failure{Fault::no_device,
                      "no OpenCL device {}{}.{}{} This machine has:\n{}",
                      flags.empty() ? "was found" : "matches",
                      flags,
                      error_hints(),
                      fork_hint(),
                      trim(describe(inventory))};
    }
    return *best;
}

std::string_view kind_name(DeviceKind kind) {
    switch (kind) {
        case DeviceKind::cpu: return "cpu";
        case DeviceKind::accelerator: return "accelerator";
        default: return "gpu";
    }
}

std::string describe(const Inventory& inventory) {
    std::string text;
    for (unsigned platform = 0; platform < inventory.platforms.size(); ++platform) {
        text += fmt::format("Platform {}: {}\n", platform, inventory.platforms[platform]);
        if (inventory.troubles.contains(platform)) {
            text += fmt::format("  its driver does not answer: {}\n", inventory.troubles.at(platform));
        }
        for (const DeviceEntry& entry : inventory.devices) {
            if (entry.platform_index == platform) {
                const DeviceFacts& facts = entry.facts;
                text += fmt::format("  -p {} -d {}  {}  {}  ({} compute units, {}, driver {}){}\n", platform,
                                    entry.index, kind_name(facts.kind), facts.name, facts.compute_units,
                                    format_bytes(facts.global_bytes), facts.driver,
                                    facts.obstacle.empty() ? "" : fmt::format("; unusable: {}", facts.obstacle));
            }
        }
    }
    return text;
}

}  // namespace clsort
