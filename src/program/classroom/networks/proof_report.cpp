#include "classroom/networks/proof_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace clsort {
namespace {

Json example_json(const Counterexample& found) {
    Json json{{"input", found.input},
              {"output", found.output},
              {"descending", found.descending},
              {"wrote_past_the_end", found.trespassed}};
    if (!found.values.empty()) {
        json["values"] = found.values;
    }
    return json;
}

std::vector<std::string> needless_names(const OwnProof& proof) {
    std::vector<std::string> names;
    names.reserve(proof.needless.size());
    for (const auto& [layer, each] : proof.needless) {
        names.push_back(fmt::format("{}:{} in layer {}", each.smaller, each.larger, layer));
    }
    return names;
}

}  // namespace

std::string example_text(const Counterexample& found) {
    std::string text = fmt::format("on {} keys, {}\n  input   {}\n  output  {}\n", found.input.size(),
                                   found.descending ? "descending" : "ascending", fmt::join(found.input, " "),
                                   fmt::join(found.output, " "));
    if (!found.values.empty()) {
        text += fmt::format("  values  {}\n", fmt::join(found.values, " "));
    }
    if (!found.pair_fault.empty()) {
        text += fmt::format("  A pair is broken: {}.\n", found.pair_fault);
    }
    return text + (found.trespassed ? "  It wrote past the end of the keys.\n" : "");
}

void add_proof(Json& result, const Proof& proof) {
    result["proved"] = !proof.counterexample;
    result["inputs"] = proof.inputs;
    if (proof.counterexample) {
        result["counterexample"] = example_json(*proof.counterexample);
    } else if (proof.unstable) {
        result["unstable"] = example_json(*proof.unstable);
    }
}

void add_proof(Json& result, const OwnProof& proof) {
    add_proof(result, static_cast<const Proof&>(proof));
    result["needless"] = Json::array();
    for (const auto& [layer, each] : proof.needless) {
        result["needless"].push_back({{"layer", layer}, {"wires", {each.smaller, each.larger}}});
    }
}

std::string proof_text(const OwnProof& proof) {
    const std::string verdict =
        proof.counterexample
            ? "It is WRONG " + example_text(*proof.counterexample)
            : fmt::format("It sorts all {} inputs of zeros and ones, and so any keys.\n", proof.inputs);
    return proof.needless.empty()
               ? verdict
               : fmt::format("{}These never exchange: {}.\n", verdict, fmt::join(needless_names(proof), ", "));
}

}  // namespace clsort
