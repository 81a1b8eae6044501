#include "classroom/networks/strip.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "classroom/traces/trace.hpp"
#include "terminal/terminal.hpp"

namespace clsort {

std::size_t longest_key(const Recording& trace, Flow flow) {
    std::size_t longest = 2;
    for (const Snapshot& snapshot : trace.snapshots) {
        for (std::size_t index = 0; index < snapshot.keys.size(); ++index) {
            longest =
                std::max(longest, display_width(flow == Flow::down ? snapshot.show_key(index) : snapshot.show(index)));
        }
    }
    return longest;
}

Strip::Strip(std::uint32_t wires, Flow flow, const Recording* trace)
    : wires_{wires},
      flow_{flow},
      trace_{trace},
      values_below_{flow == Flow::down && trace != nullptr && !trace->snapshots.front().values.empty()},
      box_height_{line_height + (values_below_ ? second_line_height : 0)},
      key_width_{trace != nullptr ? (flow == Flow::right ? 8 : 3) + 12 * static_cast<double>(longest_key(*trace, flow))
                                  : 0},
      pitch_{flow == Flow::right ? 28 : key_width_ + 1},
      margin_{flow == Flow::right ? 44. : 72.},
      ruler_{flow == Flow::right ? 36. : 22.},
      end_{ruler_ + 4} {
    body_ = keys(0);
    launch_begin_ = end_;
}

Strip::Point Strip::at(double along, double across) const {
    return flow_ == Flow::right ? Point{along, across} : Point{across, along};
}

std::string Strip::place(double along, double across) const {
    const auto [x, y] = at(along, across);
    return fmt::format("{} {}", x, y);
}

std::string Strip::box(double across, const Box& box) const {
    const auto [x, y] = at(end_ + box_length(box.width) / 2, across);
    const double top = y - box_height_ / 2;
    const double baseline = top + line_height / 2 + 6.5;
    return fmt::format("<rect x='{}' y='{}' width='{}' height='{}' rx='5' fill='{}' stroke='#999'/>", x - box.width / 2,
                       top, box.width, box_height_, box.fill) +
           svg::label(x, baseline, "middle", box.text, box.text_style) +
           (box.second_line.empty()
                ? ""
                : svg::label(x, baseline + second_line_height, "middle", box.second_line, "font-size='13'"));
}

std::string Strip::keys(std::size_t step) {
    if (trace_ == nullptr) {
        return {};
    }
    const Snapshot& snapshot = trace_->snapshots[step];
    std::string body = "<g class='keys' font-size='18'>\n";
    for (std::uint32_t index = 0; index < wires_; ++index) {
        const bool moved = trace_->moved(step, index);
        Box key{snapshot.show(index), key_width_, moved ? "#F0E442" : "white",
                moved ? "class='moved' font-weight='bold'" : ""};
        if (values_below_ && !snapshot.is_padding(index)) {
            key.text = snapshot.show_key(index);
            key.second_line = std::to_string(snapshot.values[index]);
        }
        body += fmt::format("<g>{}</g>\n", box(wire(index), key));
    }
    end_ += box_length(key_width_) + 4;
    return body + "</g>\n";
}

std::string Strip::rectangle(double begin, double end, double from, const std::string& style) const {
    const auto [x, y] = at(begin, from);
    const auto [width, height] = at(end - begin, wire(wires_) - pitch_ / 2 + 6 - from);
    return fmt::format("<rect x='{}' y='{}' width='{}' height='{}' {}/>\n", x, y, width, height, style);
}

void Strip::add_launch(const std::string& name, const std::string& body) {
    ++launches_;
    body_ +=
        fmt::format("<g class='launch' data-step='{}'>{}{}", launches_,
                    rectangle(launch_begin_, end_, 0,
                              fmt::format("class='band' fill='#000' fill-opacity='{}'", launches_ % 2 == 1 ? 0.05 : 0)),
                    body);
    auto [x, y] = at((launch_begin_ + end_) / 2, flow_ == Flow::right ? 20 : margin_ / 2);
    for (const std::string& line : split(name, ",")) {
        body_ += svg::label(x, y - 2, "middle", line, "font-size='13'");
        y += 16;
    }
    body_ += "</g>\n";
    launch_begin_ = end_;
}

svg::Picture Strip::finish(bool with_wires) const {
    std::string wires;
    std::string numbers = rectangle(0, ruler_, 0, "fill='white'");
    for (std::uint32_t index = 0; index < wires_; ++index) {
        wires += fmt::format("M{}L{}", place(ruler_, wire(index)), place(end_, wire(index)));
        const auto [x, y] = at(ruler_ / 2, wire(index));
        numbers += svg::label(x, y + 5, "middle", std::to_string(index));
    }
    const auto [x, y] = at(ruler_ / 2, flow_ == Flow::right ? margin_ - 13 : margin_ / 2);
    numbers += svg::label(x, y + 5, "middle", "index", "font-size='12'");
    const auto [width, height] = at(end_ + 10, wire(wires_) - pitch_ / 2 + 6);
    return {width, height,
            fmt::format("{}{}<g class='ruler' fill='#555'>{}</g>\n",
                        with_wires ? fmt::format("<path d='{}' stroke='#999' stroke-width='1.5'/>\n", wires) : "",
                        body_, numbers)};
}

}  // namespace clsort
