#include "classroom/labs/lab.hpp"

#include "base/text.hpp"

namespace clsort {

Cell Cell::words(std::string_view text) {
    return {std::string{text}, std::string{text}};
}

Cell Cell::count(std::uint64_t count) {
    return {count, std::to_string(count)};
}

Cell Cell::ms(double ms) {
    return {ms, format_ms(ms)};
}

Cell Cell::factor(double factor) {
    return {factor, fmt::format("{:.{}f}x", factor, factor < 10 ? 2 : (factor < 100 ? 1 : 0))};
}

Cell Cell::percent(double share) {
    return {share, fmt::format("{:.{}f}%", 100 * share, share < 0.001 ? 4 : (share < 0.1 ? 2 : 0))};
}

Cell Notebook::judge(std::string_view what, const std::optional<std::string>& fault) {
    if (fault) {
        faults.push_back(fmt::format("{} gave a wrong result: {}", what, *fault));
    }
    return {!fault, fault ? "WRONG" : "verified"};
}

}  // namespace clsort
