// Versions: 3.10, v5.4.13, 1.0.0-rc1, 5.15.0-91-generic. A pre-release comes before its release, and any other ending
// after it.
#include "files/cells/collation.hpp"
#include "files/kinds/kind.hpp"

namespace clsort {
namespace {

struct Version {
    std::vector<Field> numbers;
    std::string_view ending;
};

std::optional<Version> parse_version(std::string_view cell) {
    Cursor cursor{cell};
    cursor.take("v");
    Version version;
    do {
        version.numbers.push_back(cursor.number());
        if (version.numbers.back().digits == 0 || is_digit(cursor.peek())) {
            return std::nullopt;
        }
    } while (is_digit(cursor.peek(1)) && cursor.take("."));
    version.ending = cursor.rest();
    const auto is_plain = [](char c) {
        return is_letter(c) || is_digit(c) || std::string_view{".-+~_"}.find(c) != npos;
    };
    return std::ranges::all_of(version.ending, is_plain) ? std::optional{version} : std::nullopt;
}

bool is_pre_release(std::string_view ending) {
    Cursor cursor{ending};
    const bool tilde = cursor.take("~");
    static_cast<void>(cursor.take("-") || cursor.take(".") || cursor.take("_"));
    const std::string word = lower(cursor.word());
    return tilde || is_listed(" alpha beta rc pre preview dev snapshot canary nightly next ", word) ||
           ((word == "a" || word == "b" || word == "m") && is_digit(cursor.peek()));
}

/// Whether it is more likely a date, or a number with a unit.
bool is_like_another_kind(const Version& version, std::string_view cell) {
    const std::vector<Field>& numbers = version.numbers;
    if (lower(cell.front()) == 'v') {
        return false;
    }
    if (numbers.size() == 3 && numbers[0].digits <= 2 && numbers[1].digits <= 2) {
        const bool padded = numbers[2].digits == 2 && std::ranges::any_of(numbers, [](const Field& number) {
                                return number.digits == 2 && number.value < 10;
                            });
        return (padded && numbers[0].digits == 2) || (numbers[2].value >= 1900 && numbers[2].value < 2100);
    }
    return numbers.size() < 3 && !version.ending.empty() && (numbers.size() == 1 || !is_pre_release(version.ending));
}

bool recognises_version(std::string_view cell) {
    const auto version = parse_version(cell);
    return version && version->numbers.size() > 1 && !is_like_another_kind(*version, cell);
}

/// It holds the first four numbers, and ends at one that needs more than its 16 bits.
std::uint64_t version_key(const Version& version) {
    std::uint64_t key = 0;
    bool full = false;
    for (std::size_t place = 0; place < 4; ++place) {
        const int number = place < version.numbers.size() && !full ? version.numbers[place].value + 1 : 0;
        full = full || number >= 0xFFFF;
        key = key << 16 | static_cast<unsigned>(std::min(number, 0xFFFF));
    }
    return key;
}

void append_version(std::string_view cell, std::string& bytes) {
    const Version version = parse_version(cell).value_or(Version{});
    for (const Field& number : version.numbers) {
        append_big_endian(number.value + 1, 4, bytes);
    }
    append_big_endian(version.ending.empty() ? 1 : (is_pre_release(version.ending) ? 0 : 2), 5, bytes);
    append_natural(version.ending, bytes);
}

std::vector<Reading> version_readings(const Clues& clues) {
    // Beside 3.05, which no version is, 3.10 is a decimal.
    const auto is_decimal = [](std::string_view cell) { return is_number(cell) && cell.find(".0") < cell.size() - 2; };
    if (!clues.named &&
        (std::ranges::none_of(clues.cells, recognises_version) ||
         (std::ranges::all_of(clues.cells, is_number) && std::ranges::any_of(clues.cells, is_decimal)))) {
        return {};
    }
    const auto key = [named = clues.named](std::string_view cell) -> std::optional<CellKey> {
        const auto version = parse_version(cell);
        if (!version || (!named && is_like_another_kind(*version, cell))) {
            return std::nullopt;
        }
        const bool large =
            std::ranges::any_of(version->numbers, [](const Field& each) { return each.value >= 0xFFFE; });
        return CellKey{version_key(*version)}.note(inexact,
                                                   large || version->numbers.size() > 4 || !version->ending.empty());
    };
    return {{"", "", u64, key, append_version}};
}

}  // namespace

const Kind version_kind{"version", "a version", "versions", 1, recognises_version, version_readings};

}  // namespace clsort
