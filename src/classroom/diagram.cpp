#include "classroom/diagram.hpp"

#include <algorithm>

#include "classroom/trace.hpp"
#include "data/text.hpp"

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

/// A diagram in SVG, drawn from left to right.
class Drawing {
public:
    explicit Drawing(const Network& network) : network_{network} {}

    explicit Drawing(const Trace& trace) : network_{trace.network}, trace_{&trace} {
        std::size_t longest = 2;
        for (const Snapshot& snapshot : trace.snapshots) {
            for (const std::int32_t key : snapshot.keys) {
                longest = std::max(longest, display_width(trace.show(key)));
            }
        }
        key_width_ = 8 + 11 * static_cast<double>(longest);
    }

    svg::Picture finish() {
        std::string front = keys(0);
        for (std::size_t step = 1; step <= network_.rounds.size(); ++step) {
            front += launch(step);
        }
        std::string wires;
        for (std::uint32_t wire = 0; wire < network_.plan.length; ++wire) {
            wires += svg::rule(first_x - 6, y(wire), x_, y(wire), "stroke='#999' stroke-width='1.5'") +
                     svg::label(first_x - 14, y(wire) + 5, "end", std::to_string(wire), "fill='#555'");
        }
        const double bottom = y(network_.plan.length) - 6;
        if (trace_ != nullptr) {
            return {x_ + 10, bottom, wires + front};
        }
        const std::string caption = fmt::format("{}: {}", network_.title(), network_.figures());
        return {std::max(x_ + 10, 20 + 8 * static_cast<double>(caption.size())), bottom + 30,
                wires + front + svg::label(10, bottom + 16, "start", svg::escape(caption))};
    }

private:
    static constexpr double first_x = 44;
    static constexpr double top = 44;  ///< Room for the launches' names.
    static constexpr double pitch = 28;

    static double y(std::uint32_t wire) { return top + 16 + pitch * wire; }

    static std::string arrow(const Comparator& comparator, double x) {
        const double tip = y(comparator.larger);
        const double base = tip + (comparator.larger > comparator.smaller ? -11 : 11);
        return fmt::format(
            "<g class='comparator' data-item='{0}' fill='{1}' stroke='{1}' stroke-width='2'>"
            "<circle cx='{2}' cy='{3}' r='3'/><path d='M{2} {3}V{4}h-3.5L{2} {5}L{6} {4}H{2}'/></g>\n",
            comparator.item, svg::colours[comparator.larger > comparator.smaller ? 0 : 1], x, y(comparator.smaller),
            base, tip, x + 3.5);
    }

    std::string keys(std::size_t step) {
        if (trace_ == nullptr) {
            return {};
        }
        std::string body = "<g class='keys' font-size='18'>\n";
        for (std::uint32_t wire = 0; wire < network_.plan.length; ++wire) {
            const bool moved = trace_->moved(step, wire);
            body += fmt::format("<rect x='{}' y='{}' width='{}' height='22' rx='5' fill='{}' stroke='#999'/>", x_,
                                y(wire) - 11, key_width_, moved ? "#F0E442" : "white");
            body += svg::label(x_ + key_width_ / 2, y(wire) + 6.5, "middle",
                               trace_->show(trace_->snapshots[step].keys[wire]),
                               moved ? "class='moved' font-weight='bold'" : "");
        }
        x_ += key_width_ + 4;
        return body + "</g>\n";
    }

    std::string launch(std::size_t step) {
        const Round& round = network_.rounds[step - 1];
        const double begin = x_;
        std::string body;
        x_ += trace_ != nullptr ? 15 : 28;
        for (const Layer& layer : round.layers) {
            for (const Comparator& comparator : layer.comparators) {
                body += arrow(comparator, x_ + 12 * comparator.column);
            }
            x_ += 12 * (layer.columns - 1) + (&layer == &round.layers.back() ? 0 : 26);
        }
        x_ += trace_ != nullptr ? 15 : 28;
        body += keys(step);
        double line = 2;
        for (const std::string& part : split(round.name, ",")) {
            body += svg::label((begin + x_) / 2, line += 16, "middle", part, "font-size='13'");
        }
        return fmt::format(
            "<g class='launch' data-step='{}'><rect class='band' x='{}' width='{}' height='{}' fill='#000' "
            "fill-opacity='{}'/>\n{}</g>\n",
            step, begin, x_ - begin, y(network_.plan.length) - 6, step % 2 == 1 ? 0.05 : 0, body);
    }

    const Network& network_;
    const Trace* trace_ = nullptr;
    double key_width_ = 0;
    double x_ = first_x;
};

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
    return fmt::format("launch {}\n{}", numbers, canvas.text());
}

svg::Picture draw(const Network& network) {
    return Drawing{network}.finish();
}

svg::Picture draw(const Trace& trace) {
    return Drawing{trace}.finish();
}

}  // namespace clsort
