// clsort bench
#include "bench/bench_command.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "bench/bench_report.hpp"
#include "bench/sweep_flags.hpp"
#include "cli/progress_line.hpp"
#include "devices/measure/device_trial.hpp"
#include "devices/shared_flags.hpp"
#include "files/io/output.hpp"
#include "terminal/terminal.hpp"

namespace clsort {
namespace {

std::vector<Contender> gather(const Arguments& arguments, const std::vector<Method>& methods, clsort_sorter* sorter,
                              const PeerFinder& peers) {
    std::vector<Contender> contenders;
    for (Method method : methods) {
        contenders.push_back(own_contender(sorter, method));
        if (arguments.has("device-memory")) {
            Method capped = method;
            capped.memory_limit = read_memory_limit(arguments);
            contenders.push_back(own_contender(sorter, capped));
        }
        for (const std::string& tuning : arguments.all("tune")) {
            check_settings(tuning);
            method.tuning = tuning;
            contenders.push_back(own_contender(sorter, method));
        }
    }
    if (peers && sorter != nullptr) {
        const std::vector<Contender> found = peers(sorter->engine());
        const std::vector<Contender> chosen = read_named(arguments, "peers", found, "all", found.size());
        contenders.insert(contenders.end(), chosen.begin(), chosen.end());
    }
    return contenders;
}

/// Returns whether clsort's own results were all right. A peer's wrong result only loses it its ratio.
bool report_troubles(const Case& each) {
    bool right = true;
    for (const std::string& refusal : each.refusals) {
        tell(fmt::format("{}: {}", case_name(each), refusal));
    }
    for (const Row& row : each.rows) {
        if (row.measurement.fault) {
            tell(fmt::format("{}: {} gave a wrong result: {}", case_name(each), row.measurement.name,
                             *row.measurement.fault));
            right = right && !row.family.empty();
        }
    }
    return right;
}

int run_bench_command(const Arguments& arguments, const PeerFinder& peers) {
    const Sweep sweep = read_sweep(arguments);
    const bool table = wants_table(arguments);
    const std::vector<Method> methods = read_methods(arguments, "auto");
    std::optional<Output> plot;
    if (const auto path = arguments.get("plot")) {
        plot.emplace(*path);
        if (const auto input = os::state_of(arguments.get("input").value_or("")); input && plot->replaces(*input)) {
            throw Failure{Fault::usage,
                          "--plot would replace the keys of --input with a picture; give it another file"};
        }
    }
    const auto sorter = open_sorter(arguments, methods);
    if (sorter) {
        // Host memory stays on the host, as it does for any caller who names nothing.
        sorter->named = names_device(arguments) || arguments.has("kernel-dir") || arguments.has("device-memory");
    }
    const std::vector<Contender> contenders = gather(arguments, methods, sorter.get(), peers);

    const bool shapes = sweep.shapes.size() > 1 || !sweep.shapes.front().name.empty();
    if (table) {
        fmt::print("Device: {}\n\n", describe_device(sorter.get()));
        print_table_head();
    } else if (arguments.has("csv")) {
        print_csv_head(shapes);
    }
    std::size_t done = 0;
    bool right = true;
    const auto before = [&](const Case& each, const Contender& contender) {
        show_status(fmt::format("[{}/{}] {}: {}", done + 1, sweep.cases(), case_name(each), contender.name));
    };
    const auto after = [&](const Case& each) {
        show_status("");
        ++done;
        right = report_troubles(each) && right;
        if (table) {
            print_table_rows(each);
        } else if (arguments.has("csv")) {
            print_csv_rows(each, shapes);
        }
    };
    const std::vector<Case> cases = run_sweep(sweep, contenders, before, after);
    if (std::all_of(cases.begin(), cases.end(), [](const Case& each) { return each.rows.empty(); })) {
        throw Failure{Fault::usage, "nothing was measured: every case was skipped"};
    }

    const std::string device = device_name(sorter.get());
    if (table) {
        print_comparisons(cases, contenders.front().name);
    } else if (arguments.has("json")) {
        print_json(sweep_json(device, sweep, cases));
    }
    if (plot) {
        plot->write(svg::document({draw(sweep_plot(device, sweep, cases))}));
        plot->commit();
    }
    return right ? 0 : static_cast<int>(Fault::failure);
}

}  // namespace

Command bench_command(const PeerFinder& peers) {
    std::vector<Flag> flags = with_timing_flags({
        {'s', "size", "N[,N...]",
         "Sizes; A..B doubles from A to B, and A..B/N is N odd counts between them. Default: 2^10..2^24."},
        {'a', "algorithm", "A[,A...]", "{}. Default: auto.", list_names(algorithm_names())},
        {'k', "key-type", "TYPE[,...]", "{}, or all. Default: i32, or a real distribution's own.",
         list_names(key_types)},
        {0, "distribution", "D[,D...]",
         "{}; all for the first nine, real for the last eight, or hard for the six before those. Default: uniform.",
         list_names(distributions)},
        {0, "input", "FILE.npy", "Time the keys of this array, in place of generated ones. Default size: all of them."},
        {0, "mode", "M[,M...]",
         "{}; or all for the first five. Values and indices have 4 bytes, or as many bits as the name says. Default: "
         "keys.",
         list_names(modes)},
        {0, "rows", "N[,N...]", "Sort each row of this many keys on its own."},
        {0, "segments", "N[,N...]", "The same with offsets: segments of this length, or power-law for a mix."},
        {0, "top", "K[,K...]", "Select the first K keys and their indices, or all for the full sort."},
        {0, "each-top", "K", "Select the first K keys of each row or segment."},
        {0, "alive", "PERCENT", "Work on this share of the keys, by a count in device memory."},
        {0, "numpy-order", "", "Put NaNs last in both directions, and take all NaNs as equal, and both zeros."},
        {0, "device-memory", "SIZE", "Also run with this cap on the device memory that clsort allocates."},
        {0, "host-to-host", "", "Start and end in host memory, and time the transfers too."},
        {0, "row-calls", "", "The same, with one call for each row, as a program with many small arrays makes them."},
        {0, "profile", "", "Also time each kernel, and count the tiles that needed repair, in one more run."},
        {0, "tune", "SETTINGS",
         "Also run with changed tuning, such as portable or carve_items=12,max_fan=256. May be repeated."},
    });
    flags.push_back(csv_flag());
    flags.push_back({0, "plot", "FILE.svg", "Draw keys a second against size."});
    if (peers) {
        flags.push_back({0, "peers", "P[,P...]", "Which of the peers that suit the device to run. Default: all."});
    }
    return {peers ? "" : "bench", "", "Time sorts over sizes, key types and distributions.", flags,
            [peers](const Arguments& arguments) { return run_bench_command(arguments, peers); }};
}

}  // namespace clsort
