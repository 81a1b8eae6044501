#include "files/cells/collation.hpp"

#include <array>
#include <bit>

#include "files/cells/cursor.hpp"
#include "os/intrinsics.hpp"

namespace clsort {

void append_big_endian(std::uint64_t number, unsigned size, std::string& bytes) {
    const auto swapped = std::bit_cast<std::array<char, 8>>(os::swap_bytes(number));
    bytes.append(swapped.end() - size, size);
}

void invert_from(std::size_t start, std::string& bytes) {
    for (std::size_t at = start; at < bytes.size(); ++at) {
        bytes[at] = static_cast<char>(~bytes[at]);
    }
}

// The end is 0 0, and a zero in the text is 0 1.
void append_terminated(std::string_view text, std::string& bytes) {
    for (std::size_t zero = text.find('\0'); zero != npos; zero = text.find('\0')) {
        bytes.append(text.substr(0, zero + 1)).push_back('\1');
        text.remove_prefix(zero + 1);
    }
    bytes.append(text).append(2, '\0');
}

// A run becomes a '0', which places it among other characters as any digit would, its length, and its digits.
void append_natural(std::string_view text, std::string& bytes) {
    Cursor cursor{text};
    const auto take_others = [&] { bytes += cursor.take_while([](char c) { return !is_digit(c); }); };
    for (take_others(); !cursor.done(); take_others()) {
        std::string_view digits = cursor.take_while(is_digit);
        digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size()));
        bytes += '0';
        append_big_endian(std::min<std::size_t>(digits.size(), 255), 1, bytes);
        append_big_endian(digits.size(), digits.size() < 255 ? 0 : 8, bytes);
        bytes += digits;
    }
}

}  // namespace clsort
