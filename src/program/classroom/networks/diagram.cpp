#include "classroom/networks/diagram.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "classroom/traces/trace.hpp"

namespace clsort {
namespace {

/// A diagram in characters. Even rows are wires, and odd rows the gaps between them.
class Canvas {
public:
    explicit Canvas(std::uint32_t wires) : rows_(2 * wires - 1) {}

    [[nodiscard]] std::size_t width() const { return rows_.front().size(); }

    void extend_to(std::size_t width) {
        for (std::size_t row = 0; row < rows_.size(); ++row) {
            rows_[row].resize(width, row % 2 == 0 ? "─" : " ");
        }
    }

    void add(const Comparator& comparator, std::size_t x) {
        const auto [upper, lower] = std::minmax(comparator.smaller, comparator.larger);
        for (std::size_t row = 2 * upper; row < 2 * lower; ++row) {
            rows_[row][x] = row % 2 == 0 ? "┼" : "│";
        }
        rows_[2 * comparator.smaller][x] = "●";
        rows_[2 * comparator.larger][x] = comparator.larger > comparator.smaller ? "▼" : "▲";
    }

    [[nodiscard]] std::string text() const {
        std::string text;
        for (std::size_t row = 0; row < rows_.size(); ++row) {
            text += fmt::format("{:>6} ", row % 2 == 0 ? std::to_string(row / 2) : "");
            for (const char* cell : rows_[row]) {
                text += cell;
            }
            text.erase(text.find_last_not_of(' ') + 1).push_back('\n');
        }
        return text;
    }

private:
    std::vector<std::vector<const char*>> rows_;
};

std::string arrow(const Strip& strip, const Comparator& comparator, double along) {
    const bool forward = comparator.larger > comparator.smaller;
    const double tail = strip.wire(comparator.smaller);
    const double tip = strip.wire(comparator.larger);
    const double base = tip + (forward ? -11 : 11);
    const auto [x, y] = strip.at(along, tail);
    return fmt::format(
        "<g class='comparator' data-item='{0}' fill='{1}' stroke='{1}' stroke-width='2'>"
        "<circle cx='{2}' cy='{3}' r='3'/><path d='M{2} {3}L{4}L{5}L{6}L{7}L{4}'/></g>\n",
        comparator.item, svg::colours[forward ? 0 : 1], x, y, strip.place(along, base), strip.place(along - 3.5, base),
        strip.place(along, tip), strip.place(along + 3.5, base));
}

svg::Picture draw_rounds(const Network& network, Flow flow, const Recording* trace) {
    Strip strip{network.plan.length, flow, trace};
    const double gap = trace == nullptr ? 28 : (flow == Flow::right ? 15 : 10);
    const double column_pitch = flow == Flow::right ? 12 : 9;
    for (std::size_t step = 1; step <= network.rounds.size(); ++step) {
        const Round& round = network.rounds[step - 1];
        std::string body;
        strip.advance(gap);
        for (const Layer& layer : round.layers) {
            for (const Comparator& comparator : layer.comparators) {
                body += arrow(strip, comparator, strip.end() + column_pitch * comparator.column);
            }
            strip.advance(column_pitch * (layer.columns - 1) + (&layer == &round.layers.back() ? gap : 26));
        }
        body += strip.keys(step);
        strip.add_launch(round.name, body);
    }
    return strip.finish(true);
}

}  // namespace

std::string diagram_text(const Network& network) {
    Canvas canvas{network.plan.length};
    std::string numbers;
    for (std::size_t step = 1; step <= network.rounds.size(); ++step) {
        numbers.resize(canvas.width() + 1, ' ');
        numbers += std::to_string(step);
        for (const Layer& layer : network.rounds[step - 1].layers) {
            const std::size_t x = canvas.width() + 1;
            canvas.extend_to(x + 2 * layer.columns);
            for (const Comparator& comparator : layer.comparators) {
                canvas.add(comparator, x + 2 * comparator.column);
            }
        }
        canvas.extend_to(canvas.width() + 1);
    }
    return fmt::format("{:<6} {}\n{}", network.is_launched() ? "launch" : "layer", numbers, canvas.text());
}

svg::Picture draw(const Network& network) {
    const auto [width, height, body] = draw_rounds(network, Flow::right, nullptr);
    const std::string caption = fmt::format("{}: {}", network.title(), network.figures());
    return {std::max(width, 20 + 8 * static_cast<double>(caption.size())), height + 30,
            body + svg::label(10, height + 18, "start", svg::escape(caption))};
}

svg::Picture draw(const Trace& trace, Flow flow) {
    return draw_rounds(trace.network, flow, &trace);
}

}  // namespace clsort
