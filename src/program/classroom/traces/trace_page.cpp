// The page is page/trace.html, with the trace as JSON and its diagram as SVG in the places that it marks.
#include <algorithm>
#include <map>

#include "base/embedded.hpp"
#include "classroom/networks/diagram.hpp"
#include "classroom/traces/trace.hpp"

namespace clsort {

std::span<const EmbeddedFile> embedded_page();

namespace {

/// More wires than this cannot be read on one screen.
constexpr std::size_t most_wires_on_a_page = 32;

/// A screen is wider than it is high, so many short keys are best shown side by side.
Flow flow_for(const Recording& trace) {
    return trace.snapshots.front().keys.size() > 16 && longest_key(trace, Flow::down) <= 3 ? Flow::down : Flow::right;
}

template <class AnyTrace>
std::string fill_page(const AnyTrace& trace, const std::string& title, const std::string& figures,
                      const std::string& diagram_legend, const std::string& legend) {
    const bool drawn = trace.snapshots.front().keys.size() <= most_wires_on_a_page;
    const Flow flow = flow_for(trace);
    std::map<std::string, std::string, std::less<>> parts{
        {"title", svg::escape(title)},
        {"figures", svg::escape(figures)},
        {"legend",
         svg::escape((drawn ? diagram_legend : "A bar is a key, and its height is its place in the order.") + legend)},
        {"flow", drawn ? (flow == Flow::down ? "down" : "right") : "none"},
        {"network", drawn ? svg::document({draw(trace, flow)}) : ""}};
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

}  // namespace

std::string trace_page(const Trace& trace) {
    const NetworkPlan& plan = trace.network.plan;
    return fill_page(trace, trace.network.title(), trace.network.figures(),
                     fmt::format("An arrow sends the larger key to its head.{}",
                                 plan.pairs ? " A small number is a value: the key's index in the input." : ""),
                     plan.length > trace.network.count ? " Hollow bars and ∞ are padding." : "");
}

std::string trace_page(const RadixTrace& trace) {
    return fill_page(
        trace, trace.title(), trace.figures(),
        "Each digit has a colour. Beside a chunk stand its count of each digit, and then where those keys go.",
        fmt::format(" A digit in which all keys agree needs no pass.{}{}",
                    std::ranges::min(trace.snapshots.front().keys) < 0
                        ? " The sign bit is flipped, so that negative keys come first."
                        : "",
                    trace.plan.descending ? " To descend, every digit is inverted." : ""));
}

}  // namespace clsort
