#include "measure/plot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace clsort {
namespace {

constexpr double left = 80;
constexpr double top = 50;
constexpr double width = 600;
constexpr double height = 360;

/// Okabe and Ito's palette, which stays distinct with colour blindness. Further series get dashes.
constexpr std::array colours{"#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"};
constexpr std::array dashes{"none", "8 4", "2 4"};

std::string escape(const std::string& text) {
    std::string escaped;
    for (const char c : text) {
        escaped += c == '<' || c == '>' || c == '&' ? fmt::format("&#{};", static_cast<int>(c)) : std::string{c};
    }
    return escaped;
}

std::string label(double x, double y, const char* anchor, const std::string& markup, const std::string& more = "") {
    return fmt::format("<text x='{:.1f}' y='{:.1f}' text-anchor='{}' {}>{}</text>\n", x, y, anchor, more, markup);
}

std::string rule(double x1, double y1, double x2, double y2, const std::string& style = "stroke='#ddd'") {
    return fmt::format("<line x1='{:.1f}' y1='{:.1f}' x2='{:.1f}' y2='{:.1f}' {}/>\n", x1, y1, x2, y2, style);
}

/// The whole exponents that enclose some logarithms.
struct Axis {
    int least = 1000;
    int greatest = -1000;

    void include(double exponent) {
        least = std::min(least, static_cast<int>(std::floor(exponent)));
        greatest = std::max({greatest, static_cast<int>(std::ceil(exponent)), least + 1});
    }
    [[nodiscard]] double share(double exponent) const { return (exponent - least) / (greatest - least); }
};

std::string grid(const Axis& across, const Axis& up) {
    std::string svg;
    for (int power = across.least; power <= across.greatest; power += across.greatest - across.least > 12 ? 2 : 1) {
        const double x = left + width * across.share(power);
        svg += rule(x, top, x, top + height) +
               label(x, top + height + 22, "middle", fmt::format("2<tspan dy='-6' font-size='11'>{}</tspan>", power));
    }
    for (int power = up.least; power <= up.greatest; ++power) {
        const double y = top + height * (1 - up.share(power));
        svg += rule(left, y, left + width, y) + label(left - 8, y + 5, "end", format_si(std::pow(10.0, power)));
    }
    return svg;
}

}  // namespace

std::string format_si(double number) {
    constexpr std::array prefixes{"", " k", " M", " G", " T"};
    std::size_t prefix = 0;
    for (; number >= 999.5 && prefix + 1 < prefixes.size(); ++prefix) {
        number /= 1000;
    }
    return fmt::format("{:.3g}{}", number, prefixes[prefix]);
}

std::string to_svg(const Plot& plot) {
    std::vector<Series> all = plot.series;
    Axis across;
    Axis up;
    std::size_t longest_name = 0;
    for (Series& series : all) {
        std::erase_if(series.points, [](const Series::Point& point) { return point.x <= 0 || point.y <= 0; });
        std::sort(series.points.begin(), series.points.end(), [](const auto& a, const auto& b) { return a.x < b.x; });
        for (const auto& point : series.points) {
            across.include(std::log2(point.x));
            up.include(std::log10(point.y));
        }
        longest_name = std::max(longest_name, series.name.size());
    }
    const double legend = left + width + 20;
    std::string svg = fmt::format(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} {1}' "
        "font-family='sans-serif' font-size='14'>\n"
        "<rect width='100%' height='100%' fill='white'/>\n",
        legend + 55 + 8 * static_cast<double>(longest_name),
        top + std::max(height + 60, 24 * static_cast<double>(all.size() + 1)));
    svg += label(left, 28, "start", escape(plot.title), "font-size='17' font-weight='bold'");
    svg += label(left + width / 2, top + height + 46, "middle", escape(plot.x_label));
    svg += label(-(top + height / 2), 20, "middle", escape(plot.y_label), "transform='rotate(-90)'");
    svg += grid(across, up);
    for (std::size_t index = 0; index < all.size(); ++index) {
        const char* colour = colours[index % colours.size()];
        const std::string style = fmt::format("stroke='{}' stroke-width='2.5' stroke-dasharray='{}'", colour,
                                              dashes[index / colours.size() % dashes.size()]);
        std::string corners;
        for (const auto& point : all[index].points) {
            const double x = left + width * across.share(std::log2(point.x));
            const double y = top + height * (1 - up.share(std::log10(point.y)));
            corners += fmt::format("{:.1f},{:.1f} ", x, y);
            svg += fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='3' fill='{}'/>\n", x, y, colour);
        }
        const double y = top + 12 + 24 * static_cast<double>(index);
        svg += fmt::format("<polyline points='{}' fill='none' {}/>\n", corners, style);
        svg += rule(legend, y, legend + 28, y, style) + label(legend + 36, y + 5, "start", escape(all[index].name));
    }
    return svg + "</svg>\n";
}

}  // namespace clsort
