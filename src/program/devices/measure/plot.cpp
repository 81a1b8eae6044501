#include "devices/measure/plot.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.hpp"

namespace clsort {
namespace {

using svg::colours;
using svg::escape;
using svg::label;
using svg::rule;

/// Where the data of a chart lies.
struct Frame {
    double left = 80;
    double top = 50;
    double width = 600;
    double height = 360;

    [[nodiscard]] double bottom() const { return top + height; }
    [[nodiscard]] std::string captions(const std::string& title, const std::string& below) const {
        return label(80, 28, "start", escape(title), "font-size='17' font-weight='bold'") +
               label(left + width / 2, bottom() + 46, "middle", escape(below));
    }
};

/// The whole exponents that enclose some logarithms.
struct Axis {
    int least = 1000;
    int greatest = -1000;

    void include(double exponent) {
        least = std::min(least, static_cast<int>(std::floor(exponent)));
        greatest = std::max({greatest, static_cast<int>(std::ceil(exponent)), least + 1});
    }
    [[nodiscard]] double share(double exponent) const { return (exponent - least) / (greatest - least); }
    [[nodiscard]] int step() const { return greatest - least > 12 ? 2 : 1; }
};

std::string raised(int base, int power) {
    return fmt::format("{}<tspan dy='-6' font-size='11'>{}</tspan>", base, power);
}

std::string power_of_ten(const Axis& axis, int power) {
    return axis.least < -4 ? raised(10, power) : format_si(std::pow(10.0, power));
}

std::string grid_lines(const Frame& frame, const Axis& across, const Axis& up) {
    std::string body;
    for (int power = across.least; power <= across.greatest; power += across.step()) {
        const double x = frame.left + frame.width * across.share(power);
        const std::string text = across.greatest <= 10 ? fmt::format("{}", std::exp2(power)) : raised(2, power);
        body += rule(x, frame.top, x, frame.bottom()) + label(x, frame.bottom() + 22, "middle", text);
    }
    for (int power = up.least; power <= up.greatest; power += up.step()) {
        const double y = frame.bottom() - frame.height * up.share(power);
        body += rule(frame.left, y, frame.left + frame.width, y) +
                label(frame.left - 8, y + 5, "end", power_of_ten(up, power));
    }
    return body;
}

/// The horizontal axis of a BarChart.
struct Scale {
    bool linear;
    std::vector<double> shares{};      ///< Of its length, for each bar.
    std::vector<std::string> ticks{};  ///< Evenly spaced, from end to end.
};

Scale linear_scale(const std::vector<BarChart::Bar>& bars, double longest) {
    const double power = std::pow(10.0, std::floor(std::log10(longest / 5)));
    const double ratio = longest / 5 / power;
    const double step = power * (ratio <= 2 ? 2 : (ratio <= 5 ? 5 : 10));
    const auto steps = static_cast<int>(std::ceil(longest / step));
    Scale scale{true};
    for (int tick = 0; tick <= steps; ++tick) {
        scale.ticks.push_back(fmt::format("{:g}", tick * step));
    }
    for (const BarChart::Bar& bar : bars) {
        scale.shares.push_back(bar.length / (steps * step));
    }
    return scale;
}

Scale logarithmic_scale(const std::vector<BarChart::Bar>& bars) {
    const auto exponent = [](const BarChart::Bar& bar) { return std::log10(std::max(bar.length, 1e-6)); };
    Axis axis;
    for (const BarChart::Bar& bar : bars) {
        axis.include(exponent(bar));
    }
    Scale scale{false};
    for (int power = axis.least; power <= axis.greatest; ++power) {
        scale.ticks.push_back(power_of_ten(axis, power));
    }
    for (const BarChart::Bar& bar : bars) {
        scale.shares.push_back(axis.share(exponent(bar)));
    }
    return scale;
}

}  // namespace

svg::Picture draw(const Plot& plot) {
    std::vector<Series> all = plot.series;
    Axis across;
    Axis up;
    std::size_t longest_name = 0;
    for (Series& series : all) {
        std::erase_if(series.points, [](const Series::Point& point) {
            return !(point.x > 0 && std::isnormal(point.y) && point.y > 0);
        });
        std::sort(series.points.begin(), series.points.end(), [](const auto& a, const auto& b) { return a.x < b.x; });
        for (const auto& point : series.points) {
            across.include(std::log2(point.x));
            up.include(std::log10(point.y));
        }
        longest_name = std::max(longest_name, series.name.size());
    }
    const Frame frame;
    const double legend = frame.left + frame.width + 20;
    std::string body = frame.captions(plot.title, plot.x_label) + grid_lines(frame, across, up);
    body += label(-(frame.top + frame.height / 2), 20, "middle", escape(plot.y_label), "transform='rotate(-90)'");
    for (std::size_t index = 0; index < all.size(); ++index) {
        // When the colours run out, further series get dashes.
        constexpr std::array dashes{"none", "8 4", "2 4"};
        const char* colour = colours[index % colours.size()];
        const std::string style = fmt::format("stroke='{}' stroke-width='2.5' stroke-dasharray='{}'", colour,
                                              dashes[index / colours.size() % dashes.size()]);
        std::string corners;
        for (const auto& point : all[index].points) {
            const double x = frame.left + frame.width * across.share(std::log2(point.x));
            const double y = frame.bottom() - frame.height * up.share(std::log10(point.y));
            corners += fmt::format("{:.1f},{:.1f} ", x, y);
            body += fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='3' fill='{}'/>\n", x, y, colour);
        }
        const double y = frame.top + 12 + 24 * static_cast<double>(index);
        body += fmt::format("<polyline points='{}' fill='none' {}/>\n", corners, style);
        body += rule(legend, y, legend + 28, y, style) + label(legend + 36, y + 5, "start", escape(all[index].name));
    }
    return {legend + 55 + 8 * static_cast<double>(longest_name),
            frame.top + std::max(frame.height + 60, 24 * static_cast<double>(all.size() + 1)), body};
}

svg::Picture draw(const BarChart& chart) {
    constexpr double pitch = 44;
    const Frame frame{170, 50, 510, pitch * static_cast<double>(chart.bars.size())};
    const auto [shortest, longest] = std::ranges::minmax(chart.bars, {}, &BarChart::Bar::length);
    const Scale scale = longest.length < 100 * shortest.length ? linear_scale(chart.bars, longest.length)
                                                               : logarithmic_scale(chart.bars);
    std::string body = frame.captions(chart.title, chart.label + (scale.linear ? "" : ", on a logarithmic scale"));
    for (std::size_t tick = 0; tick < scale.ticks.size(); ++tick) {
        const double x =
            frame.left + frame.width * static_cast<double>(tick) / static_cast<double>(scale.ticks.size() - 1);
        body += rule(x, frame.top, x, frame.bottom()) + label(x, frame.bottom() + 22, "middle", scale.ticks[tick]);
    }
    for (std::size_t row = 0; row < chart.bars.size(); ++row) {
        const double y = frame.top + pitch * (static_cast<double>(row) + 0.5);
        const double end = frame.left + frame.width * scale.shares[row];
        if (scale.linear) {
            body += rule(frame.left, y, end, y, fmt::format("class='bar' stroke='{}' stroke-width='28'", colours[0]));
        } else {
            body += rule(frame.left, y + pitch / 2, frame.left + frame.width, y + pitch / 2) +
                    fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='8' fill='{}'/>\n", end, y, colours[0]);
        }
        body += label(frame.left - 14, y + 5, "end", escape(chart.bars[row].name)) +
                label(end + 14, y + 5, "start", escape(chart.bars[row].caption));
    }
    return {frame.left + frame.width + 190, frame.bottom() + 60, body};
}

}  // namespace clsort
