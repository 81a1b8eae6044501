// clsort prove
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"
#include "classroom/networks/diagram_flags.hpp"
#include "classroom/networks/proof_report.hpp"
#include "cli/command.hpp"
#include "devices/pairs.hpp"
#include "devices/shared_flags.hpp"

namespace clsort {
namespace {

std::string shell_word(const std::string& text) {
    std::string quoted = "'";
    bool plain = true;
    for (const char c : text) {
        plain =
            plain && (std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '/' || c == '.' || c == '-' || c == '_');
        quoted += c == '\'' ? "'\\''" : std::string{c};
    }
    return plain ? text : quoted + "'";
}

std::string replay_hint(const Counterexample& found, Algorithm algorithm, const Arguments& arguments) {
    if (!is_classic(algorithm)) {
        return {};
    }
    std::string flags = fmt::format("{}{}", found.descending ? " -r" : "", arguments.has("pairs") ? " --pairs" : "");
    for (const char* name : {"platform", "type", "device", "kernel-dir"}) {
        flags += arguments.has(name) ? fmt::format(" --{} {}", name, shell_word(*arguments.get(name))) : "";
    }
    return fmt::format("  To watch it: clsort trace -a {} --keys {}{}\n", info(algorithm).name,
                       fmt::join(found.input, ","), flags);
}

void print_proof(const Proof& proof, double ms, Algorithm algorithm, const Arguments& arguments) {
    fmt::print("{:<16}", info(algorithm).name);
    if (const auto& found = proof.counterexample) {
        fmt::print(
            "WRONG {}{}{}", example_text(*found),
            found->zeros_and_ones
                ? ""
                : "  It sorts every input of zeros and ones, so it does something other than compare and exchange.\n",
            replay_hint(*found, algorithm, arguments));
        return;
    }
    fmt::print("proved: {} inputs in {:.1f} s\n", proof.inputs, ms / 1e3);
    if (const auto& found = proof.unstable) {
        fmt::print(
            "It is not stable {}  Each value is its key's index in the input, so those of equal keys should rise.\n{}",
            example_text(*found), replay_hint(*found, algorithm, arguments));
    }
}

int prove_listed(const Arguments& arguments) {
    const Network network = read_operand_network(arguments, most_keys_proved);
    const OwnProof proof = prove_own(network);
    if (arguments.has("json")) {
        Json result{{"algorithm", network.name}, {"comparators", network.comparators()}, {"depth", network.depth()}};
        add_proof(result, proof);
        print_json({{"device", device_name(nullptr)}, {"size", network.count}, {"results", Json::array({result})}});
    } else {
        fmt::print("{}: {}\n{}", network.title(), network.figures(), proof_text(proof));
    }
    return proof.counterexample ? static_cast<int>(Fault::failure) : 0;
}

int run_prove_command(const Arguments& arguments) {
    if (!arguments.operands().empty()) {
        return prove_listed(arguments);
    }
    const bool pairs = arguments.has("pairs");
    const std::vector<Method> methods = read_methods(
        arguments, pairs ? "bitonic" : "bitonic-scalar,bitonic,bitonic-fused,odd-even-naive,odd-even-half,odd-even");
    for (const Method& method : methods) {
        pairs ? check_has_pairs(method.algorithm) : check_provable(method.algorithm);
    }
    const auto most_keys = static_cast<unsigned>(read_count(arguments, "size", 2, most_keys_proved).value_or(16));
    const auto sorter = open_sorter(arguments, methods);
    const bool json = arguments.has("json");
    if (!json) {
        fmt::print("Device: {}\nInputs: all of zeros and ones, from 2 to {} keys, in both directions\n\n",
                   describe_device(sorter.get()), most_keys);
    }
    Json results = Json::array();
    bool proved = true;
    for (const Method& method : methods) {
        std::fflush(stdout);
        Proof proof;
        const double ms = time_ms([&] { proof = prove(sorter.get(), method.algorithm, most_keys, pairs); });
        proved = proved && !proof.counterexample;
        results.push_back({{"algorithm", info(method.algorithm).name}});
        add_proof(results.back(), proof);
        if (!json) {
            print_proof(proof, ms, method.algorithm, arguments);
        }
    }
    if (json) {
        print_json({{"device", device_name(sorter.get())}, {"size", most_keys}, {"results", results}});
    } else if (proved) {
        fmt::print("\nA network of comparators that sorts these sorts any keys, of the same counts.\n");
    }
    return proved ? 0 : static_cast<int>(Fault::failure);
}

}  // namespace

Command prove_command() {
    return {"prove", "[A:B]...",
            "Run the network kernels, your edits of them, or a list of comparators on every input of zeros and ones.",
            join_flags({device_flags(),
                        {{'a', "algorithm", "A[,A...]", "{}. Default: those that run on the device.",
                          list_names(algorithms, is_network)},
                         {'s', "size", "N", "The most keys, up to 24. Each one more doubles the time. Default: 16."},
                         pairs_flag(),
                         kernel_dir_flag(),
                         json_flag()}}),
            run_prove_command};
}

}  // namespace clsort
