// The page is page/trace.html, with the trace as JSON and the network as SVG in the places that it marks.
#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "classroom/diagram.hpp"
#include "classroom/trace.hpp"
#include "data/embedded.hpp"

namespace clsort {

std::span<const EmbeddedFile> embedded_page();

namespace {

/// More wires than this cannot be read on one screen.
constexpr std::uint32_t most_wires_on_a_page = 32;

nlohmann::ordered_json describe_round(const Round& round) {
    auto layers = nlohmann::ordered_json::array();
    for (const Layer& layer : round.layers) {
        auto& comparators = layers.emplace_back(nlohmann::ordered_json::array());
        for (const Comparator& each : layer.comparators) {
            comparators.push_back({each.item, each.smaller, each.larger});
        }
    }
    return {{"name", round.name},
            {"kernel", kernel_name(round.launch.kernel)},
            {"work_items", round.launch.items},
            {"layers", layers}};
}

}  // namespace

std::string trace_json(const Trace& trace) {
    const Network& network = trace.network;
    auto launches = nlohmann::ordered_json::array();
    for (std::size_t step = 1; step < trace.snapshots.size(); ++step) {
        auto& launch = launches.emplace_back(describe_round(network.rounds[step - 1]));
        launch["keys"] = trace.snapshots[step].keys;
        if (!trace.snapshots[step].surprise.empty()) {
            launch["surprise"] = trace.snapshots[step].surprise;
        }
    }
    nlohmann::ordered_json json{{"device", trace.device},   {"algorithm", info(network.algorithm).name},
                                {"size", network.count},    {"descending", network.plan.descending},
                                {"verified", !trace.fault}, {"input", trace.snapshots.front().keys},
                                {"launches", launches}};
    if (network.plan.length > network.count && trace.is_padding(network.plan.padding())) {
        json["padding"] = network.plan.padding();
    }
    if (trace.fault) {
        json["fault"] = *trace.fault;
    }
    // All ASCII, whatever bytes the driver has in its name.
    return json.dump(-1, ' ', true, nlohmann::ordered_json::error_handler_t::replace);
}

std::string trace_page(const Trace& trace) {
    std::map<std::string, std::string, std::less<>> parts{
        {"title", svg::escape(trace.network.title())},
        {"figures", svg::escape(trace.network.figures())},
        {"network", trace.network.plan.length <= most_wires_on_a_page ? svg::document({draw(trace)}) : ""}};
    for (const char c : trace_json(trace)) {
        // No text may end the script element that holds it.
        parts["trace"] += c == '<' ? "\\u003c" : std::string{c};
    }
    for (const EmbeddedFile& file : embedded_page()) {
        parts.emplace(file.name, file.text);
    }
    std::string page;
    std::string_view rest = parts.at("trace.html");
    for (auto open = rest.find("{{"); open != std::string_view::npos; open = rest.find("{{")) {
        const auto close = rest.find("}}", open);
        page.append(rest.substr(0, open)).append(parts.at(std::string{rest.substr(open + 2, close - open - 2)}));
        rest.remove_prefix(close + 2);
    }
    return page.append(rest);
}

}  // namespace clsort
