// clsort prove
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"
#include "classroom/networks/diagram_flags.hpp"
#include "classroom/networks/proof_report.hpp"
#include "cli/command.hpp"
#include "devices/children/isolation.hpp"
#include "devices/children/junit.hpp"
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

std::string proof_words(const Proof& proof, double ms, Algorithm algorithm, const Arguments& arguments) {
    if (const auto& found = proof.counterexample) {
        return fmt::format(
            "WRONG {}{}{}", example_text(*found),
            found->zeros_and_ones
                ? ""
                : "  It sorts every input of zeros and ones, so it does something other than compare and exchange.\n",
            replay_hint(*found, algorithm, arguments));
    }
    std::string text = fmt::format("proved: {} inputs in {:.1f} s\n", proof.inputs, ms / 1e3);
    if (const auto& found = proof.unstable) {
        text += fmt::format(
            "It is not stable {}  Each value is its key's index in the input, so those of equal keys should rise.\n{}",
            example_text(*found), replay_hint(*found, algorithm, arguments));
    }
    return text;
}

/// The child's work.
void prove_each(const std::vector<Method>& methods, unsigned most_keys, const Arguments& arguments, Checks& parts) {
    const auto sorter = open_sorter(arguments, methods);
    parts.describe({{"name", device_name(sorter.get())}, {"text", describe_device(sorter.get())}});
    for (const Method& method : methods) {
        const std::string name{info(method.algorithm).name};
        if (parts.begin(name, methods.size())) {
            parts.announce(fmt::format("{} on up to {} keys", name, most_keys));
            Proof proof;
            const double ms =
                time_ms([&] { proof = prove(sorter.get(), method.algorithm, most_keys, arguments.has("pairs")); });
            Json json{{"algorithm", name}};
            add_proof(json, proof);
            parts.end({{"json", json}, {"text", proof_words(proof, ms, method.algorithm, arguments)}});
        }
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
    JunitReport junit{arguments, "prove"};
    junit.add(network.name, 0, proof.counterexample ? proof_text(proof) : "");
    junit.write();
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
        pairs ? check_has_pairs(method) : check_provable(method);
    }
    const auto most_keys = static_cast<unsigned>(read_count(arguments, "size", 2, most_keys_proved).value_or(16));
    const auto run =
        run_isolated("prove", arguments, [&](Checks& parts) { prove_each(methods, most_keys, arguments, parts); });
    if (!run) {
        return 0;
    }
    std::string text =
        fmt::format("Device: {}\nInputs: all of zeros and ones, from 2 to {} keys, in both directions\n\n",
                    run->facts["text"].get<std::string>(), most_keys);
    JunitReport junit{arguments, "prove"};
    Json results = Json::array();
    bool proved = true;
    for (const PartOutcome& part : run->parts) {
        const bool died = part.result.is_null();
        results.push_back(died ? Json{{"algorithm", part.name},
                                      {"proved", false},
                                      {"verdict", part.verdict},
                                      {"failure", part.failure}}
                               : part.result["json"]);
        const std::string words =
            died ? fmt::format("FAILED: {}\n", part.failure) : part.result["text"].get<std::string>();
        const bool right = results.back()["proved"];
        proved = proved && right;
        junit.add(part.name, part.seconds, right ? "" : words);
        text += fmt::format("{:<16}{}", part.name, words);
    }
    if (arguments.has("json")) {
        print_json({{"device", run->facts["name"]}, {"size", most_keys}, {"results", results}});
    } else {
        fmt::print("{}{}", text,
                   proved ? "\nA network of comparators that sorts these sorts any keys, of the same counts.\n" : "");
    }
    junit.write();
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
                         json_flag()},
                        isolation_flags()}),
            run_prove_command};
}

}  // namespace clsort
