// IP addresses, with any prefix length or port. All of IPv4 comes before IPv6.
#include <charconv>

#include "files/cells/collation.hpp"
#include "files/kinds/kind.hpp"

namespace clsort {
namespace {

struct Address {
    std::vector<unsigned> groups;  ///< Of 16 bits: two, or eight.
    int suffix = 0;                ///< One more than its prefix length or port.
};

bool take_ipv4(Cursor& cursor, std::vector<unsigned>& groups) {
    unsigned address = 0;
    for (int part = 0; part < 4; ++part) {
        const bool parted = part == 0 || cursor.take(".");
        const Field number = cursor.number(4);
        if (!parted || number.digits == 0 || number.digits > 3 || number.value > 255) {
            return false;
        }
        address = address << 8 | static_cast<unsigned>(number.value);
    }
    groups.insert(groups.end(), {address >> 16, address & 0xFFFF});
    return true;
}

bool take_ipv6(Cursor& cursor, std::vector<unsigned>& groups) {
    std::size_t gap = cursor.take("::") ? 0 : npos;
    const auto is_hex = [](char c) { return is_digit(c) || (lower(c) >= 'a' && lower(c) <= 'f'); };
    while (groups.size() < 8 && is_hex(cursor.peek())) {
        if (Cursor ending = cursor; take_ipv4(ending, groups)) {
            cursor = ending;
            break;
        }
        const std::string_view digits = cursor.take_while(is_hex);
        std::from_chars(digits.data(), digits.data() + digits.size(), groups.emplace_back(), 16);
        if (digits.size() > 4) {
            return false;
        }
        if (gap == npos && cursor.take("::")) {
            gap = groups.size();
        } else if (!is_hex(cursor.peek(1)) || !cursor.take(":")) {
            break;
        }
    }
    if (gap != npos && groups.size() < 8) {
        groups.insert(groups.begin() + static_cast<std::ptrdiff_t>(gap), 8 - groups.size(), 0);
        return true;
    }
    return gap == npos && groups.size() == 8;
}

std::optional<Address> parse_address(std::string_view cell) {
    Address address;
    Cursor cursor{cell};
    if (!take_ipv4(cursor, address.groups)) {
        cursor = Cursor{cell};
        const bool bracketed = cursor.take("[");
        if (cell.find(':') == npos || !take_ipv6(cursor, address.groups) || (bracketed && !cursor.take("]"))) {
            return std::nullopt;
        }
    }
    if (is_digit(cursor.peek(1)) && (cursor.take("/") || cursor.take(":"))) {
        address.suffix = cursor.number(5).value + 1;
    }
    return cursor.done() ? std::optional{address} : std::nullopt;
}

std::optional<CellKey> address_key(std::string_view cell) {
    const auto address = parse_address(cell);
    if (!address) {
        return std::nullopt;
    }
    const std::vector<unsigned>& groups = address->groups;
    const std::uint64_t start = std::uint64_t{groups[0]} << 16 | groups[1];
    return groups.size() == 2 ? CellKey{start << 20 | static_cast<unsigned>(address->suffix)}
                              : CellKey{std::uint64_t{1} << 63 | start << 16 | groups[2]}.note(inexact);
}

void append_address(std::string_view cell, std::string& bytes) {
    const Address address = parse_address(cell).value_or(Address{});
    for (const unsigned group : address.groups) {
        append_big_endian(group, 2, bytes);
    }
    append_big_endian(address.suffix, 3, bytes);
}

std::vector<Reading> address_readings(const Clues& /*clues*/) {
    return {{"", "", u64, address_key, append_address, [](Findings& /*found*/) { return Fit::sure; }}};
}

}  // namespace

const Kind address_kind{"ip",
                        "an IP address",
                        "IP addresses",
                        1,
                        [](std::string_view cell) { return parse_address(cell).has_value(); },
                        address_readings};

}  // namespace clsort
