// clsort network
#include "classroom/diagram.hpp"
#include "cli/command.hpp"
#include "cli/diagram_flags.hpp"
#include "cli/report.hpp"
#include "cli/shared_flags.hpp"
#include "formats/output.hpp"

namespace clsort {
namespace {

constexpr std::uint32_t most_keys_counted = 1024;
constexpr std::array<Medium, 3> network_media{{{"text"}, {"json"}, {"svg"}}};

int run_network_command(const Arguments& arguments) {
    const std::uint64_t count = read_count(arguments, "size", 2, most_keys_counted).value_or(8);
    const Network network = read_network(arguments, count);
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

}  // namespace

Command network_command() {
    return {"network", "", "Draw a sorting network, and count its comparators and depth.",
            join_flags({diagram_flags(network_media),
                        {{'s', "size", "N",
                          fmt::format("How many keys: up to {}, or {} for the counts alone. Default: 8.",
                                      most_wires_drawn, most_keys_counted)}}}),
            run_network_command};
}

}  // namespace clsort
