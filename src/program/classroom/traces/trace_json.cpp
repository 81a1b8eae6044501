// A trace for programs, and for the page's script.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "classroom/traces/trace.hpp"

namespace clsort {
namespace {

using Json = nlohmann::ordered_json;

/// `prefix` sets the input's fields apart, which stand beside others.
void add_snapshot(Json& json, const Snapshot& snapshot, const char* keys, const std::string& prefix = "") {
    json[keys] = snapshot.keys;
    if (!snapshot.values.empty()) {
        json[prefix + "values"] = snapshot.values;
    }
    for (std::size_t index = 0; index < snapshot.keys.size(); ++index) {
        if (snapshot.is_padding(index)) {
            json[prefix + "padding_at"].push_back(index);
        }
    }
    for (const auto& source : snapshot.sources) {
        json["sources"].push_back(source ? Json(*source) : Json());
    }
    if (!snapshot.surprise.empty()) {
        json["surprise"] = snapshot.surprise;
    }
}

/// Adds what was read back to a description of the sort and of its launches.
std::string dump(const Recording& trace, const Json& sort, Json launches) {
    Json json{{"device", trace.device}};
    json.update(sort);
    json["verified"] = !trace.fault;
    add_snapshot(json, trace.snapshots.front(), "input", "input_");
    for (std::size_t step = 1; step < trace.snapshots.size(); ++step) {
        add_snapshot(launches[step - 1], trace.snapshots[step], "keys");
    }
    json["launches"] = launches;
    if (trace.fault) {
        json["fault"] = *trace.fault;
    }
    // All ASCII, whatever bytes the driver has in its name.
    return json.dump(-1, ' ', true, Json::error_handler_t::replace);
}

Json describe_round(const NetworkPlan& plan, const Round& round) {
    auto layers = Json::array();
    for (const Layer& layer : round.layers) {
        auto& comparators = layers.emplace_back(Json::array());
        for (const Comparator& each : layer.comparators) {
            comparators.push_back({each.item, each.smaller, each.larger});
        }
    }
    return {{"name", round.name},
            {"kernel", plan.kernel_name(round.launch)},
            {"work_items", round.launch.items},
            {"layers", layers}};
}

Json by_digit(const PlainRadixPlan& plan, std::span<const std::uint32_t> table) {
    auto rows = Json::array();
    for (; !table.empty(); table = table.subspan(plan.chunks())) {
        rows.push_back(std::vector(table.begin(), table.begin() + plan.chunks()));
    }
    return rows;
}

}  // namespace

std::string trace_json(const Trace& trace) {
    const Network& network = trace.network;
    const NetworkPlan& plan = network.plan;
    Json sort{{"algorithm", network.name}, {"size", network.count}, {"descending", plan.descending}};
    if (plan.length > network.count &&
        std::ranges::count(trace.snapshots.front().keys, plan.padding()) == plan.length - network.count) {
        sort["padding"] = plan.padding();
    }
    if (plan.pairs && !trace.fault) {
        sort["displaced"] = trace.displaced;
    }
    auto launches = Json::array();
    for (const Round& round : network.rounds) {
        launches.push_back(describe_round(plan, round));
    }
    return dump(trace, sort, launches);
}

std::string trace_json(const RadixTrace& trace) {
    const PlainRadixPlan& plan = trace.plan;
    auto launches = Json::array();
    for (const RadixPass& pass : trace.passes) {
        const auto add = [&](std::size_t kernel, std::uint32_t items) -> Json& {
            return launches.emplace_back(
                Json{{"name", trace.bits(pass)}, {"kernel", radix_kernels[kernel]}, {"work_items", items}});
        };
        add(0, plan.chunks()).update({{"digits", pass.digits}, {"counts", by_digit(plan, pass.counts)}});
        add(1, plan.summing_group)["offsets"] = by_digit(plan, pass.offsets);
        add(2, plan.chunks()).update({{"shift", pass.shift}, {"places", pass.places}});
    }
    return dump(trace,
                {{"algorithm", info(Algorithm::radix_plain).name},
                 {"size", plan.count},
                 {"descending", plan.descending},
                 {"digit_bits", plan.digit_bits},
                 {"chunk_keys", plan.chunk_keys}},
                launches);
}

}  // namespace clsort
