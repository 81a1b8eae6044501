#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace clsort::svg {

/// Okabe and Ito's palette, which stays distinct with colour blindness.
inline constexpr std::array colours{"#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"};

/// SVG elements, and the room that they take from the origin.
struct Picture {
    double width = 0;
    double height = 0;
    std::string body{};
};

/// Plain text as markup, for SVG and HTML alike.
std::string escape(std::string_view text);

std::string label(double x, double y, const char* anchor, const std::string& markup, const std::string& more = "");
std::string rule(double x1, double y1, double x2, double y2, const std::string& style = "stroke='#ddd'");

/// A whole file, with the pictures in rows of two, and under them any footnote.
std::string document(const std::vector<Picture>& pictures, std::string_view footnote = {});

}  // namespace clsort::svg
