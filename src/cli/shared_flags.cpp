#include "cli/shared_flags.hpp"

#include <algorithm>
#include <limits>

#include "data/text.hpp"

namespace clsort {
namespace {

std::vector<Flag> join(std::vector<Flag> first, const std::vector<Flag>& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

}  // namespace

std::vector<Flag> with_device_flags(const std::vector<Flag>& others) {
    return join(
        {{'p', "platform", "NUMBER|TEXT", "The platform, by index or part of its name. Default: all are searched."},
         {'t', "type", "TYPE",
          "The device type: all, cpu, gpu, acc, default or a CL_DEVICE_TYPE_* name, joined by + or |."},
         {'d', "device", "NUMBER|TEXT",
          "The device, by index among those that match or part of its name. Default: the best."},
         {'r', "reverse-sort", "", "Sort in descending order."}},
        others);
}

std::vector<Flag> with_timing_flags(const std::vector<Flag>& others) {
    return with_device_flags(
        join(others,
             {{0, "seed", "N", "The same seed gives the same keys on every machine. Default: 1."},
              {0, "repeat", "N", "Timed runs, after one to warm up. Default: more for quicker sorts."},
              {0, "local-size", "N", "The work-group size of the classic kernels, and a limit on that of the others."},
              {0, "kernel-dir", "DIR", "Load kernel files from this folder where it has them."},
              {0, "json", "", "Print one JSON object and nothing else."}}));
}

std::vector<Method> read_methods(const Arguments& arguments, const std::string& fallback) {
    std::optional<unsigned> local_size;
    if (const auto size = arguments.number("local-size", 1, 1 << 20)) {
        local_size = static_cast<unsigned>(*size);
    }
    std::vector<Method> methods;
    for (const std::string& name : arguments.list("algorithm", fallback)) {
        methods.push_back({find_named(algorithms, name, "algorithm").id, local_size});
    }
    return methods;
}

std::uint64_t read_memory_limit(const Arguments& arguments) {
    const std::uint64_t bytes = parse_size(arguments.get("device-memory").value_or("0"), "--device-memory");
    return bytes > 0 ? bytes : Method{}.memory_limit;
}

std::uint64_t read_seed(const Arguments& arguments) {
    return arguments.number("seed", 0, std::numeric_limits<std::uint64_t>::max()).value_or(1);
}

std::optional<unsigned> read_repeats(const Arguments& arguments) {
    const auto repeats = arguments.number("repeat", 1, 1'000'000);
    return repeats ? std::optional{static_cast<unsigned>(*repeats)} : std::nullopt;
}

void check_host_memory(const Request& request) {
    if (2 * request.bytes() > host_memory()) {
        throw Error{Fault::usage,
                    "{} {} keys are too many: the input and the result need {}, and this machine has {} of memory",
                    format_count(request.count),
                    request.type.name,
                    format_bytes(2 * request.bytes()),
                    format_bytes(host_memory())};
    }
}

std::unique_ptr<clsort_sorter> open_sorter(const Arguments& arguments, const std::vector<Method>& methods) {
    const DeviceChoice choice{arguments.get("platform"), arguments.get("type"), arguments.get("device")};
    const bool on_host = std::all_of(methods.begin(), methods.end(),
                                     [](const Method& method) { return info(method.algorithm).on_host; });
    if (on_host && !choice.platform && !choice.type && !choice.device) {
        return nullptr;
    }
    // A misspelt type is bad usage even where there is no driver.
    parse_device_type(choice.type.value_or("all"));
    const cl::Device device = select_device(take_inventory(), choice).device;
    const cl::Context context{device};
    const cl::CommandQueue queue{context, device,
                                 arguments.has("profile") ? cl::QueueProperties::Profiling : cl::QueueProperties::None};
    return std::make_unique<clsort_sorter>(queue, arguments.get("kernel-dir").value_or(""));
}

std::string describe_device(const clsort_sorter* sorter) {
    if (sorter == nullptr) {
        return "host";
    }
    const DeviceFacts& facts = sorter->engine.facts();
    return fmt::format("{} ({}, {})", facts.name, kind_name(facts.kind), facts.platform);
}

}  // namespace clsort
