#include <algorithm>

#include "classroom/networks/diagram.hpp"
#include "classroom/traces/trace.hpp"

namespace clsort {
namespace {

/// For each digit: the first colours of the palette, light enough to write on.
constexpr std::array tints{"#B3D5E8", "#F2CFB3", "#B3E2D5", "#F0D7E5"};

constexpr double cell_width = 27;

std::string digit_boxes(Strip& strip, const RadixPass& pass) {
    std::string body;
    for (std::size_t i = 0; i < pass.digits.size(); ++i) {
        body += strip.box(strip.wire(static_cast<double>(i)),
                          {std::to_string(pass.digits[i]), 20, tints.at(pass.digits[i])});
    }
    strip.advance(strip.box_length(20) + 8);
    return fmt::format("<g class='digits' font-size='18'>\n{}</g>\n", body);
}

/// Each chunk's numbers stand beside its keys, and a line parts it from the next.
std::string table_boxes(Strip& strip, const PlainRadixPlan& plan, const std::vector<std::uint32_t>& table) {
    const double begin = strip.end();
    std::string cells;
    for (std::uint32_t digit = 0; digit < plan.digits(); ++digit) {
        for (std::uint32_t chunk = 0; chunk < plan.chunks(); ++chunk) {
            const std::uint32_t first = chunk * plan.chunk_keys;
            const double middle = (first + std::min(first + plan.chunk_keys, plan.count) - 1) / 2.0;
            cells += strip.box(strip.wire(middle),
                               {std::to_string(table[digit * plan.chunks() + chunk]), cell_width, tints.at(digit)});
        }
        strip.advance(strip.box_length(cell_width));
    }
    std::string borders;
    for (std::uint32_t first = plan.chunk_keys; first < plan.count; first += plan.chunk_keys) {
        const double across = strip.wire(first - 0.5);
        borders += fmt::format("<path d='M{}L{}' stroke='#999'/>", strip.place(begin, across),
                               strip.place(strip.end(), across));
    }
    strip.advance(4);
    return fmt::format("{}<g class='table' font-size='18'>\n{}</g>\n", borders, cells);
}

/// The moves that were made, which a wrong kernel does not take from the offsets.
std::string move_lines(Strip& strip, const PlainRadixPlan& plan, const RadixPass& pass, const Snapshot& after,
                       double length) {
    std::string lines;
    for (std::uint32_t i = 0; i < plan.count; ++i) {
        if (const auto place = after.destination(i)) {
            lines += fmt::format("<path class='move' data-item='{}' d='M{}L{}' stroke='{}' stroke-width='2.5'/>\n",
                                 i / plan.chunk_keys, strip.place(strip.end(), strip.wire(i)),
                                 strip.place(strip.end() + length, strip.wire(static_cast<double>(*place))),
                                 svg::colours.at(pass.digits[i]));
        }
    }
    strip.advance(length);
    return lines;
}

}  // namespace

svg::Picture draw(const RadixTrace& trace, Flow flow) {
    Strip strip{trace.plan.count, flow, &trace};
    std::size_t step = 0;
    for (const RadixPass& pass : trace.passes) {
        strip.advance(4);
        const std::string digits = digit_boxes(strip, pass);
        strip.add_launch(trace.bits(pass) + ", counts", digits + table_boxes(strip, trace.plan, pass.counts));
        strip.advance(4);
        strip.add_launch(trace.bits(pass) + ", offsets", table_boxes(strip, trace.plan, pass.offsets));
        step += radix_kernels.size();
        const std::string lines =
            move_lines(strip, trace.plan, pass, trace.snapshots[step], flow == Flow::right ? 110 : 70);
        strip.add_launch(trace.bits(pass) + ", moves", lines + strip.keys(step));
    }
    return strip.finish(false);
}

}  // namespace clsort
