// clsort devices
#include "cli/command.hpp"
#include "devices/report.hpp"
#include "devices/shared_flags.hpp"

namespace clsort {
namespace {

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
        Json& device = platforms[entry.platform_index]["devices"].emplace_back(Json{{"index", entry.index}});
        device.update(facts_json(entry.facts));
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
