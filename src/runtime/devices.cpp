#include "runtime/devices.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "data/text.hpp"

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

std::vector<cl::Device> devices_of(const cl::Platform& platform, cl_device_type type) {
    std::vector<cl::Device> devices;
    try {
        platform.getDevices(type, &devices);
    } catch (const cl::Error&) {
        // A driver without its hardware must not hide the other platforms.
        devices.clear();
    }
    return devices;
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
    facts.max_group = static_cast<unsigned>(std::min(device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(),
                                                     device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>().at(0)));
    facts.vector_width = device.getInfo<CL_DEVICE_NATIVE_VECTOR_WIDTH_INT>();
    facts.local_bytes = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>();
    facts.global_bytes = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>();
    facts.max_buffer_bytes = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>();
    const std::string extensions = device.getInfo<CL_DEVICE_EXTENSIONS>();
    facts.has_double = extensions.find("cl_khr_fp64") != std::string::npos;
    if (extensions.find("cl_nv_device_attribute_query") != std::string::npos) {
        device.getInfo(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, &facts.nvidia_major);
    }
    return facts;
}

Inventory take_inventory() {
    std::vector<cl::Platform> platforms;
    try {
        cl::Platform::get(&platforms);
    } catch (const cl::Error& error) {
        if (error.err() != CL_PLATFORM_NOT_FOUND_KHR) {
            throw;
        }
    }
    if (platforms.empty()) {
        throw Error{Fault::no_device,
                    "no OpenCL driver is installed. Install your GPU vendor's driver, or PoCL to sort on the CPU "
                    "(Debian and Ubuntu: apt install pocl-opencl-icd)"};
    }
    Inventory inventory;
    for (const cl::Platform& platform : platforms) {
        const auto platform_index = static_cast<unsigned>(inventory.platforms.size());
        inventory.platforms.push_back(clean(platform.getInfo<CL_PLATFORM_NAME>()));
        const auto defaults = devices_of(platform, CL_DEVICE_TYPE_DEFAULT);
        unsigned index = 0;
        for (const cl::Device& device : devices_of(platform, CL_DEVICE_TYPE_ALL)) {
            DeviceFacts facts = read_facts(device);
            if (defaults.empty() ? index == 0 : defaults.front()() == device()) {
                facts.type_bits |= CL_DEVICE_TYPE_DEFAULT;
            }
            inventory.devices.push_back({device, facts, platform_index, index++});
        }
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
            (best == nullptr ||
             std::tie(facts.kind, best->facts.compute_units) < std::tie(best->facts.kind, facts.compute_units))) {
            best = filtered[index];
        }
    }
    if (best == nullptr) {
        const std::string flags =
            flag_text("-p", choice.platform) + flag_text("-t", choice.type) + flag_text("-d", choice.device);
        throw Error{Fault::no_device, "no OpenCL device {}{}. This machine has:\n{}",
                    flags.empty() ? "was found" : "matches", flags, trim(describe(inventory))};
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
        for (const DeviceEntry& entry : inventory.devices) {
            if (entry.platform_index == platform) {
                const DeviceFacts& facts = entry.facts;
                text += fmt::format("  -p {} -d {}  {}  {}  ({} compute units, {}, driver {})\n", platform, entry.index,
                                    kind_name(facts.kind), facts.name, facts.compute_units,
                                    format_bytes(facts.global_bytes), facts.driver);
            }
        }
    }
    return text;
}

}  // namespace clsort
