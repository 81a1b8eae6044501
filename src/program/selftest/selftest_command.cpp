// clsort selftest
#include "base/text.hpp"
#include "cli/command.hpp"
#include "devices/children/isolation.hpp"
#include "devices/children/junit.hpp"
#include "devices/shared_flags.hpp"
#include "selftest/walk.hpp"

namespace clsort {
namespace {

std::string facts_text(const DeviceFacts& facts) {
    return fmt::format(
        "clsort:   {}\nDevice:   {} ({}, {})\nPlatform: {}\nDriver:   {}; {}\n"
        "Limits:   {} compute units, groups of {}, {} local memory, {} in all, {} a buffer\n\n",
        clsort_version(), facts.name, kind_name(facts.kind), facts.vendor, facts.platform, facts.driver, facts.version,
        facts.compute_units, facts.max_group, format_bytes(facts.local_bytes), format_bytes(facts.global_bytes),
        format_bytes(facts.max_buffer_bytes));
}

std::vector<Section> choose_paths(const Arguments& arguments, const DeviceFacts& facts) {
    if (const auto count = read_count(arguments, "random", 1, 1 << 22)) {
        if (arguments.has("only") || arguments.has("quick")) {
            throw Failure{Fault::usage,
                          "--only and --quick choose among the fixed paths, and --random replaces them; give one"};
        }
        return {random_section(read_seed(arguments), *count)};
    }
    if (arguments.has("seed")) {
        throw Failure{Fault::usage, "--seed is for --random"};
    }
    const std::vector<Section> all = arguments.has("quick") ? quick_sections_for(facts) : sections_for(facts);
    std::string wanted = lower(arguments.get("only").value_or(""));
    const bool exact = wanted.starts_with('=');
    wanted.erase(0, exact ? 1 : 0);
    std::vector<Section> paths;
    std::ranges::copy_if(all, std::back_inserter(paths), [&](const Section& path) {
        return exact ? path.name == wanted : path.name.find(wanted) != std::string::npos;
    });
    if (paths.empty()) {
        throw Failure{Fault::usage, "no path has {} in its name; this device has: {}", quote(wanted), list_names(all)};
    }
    return paths;
}

/// The child's work.
void run_paths(const Arguments& arguments, Checks& parts) {
    const auto sorter = open_sorter(arguments);
    const DeviceFacts& facts = sorter->engine().facts();
    const std::vector<Section> paths = choose_paths(arguments, facts);
    parts.describe({{"device", facts_json(facts)}, {"text", facts_text(facts)}});
    for (const Section& path : paths) {
        if (parts.begin(path.name, paths.size())) {
            const Verdict verdict =
                walk(path, *sorter, [&](const Probe& probe) { parts.announce(probe.describe(), probe.seed); });
            parts.end({{"sorts", verdict.sorts},
                       {"skipped", verdict.skipped},
                       {"failures", verdict.failures},
                       {"first_failure", verdict.first_failure},
                       {"seed", verdict.first_failure_seed}});
        }
    }
}

Verdict verdict_of(const PartOutcome& part) {
    const Json& result = part.result;
    return result.is_null() ? Verdict{part.cases, 0, 1, part.failure, part.seed}
                            : Verdict{result["sorts"], result["skipped"], result["failures"], result["first_failure"],
                                      result["seed"]};
}

std::string verdict_words(const PartOutcome& part, const Verdict& verdict) {
    if (verdict.failures > 0) {
        return part.result.is_null() ? "FAILED: " + part.verdict : fmt::format("{} FAILED", verdict.failures);
    }
    if (verdict.sorts == 0) {
        return "skipped";
    }
    return verdict.skipped > 0 ? fmt::format("passed; {} did not fit", verdict.skipped) : "passed";
}

std::string replay_flags(const Arguments& arguments, const std::string& path, const Verdict& verdict) {
    if (arguments.has("random")) {
        return fmt::format("--random 1 --seed {}", verdict.first_failure_seed);
    }
    return fmt::format("{}--only '={}'", arguments.has("quick") ? "--quick " : "", path);
}

int list_paths(const Arguments& arguments) {
    Json list = Json::array();
    std::string text;
    for (const Section& path : choose_paths(arguments, open_sorter(arguments)->engine().facts())) {
        list.push_back({{"path", path.name}, {"sorts", path.probes.size()}});
        text += path.name + '\n';
    }
    arguments.has("json") ? print_json({{"paths", list}}) : fmt::print("{}", text);
    return 0;
}

int run_selftest_command(const Arguments& arguments) {
    if (arguments.has("list")) {
        return list_paths(arguments);
    }
    const auto run = run_isolated("selftest", arguments, [&](Checks& parts) { run_paths(arguments, parts); });
    if (!run) {
        return 0;
    }
    constexpr auto row = "{:<30}{:>7}{:>9}  {}\n";
    std::string table = run->facts["text"].get<std::string>() + fmt::format(row, "path", "sorts", "seconds", "result");
    JunitReport junit{arguments, "selftest"};
    Json results = Json::array();
    std::string failures;
    std::uint64_t sorts = 0;
    for (const PartOutcome& part : run->parts) {
        const Verdict verdict = verdict_of(part);
        sorts += verdict.sorts;
        results.push_back({{"path", part.name},
                           {"sorts", verdict.sorts},
                           {"skipped", verdict.skipped},
                           {"failures", verdict.failures},
                           {"seconds", part.seconds}});
        if (verdict.failures > 0) {
            results.back()["verdict"] = part.result.is_null() ? part.verdict : "wrong";
            results.back()["first_failure"] = verdict.first_failure;
            failures += fmt::format("\n{}\n  To repeat it, run selftest with {}", verdict.first_failure,
                                    replay_flags(arguments, part.name, verdict));
        }
        junit.add(part.name, part.seconds, verdict.first_failure, verdict.sorts == 0);
        table += fmt::format(row, part.name, verdict.sorts, fmt::format("{:.1f}", part.seconds),
                             verdict_words(part, verdict));
    }
    const bool passed = failures.empty() && sorts > 0;
    if (arguments.has("json")) {
        print_json(
            {{"version", clsort_version()}, {"device", run->facts["device"]}, {"passed", passed}, {"paths", results}});
    } else {
        fmt::print(
            "{}{}", table,
            passed ? fmt::format("\nAll {} sorts were right, and wrote nothing outside their arrays.\n", sorts) : "");
    }
    junit.write();
    if (!passed) {
        throw Failure{
            Fault::failure, "the self-test failed{}",
            failures.empty() ? ": the device could run none of it" : ". The first failure of each path:" + failures};
    }
    return 0;
}

}  // namespace

Command selftest_command() {
    return {"selftest", "", "Check every path that a device can take, and print a table for a bug report.",
            join_flags({device_flags(),
                        {{0, "quick", "", "Run only the commonest paths, which takes under a minute."},
                         {0, "list", "", "Name the paths, and run none."},
                         {0, "only", "TEXT", "Run only the paths with this in their names, or with =NAME that one."},
                         {0, "random", "N", "Run this many random sorts instead."},
                         {0, "seed", "N", "The seed of the first random sort. Each further one adds 1. Default: 1."},
                         kernel_dir_flag(),
                         json_flag()},
                        isolation_flags()}),
            run_selftest_command};
}

}  // namespace clsort
