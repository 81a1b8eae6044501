#include "devices/measure/svg.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clsort::svg {

std::string escape(std::string_view text) {
    std::string escaped;
    for (const char c : text) {
        escaped += c == '<' || c == '>' || c == '&' ? fmt::format("&#{};", static_cast<int>(c)) : std::string{c};
    }
    return escaped;
}

std::string label(double x, double y, const char* anchor, const std::string& markup, const std::string& more) {
    return fmt::format("<text x='{:.1f}' y='{:.1f}' text-anchor='{}' {}>{}</text>\n", x, y, anchor, more, markup);
}

std::string rule(double x1, double y1, double x2, double y2, const std::string& style) {
    return fmt::format("<line x1='{:.1f}' y1='{:.1f}' x2='{:.1f}' y2='{:.1f}' {}/>\n", x1, y1, x2, y2, style);
}

std::string document(const std::vector<Picture>& pictures, std::string_view footnote) {
    double second_column = 0;
    for (std::size_t i = 0; i < pictures.size(); i += 2) {
        second_column = std::max(second_column, pictures[i].width);
    }
    Picture all;
    double y = 0;
    for (std::size_t i = 0; i < pictures.size(); ++i) {
        const double x = i % 2 == 0 ? 0 : second_column;
        y = i % 2 == 0 ? all.height : y;
        all.body += fmt::format("<g transform='translate({} {})'>\n{}</g>\n", x, y, pictures[i].body);
        all.width = std::max(all.width, x + pictures[i].width);
        all.height = std::max(all.height, y + pictures[i].height);
    }
    if (!footnote.empty()) {
        all.height += 24;
        all.body += label(10, all.height - 8, "start", escape(footnote), "fill='#555'");
    }
    return fmt::format(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} {1}' "
        "font-family='sans-serif' font-size='14'>\n"
        "<rect width='100%' height='100%' fill='white'/>\n{2}</svg>\n",
        all.width, all.height, all.body);
}

}  // namespace clsort::svg
