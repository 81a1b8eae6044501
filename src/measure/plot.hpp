#pragma once

#include <string>
#include <vector>

namespace clsort {

struct Series {
    struct Point {
        double x;
        double y;
    };
    std::string name;
    std::vector<Point> points;  ///< Those that are not positive are left out.
};

/// A line chart, logarithmic on both axes: powers of two across, powers of ten up.
struct Plot {
    std::string title;
    std::string x_label;
    std::string y_label;
    std::vector<Series> series;
};

std::string to_svg(const Plot& plot);

/// "12.3 G", for a rate.
std::string format_si(double number);

}  // namespace clsort
