#pragma once

#include <cstdint>
#include <string>

#include "devices/measure/svg.hpp"

namespace clsort {

struct Recording;

/// The way in which time runs.
enum class Flow { right, down };

/// The characters of the longest key, as it is shown. Where time runs down, a value stands under its key, and takes no
/// width.
std::size_t longest_key(const Recording& trace, Flow flow);

/// A diagram in SVG with a wire for each index, which grows a launch at a time. A place in it is so far `along` the
/// wires and so far `across` them. The page's script finds its parts by their classes.
class Strip {
public:
    /// With a trace, which must outlive it, it starts with the input.
    Strip(std::uint32_t wires, Flow flow, const Recording* trace = nullptr);

    struct Point {
        double x;
        double y;
    };
    [[nodiscard]] Point at(double along, double across) const;

    /// "x y", for a path.
    [[nodiscard]] std::string place(double along, double across) const;

    /// How far across a wire lies. A fraction lies between two.
    [[nodiscard]] double wire(double index) const { return margin_ + pitch_ * (index + 0.5); }

    /// How far along the drawing has come.
    [[nodiscard]] double end() const { return end_; }
    void advance(double length) { end_ += length; }

    struct Box {
        std::string text;
        double width;
        const char* fill;
        const char* text_style = "";
        std::string second_line{};
    };

    /// A box with text that starts at end().
    [[nodiscard]] std::string box(double across, const Box& box) const;

    /// The room that such a box takes along the wires.
    [[nodiscard]] double box_length(double width) const { return flow_ == Flow::right ? width : box_height_; }

    /// Draws the keys after a launch, and moves on past them.
    std::string keys(std::size_t step);

    /// Ends a launch that began where the last one ended. Commas part the lines of its name.
    void add_launch(const std::string& name, const std::string& body);

    [[nodiscard]] svg::Picture finish(bool with_wires) const;

private:
    static constexpr double line_height = 22;
    static constexpr double second_line_height = 14;

    [[nodiscard]] std::string rectangle(double begin, double end, double from, const std::string& style) const;

    std::uint32_t wires_;
    Flow flow_;
    const Recording* trace_;
    bool values_below_;
    double box_height_;
    double key_width_;
    double pitch_;
    double margin_;  ///< Room for the launches' names.
    double ruler_;   ///< Room for the wires' numbers.
    double end_;
    double launch_begin_ = 0;
    std::size_t launches_ = 0;
    std::string body_;
};

}  // namespace clsort
