// clsort trace
#include <algorithm>

#include "api/inspect.hpp"
#include "base/text.hpp"
#include "classroom/keys_flag.hpp"
#include "classroom/networks/diagram.hpp"
#include "classroom/networks/diagram_flags.hpp"
#include "classroom/traces/trace.hpp"
#include "cli/command.hpp"
#include "devices/shared_flags.hpp"
#include "files/io/output.hpp"
#include "os/system.hpp"
#include "terminal/terminal.hpp"

namespace clsort {
namespace {

constexpr std::uint32_t most_keys_traced = 512;

constexpr std::array<Medium, 4> trace_media{{{"text"}, {"json"}, {"svg"}, {"html"}}};

/// The ranks of generated keys, from 1: small numbers in the same order.
std::vector<std::int32_t> small_keys(const Arguments& arguments) {
    const std::uint64_t count = read_count(arguments, "size", 2, most_keys_traced).value_or(8);
    const HostData data = generate({u32, count}, read_distribution(arguments), read_seed(arguments));
    std::vector<std::uint64_t> distinct;
    distinct.reserve(count);
    for (std::uint64_t i = 0; i < count; ++i) {
        distinct.push_back(data.keys[i]);
    }
    std::ranges::sort(distinct);
    distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
    // Stability shows only where keys repeat.
    const int copies = arguments.has("pairs") && !arguments.has("distribution") ? 2 : 1;
    std::vector<std::int32_t> keys;
    for (std::uint64_t i = 0; i < count; ++i) {
        const auto rank = std::ranges::lower_bound(distinct, data.keys[i]) - distinct.begin();
        keys.push_back(static_cast<std::int32_t>(rank / copies + 1));
    }
    return keys;
}

std::vector<std::int32_t> typed_keys(const Arguments& arguments) {
    if (arguments.has("size") || arguments.has("distribution") || arguments.has("seed")) {
        throw Failure{Fault::usage,
                      "--keys gives the keys, and -s, --distribution and --seed generate them; choose one way"};
    }
    std::vector<std::int32_t> keys = read_keys(arguments, 32);
    if (keys.size() < 2 || keys.size() > most_keys_traced) {
        throw Failure{Fault::usage, "--keys takes 2 to {} keys, not {}", most_keys_traced, keys.size()};
    }
    return keys;
}

bool wants_colour(const Output& output) {
    return output.is_terminal() && os::environment("NO_COLOR").empty() && os::environment("TERM") != "dumb";
}

template <class AnyTrace>
void write_trace(const AnyTrace& trace, std::string_view algorithm, std::string_view medium, Output& output) {
    if (medium == "text") {
        output.write(trace_text(trace, wants_colour(output)));
    } else if (medium == "json") {
        output.write(trace_json(trace) + '\n');
    } else {
        output.write(medium == "svg" ? svg::document({draw(trace)}) : trace_page(trace));
    }
    output.commit();
    note_json_printed();
    if (trace.fault) {
        throw Failure{Fault::failure, "{} gave a wrong result: {}", algorithm, *trace.fault};
    }
}

std::string traced_names() {
    return list_names(algorithms, [](const AlgorithmInfo& each) { return sorts_ints(each.id); });
}

int run_trace_command(const Arguments& arguments) {
    const std::vector<std::int32_t> keys = arguments.has("keys") ? typed_keys(arguments) : small_keys(arguments);
    const std::string_view medium = read_medium(arguments, trace_media);
    const Method method = read_one_method(arguments, "bitonic");
    const AlgorithmInfo& algorithm = info(method.algorithm);
    if (!sorts_ints(algorithm.id)) {
        throw Failure{Fault::usage, "{} cannot be followed a launch at a time; choose from {}", method.name(),
                      traced_names()};
    }
    std::optional<Network> network;
    if (is_network(algorithm) || arguments.has("pairs")) {
        network = read_network(arguments, keys.size());
    }
    if (keys.size() > most_wires_drawn && (medium == "text" || medium == "svg")) {
        throw Failure{Fault::usage, "{} shows up to {} keys, not {}; -o FILE.html shows up to {}, as bars",
                      medium,       most_wires_drawn,
                      keys.size(),  most_keys_traced};
    }
    Output output{arguments.get("output").value_or("-")};
    const auto sorter = open_sorter(arguments);
    network ? write_trace(run_trace(sorter->engine(), *network, keys), network->name, medium, output)
            : write_trace(run_radix_trace(sorter->engine(), keys, arguments.has("reverse-sort")), algorithm.name,
                          medium, output);
    if (const auto path = arguments.get("output"); path && *path != "-") {
        tell(fmt::format("Wrote {}.", *path));
    }
    return 0;
}

}  // namespace

Command trace_command() {
    return {"trace", "", "Show the array after each launch of a plain kernel, as text or a web page.",
            join_flags({device_flags(),
                        diagram_flags(trace_media, traced_names()),
                        {{0, "keys", "K,K...", "The keys: whole numbers, such as 5,3,8,1."},
                         {'s', "size", "N",
                          fmt::format("Generate this many keys instead: up to {}, or {} for a page. Default: 8.",
                                      most_wires_drawn, most_keys_traced)},
                         distribution_flag(),
                         seed_flag(),
                         pairs_flag(),
                         kernel_dir_flag()}}),
            run_trace_command};
}

}  // namespace clsort
