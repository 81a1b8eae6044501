// The bare command: sorts generated keys, checks them and times them.

#include <algorithm>

#include "api/inspect.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "devices/measure/device_trial.hpp"
#include "devices/pairs.hpp"
#include "devices/report.hpp"
#include "devices/shared_flags.hpp"
#include "os/console.hpp"
#include "terminal/terminal.hpp"

namespace clsort {
namespace {

/// A simulator is thousands of times slower than a device.
Request read_request(const Arguments& arguments, const std::vector<Method>& methods, bool simulated) {
    const bool quadratic = std::any_of(methods.begin(), methods.end(),
                                       [](const Method& method) { return info(method.algorithm).quadratic; });
    const char* usual_size = simulated ? (quadratic ? "2^6" : "2^10") : (quadratic ? "2^12" : "2^20");
    const auto type = arguments.get("key-type");
    const bool pairs = arguments.has("pairs");
    const Request request{type ? find_named(key_types, *type, "key type") : read_distribution(arguments).usual_type,
                          parse_size(arguments.get("size").value_or(usual_size), "--size"),
                          arguments.has("reverse-sort"), job::Sort{}, pairs ? 4U : 0U};
    check_size(request);
    return request;
}

/// The library's pairs are always stable, so these are not its work.
bool runs_unstable_pairs(const Method& method, const Request& request) {
    return method.algorithm == Algorithm::bitonic && request.is_pairs();
}

/// Refuses before any key is made. Of the default pair, `bitonic` may drop out instead.
void drop_refused(std::vector<Method>& methods, const clsort_sorter* sorter, const Request& request, bool named) {
    std::vector<Method> kept;
    // From the last, so that where `auto` cannot run either, that is the one message.
    for (std::size_t index = methods.size(); index-- > 0;) {
        const Method* method = &methods[index];
        try {
            if (info(method->algorithm).on_host) {
                check_applies(method->algorithm, request, DeviceKind::cpu);
            } else if (runs_unstable_pairs(*method, request)) {
                sorter->engine().check({request.type, request.count}, *method);
            } else {
                sorter->engine().check(request, *method);
            }
            kept.insert(kept.begin(), *method);
        } catch (const Refusal& refusal) {
            if (named || kept.empty()) {
                throw;
            }
            tell(fmt::format("Running auto alone, because {}.", refusal.what()));
        }
    }
    methods = kept;
}

void print_row(const Measurement& result, const Request& request) {
    const TrialNotes& notes = result.notes;
    const std::string name =
        notes.ran.empty() || notes.ran == result.name ? result.name : fmt::format("{} ({})", result.name, notes.ran);
    fmt::print("{:<21}{:>10}{:>10}{:>10}  {:<9}{:>10.1f}{:>11.1f}{:>13.1f}\n", name, format_ms(result.ms),
               format_si(result.keys_per_second(request.count)), notes.launches, result.fault ? "WRONG" : "verified",
               notes.build_ms, notes.upload_ms, notes.download_ms);
    std::fflush(stdout);
}

std::string describe_stability(const Measurement& result) {
    return result.notes.displaced == 0
               ? fmt::format("In this run, {} kept any equal keys in their order.\n", result.name)
               : fmt::format("{} is not stable: {} keys changed places with equal ones.\n", result.name,
                             result.notes.displaced);
}

int run_try_command(const Arguments& arguments) {
    std::vector<Method> methods = read_methods(arguments, "bitonic,auto");
    // Bad usage comes to light before a missing driver does.
    Request request = read_request(arguments, methods, false);
    const Distribution& distribution = read_distribution(arguments);
    const std::uint64_t seed = read_seed(arguments);
    auto repeats = read_repeats(arguments);
    const auto sorter = open_sorter(arguments, methods);
    if (sorter && sorter->engine().facts().simulated) {
        request = read_request(arguments, methods, true);
        repeats = repeats.value_or(1);
    }
    drop_refused(methods, sorter.get(), request, arguments.has("algorithm"));

    const HostData input = generate(request, distribution, seed);
    const Checker checker{request, input};
    const bool json = arguments.has("json");
    const bool pairs = request.is_pairs();
    if (!json) {
        fmt::print("Device: {}\nKeys:   {} {}{}, {}, seed {}, {}\nCheck:  {}\n\n", describe_device(sorter.get()),
                   request.count, request.type.name, pairs ? " with values" : "", distribution.name, seed,
                   request.descending ? "descending" : "ascending",
                   checker.exact() ? "exact, against a scalar sort on the host"
                                   : fmt::format("order and a multiset checksum (exact up to {} keys)",
                                                 format_count(Checker::default_exact_limit)));
        fmt::print("{:<21}{:>10}{:>10}{:>10}  {:<9}{:>10}{:>11}{:>13}\n", "algorithm", "ms", "keys/s", "launches",
                   "result", "build ms", "upload ms", "download ms");
    }
    Json results = Json::array();
    std::string stability;
    int status = 0;
    for (const Method& method : methods) {
        const Contender contender = runs_unstable_pairs(method, request)
                                        ? bitonic_pairs_contender(sorter->engine(), method)
                                        : own_contender(sorter.get(), method);
        const Measurement result = measure(contender, {request, input}, checker, repeats);
        results.push_back(to_json(result, request.count));
        if (pairs && !result.fault) {
            results.back()["displaced"] = result.notes.displaced;
            stability += describe_stability(result);
        }
        if (!json) {
            print_row(result, request);
        }
        if (result.fault) {
            tell(fmt::format("clsort: {} gave a wrong result: {}", result.name, *result.fault));
            status = static_cast<int>(Fault::failure);
        }
    }
    if (json) {
        print_json({{"device", device_name(sorter.get())},
                    {"size", request.count},
                    {"key_type", request.type.name},
                    {"distribution", distribution.name},
                    {"seed", seed},
                    {"descending", request.descending},
                    {"check", checker.exact() ? "exact" : "checksum"},
                    {"results", results}});
    } else {
        fmt::print("\n{}{}\n", stability, status == 0 ? "PASSED" : "FAILED");
    }
    // A script may have its own use for standard input, so none of it is read.
    if (os::input_is_waiting()) {
        tell("These were generated keys. To sort standard input, run 'clsort sort'.");
    }
    return status;
}

}  // namespace

Command try_command() {
    return {
        "", "", "Sort generated keys on an OpenCL device, check them and time them.",
        with_timing_flags(
            {{'s', "size", "N", "How many keys: 1048576, 2^20 or 1M. Default: 2^20, or 2^12 with an odd-even sort."},
             {'a', "algorithm", "A[,A...]", "{}. Default: bitonic,auto.", list_names(algorithm_names())},
             {'k', "key-type", "TYPE", "{}. Default: i32, or a real distribution's own.", list_names(key_types)},
             distribution_flag(),
             pairs_flag()}),
        run_try_command};
}

}  // namespace clsort
