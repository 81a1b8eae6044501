// clsort devices
#include "cli/command.hpp"
#include "cli/report.hpp"
#include "cli/shared_flags.hpp"

namespace clsort {
namespace {

Json to_json(const DeviceEntry& entry) {
    const DeviceFacts& facts = entry.facts;
    return {{"index", entry.index},
            {"name", facts.name},
            {"type", kind_name(facts.kind)},
            {"vendor", facts.vendor},
            {"driver", facts.driver},
            {"compute_units", facts.compute_units},
            {"max_work_group_size", facts.max_group},
            {"local_memory_bytes", facts.local_bytes},
            {"global_memory_bytes", facts.global_bytes},
            {"max_buffer_bytes", facts.max_buffer_bytes}};
}

int run_devices_command(const Arguments& arguments) {
    const Inventory inventory = take_inventory();
    const DeviceEntry best = select_device(inventory, {});
    if (!arguments.has("json")) {
        fmt::print("{}With no device flag, clsort uses -p {} -d {}.\n", describe(inventory), best.platform_index,
                   best.index);
        return 0;
    }
    Json platforms = Json::array();
    for (const std::string& name : inventory.platforms) {
        platforms.push_back({{"index", platforms.size()}, {"name", name}, {"devices", Json::array()}});
    }
    for (const DeviceEntry& entry : inventory.devices) {
        platforms[entry.platform_index]["devices"].push_back(to_json(entry));
    }
    print_json({{"platforms", platforms}, {"best", {{"platform", best.platform_index}, {"device", best.index}}}});
    return 0;
}

}  // namespace

Command devices_command() {
    return {"devices",
            "",
            "List platforms and devices, with the numbers that -p and -d take.",
            {json_flag()},
            run_devices_command};
}

}  // namespace clsort
