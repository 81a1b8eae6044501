// clsort selftest
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/progress_line.hpp"
#include "devices/report.hpp"
#include "devices/shared_flags.hpp"
#include "selftest/walk.hpp"

namespace clsort {
namespace {

void print_facts(const DeviceFacts& facts) {
    fmt::print(
        "clsort:   {}\nDevice:   {} ({}, {})\nPlatform: {}\nDriver:   {}; {}\n"
        "Limits:   {} compute units, groups of {}, {} local memory, {} in all, {} a buffer\n\n",
        clsort_version(), facts.name, kind_name(facts.kind), facts.vendor, facts.platform, facts.driver, facts.version,
        facts.compute_units, facts.max_group, format_bytes(facts.local_bytes), format_bytes(facts.global_bytes),
        format_bytes(facts.max_buffer_bytes));
}

std::vector<Section> choose_paths(const Arguments& arguments, const DeviceFacts& facts) {
    if (const auto count = read_count(arguments, "random", 1, 1 << 22)) {
        if (arguments.has("only")) {
            throw Failure{Fault::usage, "--only chooses among the fixed paths, and --random replaces them; give one"};
        }
        return {random_section(read_seed(arguments), *count)};
    }
    if (arguments.has("seed")) {
        throw Failure{Fault::usage, "--seed is for --random"};
    }
    const std::vector<Section> all = sections_for(facts);
    const std::string wanted = lower(arguments.get("only").value_or(""));
    std::vector<Section> paths;
    std::ranges::copy_if(all, std::back_inserter(paths),
                         [&](const Section& path) { return path.name.find(wanted) != std::string::npos; });
    if (paths.empty()) {
        throw Failure{Fault::usage, "no path has {} in its name; this device has: {}", quote(wanted), list_names(all)};
    }
    return paths;
}

std::string verdict_words(const Verdict& verdict) {
    if (verdict.failures > 0) {
        return fmt::format("{} FAILED", verdict.failures);
    }
    if (verdict.sorts == 0) {
        return "skipped";
    }
    return verdict.skipped > 0 ? fmt::format("passed; {} did not fit", verdict.skipped) : "passed";
}

int run_selftest_command(const Arguments& arguments) {
    const auto sorter = open_sorter(arguments);
    // Even the smallest sorts are to reach the kernels.
    const DeviceFacts& facts = sorter->engine().facts();
    const std::vector<Section> paths = choose_paths(arguments, facts);
    const bool table = !arguments.has("json");
    constexpr auto row = "{:<30}{:>7}{:>9}  {}\n";
    if (table) {
        print_facts(facts);
        fmt::print(row, "path", "sorts", "seconds", "result");
    }
    Json results = Json::array();
    std::string failures;
    std::uint64_t sorts = 0;
    for (const Section& path : paths) {
        Verdict verdict;
        show_status(fmt::format("{}: {} sorts, and building their kernels", path.name, path.probes.size()));
        const double seconds = time_ms([&] { verdict = walk(path, *sorter); }) / 1e3;
        show_status("");
        sorts += verdict.sorts;
        results.push_back({{"path", path.name},
                           {"sorts", verdict.sorts},
                           {"skipped", verdict.skipped},
                           {"failures", verdict.failures},
                           {"seconds", seconds}});
        if (verdict.failures > 0) {
            results.back()["first_failure"] = verdict.first_failure;
            failures +=
                fmt::format("\n{}\n  To repeat it, run selftest with {}", verdict.first_failure,
                            arguments.has("random") ? fmt::format("--random 1 --seed {}", verdict.first_failure_seed)
                                                    : fmt::format("--only '{}'", path.name));
        }
        if (table) {
            fmt::print(row, path.name, verdict.sorts, fmt::format("{:.1f}", seconds), verdict_words(verdict));
        }
    }
    if (!table) {
        print_json({{"version", clsort_version()},
                    {"device", facts_json(facts)},
                    {"passed", failures.empty() && sorts > 0},
                    {"paths", results}});
    }
    if (!failures.empty() || sorts == 0) {
        throw Failure{
            Fault::failure, "the self-test failed{}",
            sorts == 0 ? ": the device could run none of it" : ". The first failure of each path:" + failures};
    }
    if (table) {
        fmt::print("\nAll {} sorts were right, and wrote nothing outside their arrays.\n", sorts);
    }
    return 0;
}

}  // namespace

Command selftest_command() {
    return {"selftest", "", "Check every path that a device can take, and print a table for a bug report.",
            join_flags({device_flags(),
                        {{0, "only", "TEXT", "Run only the paths with this in their names."},
                         {0, "random", "N", "Run this many random sorts instead."},
                         {0, "seed", "N", "The seed of the first random sort. Each further one adds 1. Default: 1."},
                         kernel_dir_flag(),
                         json_flag()}}),
            run_selftest_command};
}

}  // namespace clsort
