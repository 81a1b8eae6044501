#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/device_facts.hpp"
#include "runtime/opencl.hpp"

namespace clsort {

struct DeviceEntry {
    cl::Device device;
    DeviceFacts facts;
    unsigned platform_index = 0;
    unsigned index = 0;  ///< Within its platform.
};

/// The flags -p, -t and -d, as typed.
struct DeviceChoice {
    std::optional<std::string> platform;
    std::optional<std::string> type;
    std::optional<std::string> device;
};

struct Inventory {
    std::vector<std::string> platforms;
    std::vector<DeviceEntry> devices;
    std::map<unsigned, std::string> troubles{};  ///< The errors that ended the listing of some platforms.
};

/// Sets the facts that follow from the names of a device and its platform.
void recognise_software(DeviceFacts& facts);

DeviceFacts read_facts(const cl::Device& device);

/// Build options that the device's driver needs for any kernel, each after a space.
std::string driver_options(const DeviceFacts& facts);

/// Every platform and device, in loader order. Throws if there is no driver. Threads may call it at once.
Inventory take_inventory();

/// Reads "gpu", "CPU+acc" or "CL_DEVICE_TYPE_GPU|cpu" as CL_DEVICE_TYPE_* bits.
cl_device_type parse_device_type(std::string_view text);

/// The best device that matches. The error lists what exists.
DeviceEntry select_device(const Inventory& inventory, const DeviceChoice& choice);

std::string_view kind_name(DeviceKind kind);

/// The platforms and their devices, a line each, with the numbers that select them.
std::string describe(const Inventory& inventory);

}  // namespace clsort
