// Sizes in bytes: 512, 900K, 3.1G, 12 MiB, 1.2GB.
#include <cmath>

#include "files/cells/missing.hpp"
#include "files/kinds/numeric.hpp"

namespace clsort {
namespace {

struct Size {
    Number number;
    int power = 0;
    bool has_unit = false;
    bool may_be_decimal = false;  ///< As kB is, and neither K nor KiB.
};

std::optional<Size> parse_size_cell(std::string_view cell, char mark) {
    const std::size_t end = cell.find_last_of("0123456789") + 1;
    const std::string_view unit = unpadded(cell.substr(end));
    const auto number = parse_number(cell.substr(0, end), {mark});
    const std::size_t prefix = unit.empty() ? npos : std::string_view{"kmgtpe"}.find(lower(unit[0]));
    const std::string rest = lower(unit.substr(prefix == npos ? 0 : 1));
    const bool known = prefix == npos ? rest.empty() || unit == "B" || rest == "byte" || rest == "bytes"
                                      : rest == "b" || rest == "i" || rest == "ib" ||
                                            (rest.empty() && unit != "E" && (unit[0] <= 'Z' || unit == "k"));
    if (!number || !known || !std::isfinite(number->value) || (prefix == npos && !unit.empty() && !number->integer)) {
        return std::nullopt;
    }
    return Size{*number, prefix == npos ? 0 : static_cast<int>(prefix) + 1, !unit.empty(),
                prefix != npos && rest == "b"};
}

bool recognises_size(std::string_view cell) {
    return parse_size_cell(cell, '.').value_or(Size{}).has_unit || parse_size_cell(cell, ',').value_or(Size{}).has_unit;
}

/// The powers are of 1024, or else of 1000 where the unit allows that.
Reading size_reading(char mark, bool decimal, const Clues& clues) {
    const auto key = [=, named = !clues.argument.empty()](std::string_view cell) -> std::optional<CellKey> {
        auto size = parse_size_cell(cell, mark);
        // No program that counts in thousands writes 1010 kB.
        if (!size || (decimal && !named && size->has_unit && size->number.value >= 1000 && size->number.value < 1024)) {
            return std::nullopt;
        }
        const bool thousands = decimal && (size->may_be_decimal || (named && cell.find('i') == npos));
        size->number.value *= std::pow(thousands ? 1000 : 1024, size->power);
        return float_key_of(size->number);
    };
    Reading reading = reading_with_mark(mark, clues.options, key);
    reading.manner = fmt::format("in powers of {}, {}", decimal ? 1000 : 1024, reading.manner);
    reading.choice = decimal ? ":size=1000" : reading.choice;
    return reading;
}

std::vector<Reading> size_readings(const Clues& clues) {
    if (!clues.argument.empty() && clues.argument != "1000" && clues.argument != "1024") {
        throw Failure{Fault::usage, ":size= takes 1000 or 1024, not {}", quote(clues.argument)};
    }
    std::vector<Reading> readings;
    if (!clues.named && std::ranges::none_of(clues.cells, recognises_size)) {
        return readings;
    }
    const auto may_be_decimal = [](std::string_view cell) { return lower(cell.back()) == 'b'; };
    for (const char mark : decimal_marks(clues.options)) {
        readings.push_back(size_reading(mark, clues.argument == "1000", clues));
        if (!clues.named && std::ranges::any_of(clues.cells, may_be_decimal)) {
            readings.push_back(size_reading(mark, true, clues));
        }
    }
    return readings;
}

}  // namespace

const Kind size_kind{"size", "a size", "sizes", 1, recognises_size, size_readings};

}  // namespace clsort
