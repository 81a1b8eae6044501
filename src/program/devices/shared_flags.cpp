#include "devices/shared_flags.hpp"

#include <algorithm>
#include <limits>

#include "api/inspect.hpp"
#include "base/text.hpp"
#include "cli/pocl.hpp"
#include "terminal/terminal.hpp"

namespace clsort {

Flag distribution_flag() {
    return {0, "distribution", "D", "{}. Default: uniform.", list_names(distributions)};
}

Flag pairs_flag() {
    return {0, "pairs", "", "Give each key its index as a value, and see whether equal keys keep their order."};
}

Flag seed_flag() {
    return {0, "seed", "N", "The same seed gives the same keys on every machine. Default: 1."};
}

Flag repeat_flag() {
    return {0, "repeat", "N", "Timed runs, after one to warm up. Default: more for quicker work."};
}

Flag kernel_dir_flag() {
    return {0, "kernel-dir", "DIR", "Load kernel files from this folder where it has them."};
}

Flag json_flag() {
    return {0, "json", "", "Print one JSON object and nothing else."};
}

Flag csv_flag() {
    return {0, "csv", "", "Print CSV and nothing else."};
}

std::vector<Flag> with_timing_flags(const std::vector<Flag>& own) {
    return join_flags({device_flags(),
                       {reverse_flag()},
                       own,
                       {seed_flag(),
                        repeat_flag(),
                        {0, "local-size", "N|driver",
                         "The work-group size of the classic kernels, and a limit on that of the others. With driver, "
                         "the classic kernels are launched without one."},
                        kernel_dir_flag(),
                        json_flag()}});
}

std::vector<Method> read_methods(const Arguments& arguments, const std::string& fallback) {
    const std::optional<unsigned> local_size =
        lower(arguments.get("local-size").value_or("")) == "driver" ? drivers_choice : read_local_size(arguments);
    std::vector<Method> methods;
    for (const std::string& name : arguments.list("algorithm", fallback)) {
        methods.emplace_back(Method{.local_size = local_size}).choose(name);
    }
    return methods;
}

Method read_one_method(const Arguments& arguments, const std::string& fallback) {
    const std::vector<Method> methods = read_methods(arguments, fallback);
    if (methods.size() > 1) {
        throw Failure{Fault::usage, "this command takes one algorithm"};
    }
    return methods.front();
}

std::optional<std::uint64_t> read_count(const Arguments& arguments, const std::string& name, std::uint64_t least,
                                        std::uint64_t most) {
    const auto text = arguments.get(name);
    if (!text) {
        return std::nullopt;
    }
    const std::uint64_t count = parse_size(*text, "--" + name);
    if (count < least || count > most) {
        throw Failure{Fault::usage,
                      "--{} takes {} to {} here, not {}",
                      name,
                      least,
                      most < 4096 ? std::to_string(most) : format_count(most),
                      quote(*text)};
    }
    return count;
}

std::uint64_t read_memory_limit(const Arguments& arguments) {
    const std::uint64_t bytes = parse_size(arguments.get("device-memory").value_or("0"), "--device-memory");
    return bytes > 0 ? bytes : uncapped;
}

const Distribution& read_distribution(const Arguments& arguments) {
    return find_named(distributions, arguments.get("distribution").value_or("uniform"), "distribution");
}

std::uint64_t read_seed(const Arguments& arguments) {
    return arguments.number("seed", 0, std::numeric_limits<std::uint64_t>::max()).value_or(1);
}

std::optional<unsigned> read_repeats(const Arguments& arguments) {
    const auto repeats = arguments.number("repeat", 1, 1'000'000);
    return repeats ? std::optional{static_cast<unsigned>(*repeats)} : std::nullopt;
}

std::optional<unsigned> read_local_size(const Arguments& arguments) {
    const auto size = arguments.number("local-size", 1, 1 << 20);
    return size ? std::optional{static_cast<unsigned>(*size)} : std::nullopt;
}

bool wants_table(const Arguments& arguments) {
    if (arguments.has("json") && arguments.has("csv")) {
        throw Failure{Fault::usage, "--json and --csv both write to standard output; choose one"};
    }
    return !arguments.has("json") && !arguments.has("csv");
}

void check_size(const Request& request, unsigned copies) {
    check_host_memory(copies * operand_bytes(request),
                      fmt::format("{} {} keys", format_count(request.count), request.type.name));
}

OwnedSorter open_sorter(const Arguments& arguments, const std::vector<Method>& methods) {
    const DeviceChoice choice{arguments.get("platform"), arguments.get("type"), arguments.get("device")};
    const bool on_host = std::all_of(methods.begin(), methods.end(),
                                     [](const Method& method) { return info(method.algorithm).on_host; });
    if (on_host && !names_device(arguments)) {
        return nullptr;
    }
    const auto kernel_dir = arguments.get("kernel-dir");
    const auto text = [](const std::optional<std::string>& given) { return given ? given->c_str() : nullptr; };
    OwnedSorter sorter = call_create({sizeof(clsort_setup), arguments.has("profile") ? 1U : 0U, nullptr,
                                      text(choice.platform), text(choice.type), text(choice.device), text(kernel_dir)});
    sorter->named = true;
    const bool on_pocl = sorter->engine().facts().compiles_natively;
    if (on_pocl) {
        explain_driver_crashes();
    }
    sorter->engine().on_fallback = [on_pocl, said = std::make_shared<std::once_flag>(),
                                    name = device_name(sorter.get())](const PreparedJob& sort) {
        std::call_once(*said, [&] {
            tell(fmt::format("Sorting with {}, because faster paths do not work on {}:\n{}{}", sort.path_name, name,
                             sort.fallback_reason, on_pocl ? "\n" + pocl_cache_advice() : ""));
        });
    };
    return sorter;
}

std::optional<std::string> describe_opencl_failure(const std::exception& failure) {
    const auto* const error = dynamic_cast<const cl::Error*>(&failure);
    return error != nullptr ? std::optional{describe(*error)} : std::nullopt;
}

std::string device_name(const clsort_sorter* sorter) {
    return sorter != nullptr ? sorter->engine().facts().name : "host";
}

std::string describe_device(const clsort_sorter* sorter) {
    if (sorter == nullptr) {
        return "host";
    }
    const DeviceFacts& facts = sorter->engine().facts();
    return fmt::format("{} ({}, {})", facts.name, kind_name(facts.kind), facts.platform);
}

}  // namespace clsort
