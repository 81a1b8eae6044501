// clsort trace and clsort network
#include <algorithm>
#include <filesystem>

#include "classroom/diagram.hpp"
#include "classroom/trace.hpp"
#include "cli/command.hpp"
#include "cli/report.hpp"
#include "cli/shared_flags.hpp"
#include "data/environment.hpp"
#include "data/generate.hpp"
#include "data/text.hpp"
#include "formats/numbers.hpp"
#include "formats/output.hpp"

namespace clsort {
namespace {

constexpr std::uint32_t most_keys_traced = 512;
constexpr std::uint32_t most_keys_counted = 1024;

struct Medium {
    std::string_view name;
};
constexpr std::array<Medium, 4> trace_media{{{"text"}, {"json"}, {"svg"}, {"html"}}};
constexpr std::array<Medium, 3> network_media{{{"text"}, {"json"}, {"svg"}}};

std::string classic_names() {
    return list_names(algorithms, [](const AlgorithmInfo& each) { return is_classic(each.id); });
}

/// --format, or else --json, or else the extension of -o.
std::string_view read_medium(const Arguments& arguments, std::span<const Medium> media) {
    std::string extension = lower(std::filesystem::path{arguments.get("output").value_or("")}.extension().string());
    extension = extension == ".htm" ? ".html" : extension;
    std::string name = extension.empty() || extension == ".txt" ? "text" : extension.substr(1);
    name = arguments.get("format").value_or(arguments.has("json") ? "json" : name);
    return find_named(media, name, "format").name;
}

/// The ranks of generated keys, from 1: small numbers in the same order.
std::vector<std::int32_t> small_keys(const Arguments& arguments) {
    const std::uint64_t count = read_count(arguments, "size", 2, most_keys_traced).value_or(8);
    const HostData data = generate({u32, count}, read_distribution(arguments), read_seed(arguments));
    std::vector<std::uint64_t> distinct;
    for (std::uint64_t i = 0; i < count; ++i) {
        distinct.push_back(data.keys[i]);
    }
    std::ranges::sort(distinct);
    distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
    std::vector<std::int32_t> keys;
    for (std::uint64_t i = 0; i < count; ++i) {
        keys.push_back(static_cast<std::int32_t>(std::ranges::upper_bound(distinct, data.keys[i]) - distinct.begin()));
    }
    return keys;
}

std::vector<std::int32_t> typed_keys(const Arguments& arguments) {
    if (arguments.has("size") || arguments.has("distribution") || arguments.has("seed")) {
        throw Error{Fault::usage,
                    "--keys gives the keys, and -s, --distribution and --seed generate them; choose one way"};
    }
    std::vector<std::int32_t> keys;
    for (const std::string& item : arguments.list("keys", "")) {
        for (const std::string& word : split(item, " \t\n")) {
            const auto number = parse_number(word);
            if (const auto key = number ? number->key(i32) : std::nullopt) {
                keys.push_back(static_cast<std::int32_t>(*key));
            } else if (!word.empty() || item.empty()) {
                throw Error{Fault::usage, "--keys takes whole numbers of 32 bits, such as 5,3,-8,1, not {}",
                            quote(word)};
            }
        }
    }
    if (keys.size() < 2 || keys.size() > most_keys_traced) {
        throw Error{Fault::usage, "--keys takes 2 to {} keys, not {}", most_keys_traced, keys.size()};
    }
    return keys;
}

bool wants_colour(const Output& output) {
    return output.is_terminal() && environment("NO_COLOR").empty() && environment("TERM") != "dumb";
}

int run_trace_command(const Arguments& arguments) {
    const Method method = read_one_method(arguments, "bitonic-scalar");
    const std::vector<std::int32_t> keys = arguments.has("keys") ? typed_keys(arguments) : small_keys(arguments);
    const std::string_view medium = read_medium(arguments, trace_media);
    const Network network =
        network_of(method.algorithm, static_cast<std::uint32_t>(keys.size()), arguments.has("reverse-sort"));
    if (keys.size() > most_wires_drawn && (medium == "text" || medium == "svg")) {
        throw Error{Fault::usage, "{} shows up to {} keys, not {}; -o FILE.html shows up to {}, as bars",
                    medium,       most_wires_drawn,
                    keys.size(),  most_keys_traced};
    }
    Output output{arguments.get("output").value_or("-")};
    const Trace trace = run_trace(*open_sorter(arguments, {method}), network, keys);
    if (medium == "text") {
        output.write(trace_text(trace, wants_colour(output)));
    } else if (medium == "json") {
        output.write(trace_json(trace) + '\n');
    } else {
        output.write(medium == "svg" ? svg::document({draw(trace)}) : trace_page(trace));
    }
    output.commit();
    if (trace.fault) {
        throw Error{Fault::failure, "{} gave a wrong result: {}", info(method.algorithm).name, *trace.fault};
    }
    return 0;
}

int run_network_command(const Arguments& arguments) {
    const auto count = static_cast<std::uint32_t>(read_count(arguments, "size", 2, most_keys_counted).value_or(8));
    const Network network =
        network_of(read_one_method(arguments, "bitonic-scalar").algorithm, count, arguments.has("reverse-sort"));
    const std::string_view medium = read_medium(arguments, network_media);
    if (count > most_wires_drawn && medium == "svg") {
        throw Error{Fault::usage, "a diagram has up to {} wires, not {}", most_wires_drawn, count};
    }
    Output output{arguments.get("output").value_or("-")};
    if (medium == "svg") {
        output.write(svg::document({draw(network)}));
    } else if (medium == "json") {
        output.write(json_text({{"algorithm", info(network.algorithm).name},
                                {"size", count},
                                {"wires", network.plan.length},
                                {"descending", network.plan.descending},
                                {"comparators", network.comparators()},
                                {"depth", network.depth()},
                                {"launches", network.rounds.size()}}));
    } else {
        output.write(fmt::format("{}: {}\n", network.title(), network.figures()));
        output.write(count > most_wires_drawn
                         ? fmt::format("A diagram is drawn for up to {} keys.\n", most_wires_drawn)
                         : fmt::format("The larger key goes to the arrow's head.\n\n{}", diagram_text(network)));
    }
    output.commit();
    return 0;
}

std::vector<Flag> diagram_flags(std::span<const Medium> media) {
    return {reverse_flag(),
            {'a', "algorithm", "A", "{}. Default: bitonic-scalar.", classic_names()},
            {'o', "output", "FILE", "Write here, and not to standard output."},
            {0, "format", "F", "{}. Default: from the extension of -o, or text.", list_names(media)},
            {0, "json", "", "The same as --format json."}};
}

}  // namespace

Command trace_command() {
    return {"trace", "", "Show the array after each launch of a classic kernel, as text or a web page.",
            join_flags({device_flags(),
                        diagram_flags(trace_media),
                        {{0, "keys", "K,K...", "The keys: whole numbers, such as 5,3,8,1."},
                         {'s', "size", "N",
                          fmt::format("Generate this many keys instead: up to {}, or {} for a page. Default: 8.",
                                      most_wires_drawn, most_keys_traced)},
                         distribution_flag(),
                         seed_flag(),
                         kernel_dir_flag()}}),
            run_trace_command};
}

Command network_command() {
    return {"network", "", "Draw a sorting network, and count its comparators and depth.",
            join_flags({diagram_flags(network_media),
                        {{'s', "size", "N",
                          fmt::format("How many keys: up to {}, or {} for the counts alone. Default: 8.",
                                      most_wires_drawn, most_keys_counted)}}}),
            run_network_command};
}

}  // namespace clsort
