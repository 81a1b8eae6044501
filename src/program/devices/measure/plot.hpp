#pragma once

#include <string>
#include <vector>

#include "devices/measure/svg.hpp"

namespace clsort {

struct Series {
    struct Point {
        double x;
        double y;
    };
    std::string name;
    std::vector<Point> points{};  ///< Those that are not positive are left out.
};

/// A line chart, logarithmic on both axes: powers of two across, powers of ten up.
struct Plot {
    std::string title;
    std::string x_label;
    std::string y_label;
    std::vector<Series> series{};
};

/// Horizontal bars from zero. Lengths too far apart for that become dots on a logarithmic axis, which has no zero.
struct BarChart {
    struct Bar {
        std::string name;
        double length;
        std::string caption;
    };
    std::string title;
    std::string label;
    std::vector<Bar> bars{};
};

svg::Picture draw(const Plot& plot);
svg::Picture draw(const BarChart& chart);

}  // namespace clsort
