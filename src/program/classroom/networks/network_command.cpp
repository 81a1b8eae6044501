// clsort network
#include "base/text.hpp"
#include "classroom/networks/diagram.hpp"
#include "classroom/networks/diagram_flags.hpp"
#include "classroom/networks/proof_report.hpp"
#include "cli/command.hpp"
#include "devices/shared_flags.hpp"
#include "files/io/output.hpp"
#include "terminal/terminal.hpp"

namespace clsort {
namespace {

constexpr std::uint32_t most_keys_counted = 1024;
constexpr std::array<Medium, 3> network_media{{{"text"}, {"json"}, {"svg"}}};

std::string network_json(const Network& network, const std::optional<OwnProof>& proof) {
    Json json{{"algorithm", network.name},
              {"size", network.count},
              {"wires", network.plan.length},
              {"descending", network.plan.descending},
              {"comparators", network.comparators()},
              {"depth", network.depth()},
              {"launches", network.plan.schedule.size()}};
    if (proof) {
        add_proof(json, *proof);
    }
    return json_text(json);
}

int run_network_command(const Arguments& arguments) {
    const Network network =
        arguments.operands().empty()
            ? read_network(arguments, read_count(arguments, "size", 2, most_keys_counted).value_or(8))
            : read_operand_network(arguments, most_keys_counted);
    const std::string_view medium = read_medium(arguments, network_media);
    const bool drawn = network.count <= most_wires_drawn;
    if (!drawn && medium == "svg") {
        throw Failure{Fault::usage, "a diagram has up to {} wires, not {}", most_wires_drawn, network.count};
    }
    Output output{arguments.get("output").value_or("-")};
    std::optional<OwnProof> proof;
    std::string verdict;
    if (!network.is_launched()) {
        proof = network.count <= most_keys_proved ? std::optional{prove_own(network)} : std::nullopt;
        verdict = proof ? proof_text(*proof)
                        : fmt::format("It was not checked: that takes up to {} wires.\n", most_keys_proved);
    }
    if (medium == "svg") {
        output.write(svg::document({draw(network)}));
        if (!verdict.empty()) {
            tell(trim(verdict));
        }
    } else if (medium == "json") {
        output.write(network_json(network, proof));
    } else {
        output.write(fmt::format("{}: {}\n{}", network.title(), network.figures(), verdict));
        output.write(drawn ? fmt::format("The larger key goes to the arrow's head.\n\n{}", diagram_text(network))
                           : fmt::format("A diagram is drawn for up to {} keys.\n", most_wires_drawn));
    }
    output.commit();
    return 0;
}

}  // namespace

Command network_command() {
    return {
        "network", "[A:B]...",
        "Draw a sorting network, and count its comparators and depth. Your own, such as 0:1,1:2,0:1, is checked too.",
        join_flags({diagram_flags(network_media, classic_names()),
                    {{'s', "size", "N",
                      fmt::format("How many keys: up to {}, or {} for the counts alone. Default: 8.", most_wires_drawn,
                                  most_keys_counted)}}}),
        run_network_command};
}

}  // namespace clsort
