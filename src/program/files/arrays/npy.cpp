#include "files/arrays/npy.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstring>
#include <numeric>

#include "base/text.hpp"

namespace clsort {
namespace {

constexpr std::string_view npy_magic = "\x93NUMPY";
constexpr std::uint64_t longest_header = 1 << 20;
constexpr std::size_t most_dimensions = 64;
constexpr std::uint64_t most_keys = std::uint64_t{1} << 48;

/// NumPy's name for a type, without the byte order: "i4".
/// NumPy has no code for ml_dtypes' bfloat16, and saves it as two bytes of no type.
std::string type_code(KeyType type) {
    return type == bf16 ? "V2" : fmt::format("{}{}", type.name.front(), type.bytes);
}

/// The rest of the header from the value of one of its entries.
std::string_view header_entry(std::string_view header, std::string_view name) {
    for (const char mark : {'\'', '"'}) {
        if (const auto key = header.find(fmt::format("{0}{1}{0}", mark, name)); key != std::string_view::npos) {
            if (const auto rest = trim(header.substr(key + name.size() + 2));
                rest.starts_with(':') && rest.size() > 1) {
                return trim(rest.substr(1));
            }
        }
    }
    throw Failure{Fault::usage, "the .npy header has no '{}'", name};
}

/// Turns NumPy's other spellings of a type, such as 'i' and 'int32', into such as "i4".
std::string usual_code(std::string_view code) {
    using Spelling = std::pair<std::string_view, std::string_view>;
    constexpr std::string_view usual = "b1i1u1i2u2i4u4i8u8i8u8f2f4f8";
    code = code == "bool" ? "?" : (code == "double" ? "d" : code);
    if (const std::size_t at = std::string_view{"?bBhHiIqQlLefd"}.find(code); code.size() == 1 && at != npos) {
        return std::string{usual.substr(2 * at, 2)};
    }
    for (const auto& [word, letter] :
         {Spelling{"int", "i"}, {"uint", "u"}, {"float", "f"}, {"datetime", "M"}, {"timedelta", "m"}}) {
        const std::size_t unit = std::min(code.find('['), code.size());
        if (const auto bits =
                code.starts_with(word) ? parse_unsigned(code.substr(word.size(), unit - word.size())) : std::nullopt;
            bits && *bits % 8 == 0) {
            return fmt::format("{}{}{}", letter, *bits / 8, code.substr(unit));
        }
    }
    return std::string{code};
}

bool is_time_code(std::string_view code) {
    const auto is_plain = [](char c) { return is_digit(c) || (lower(c) >= 'a' && lower(c) <= 'z'); };
    const std::string_view unit = code.substr(std::min<std::size_t>(code.size(), 2));
    return (code.starts_with("M8") || code.starts_with("m8")) &&
           (unit.empty() || (unit.size() < 30 && unit.starts_with('[') && unit.ends_with(']') &&
                             std::all_of(unit.begin() + 1, unit.end() - 1, is_plain)));
}

ArrayLayout read_descr(std::string_view header) {
    const std::string_view entry = header_entry(header, "descr");
    if (entry.starts_with('[')) {
        throw Failure{Fault::usage, "it is a structured array; save one of its fields instead"};
    }
    const std::string_view descr = entry.substr(1, entry.find(entry.front(), 1) - 1);
    const std::string code = usual_code(descr.substr(std::min(descr.find_first_not_of("<>|="), descr.size())));
    if (code.starts_with('O')) {
        throw Failure{Fault::usage, "it is a pickled array of objects; save it with a numeric dtype instead"};
    }
    if (code == "b1" || is_time_code(code)) {
        return {code == "b1" ? u8 : i64, {}, descr.starts_with('>'), false, code};
    }
    for (const KeyType type : key_types) {
        if (code == type_code(type)) {
            return {type, {}, descr.starts_with('>')};
        }
    }
    throw Failure{Fault::usage, "its dtype {} is not bool, datetime64, timedelta64 or one of the key types: {}",
                  quote(descr), list_names(key_types)};
}

std::vector<std::uint64_t> read_shape(std::string_view header) {
    const std::string_view entry = header_entry(header, "shape");
    const auto close = entry.find(')');
    bool readable = entry.starts_with('(') && close != std::string_view::npos;
    std::vector<std::uint64_t> shape;
    for (const std::string& text : split(readable ? entry.substr(1, close - 1) : "", ",L")) {  // Python 2 wrote 5L.
        if (!text.empty()) {
            readable = readable && parse_unsigned(text);
            shape.push_back(parse_unsigned(text).value_or(0));
        }
    }
    if (!readable || shape.size() > most_dimensions) {
        throw Failure{Fault::usage, "the .npy header's shape cannot be read: {}", quote(entry)};
    }
    // An axis of length 0 must not hide an overflow among the others.
    std::uint64_t room = most_keys;
    for (const std::uint64_t length : shape) {
        room /= std::max<std::uint64_t>(length, 1);
    }
    if (room == 0) {
        throw Failure{Fault::usage, "the .npy header claims the shape {}, which is more than the limit of 2^48 keys",
                      quote(entry.substr(0, close + 1))};
    }
    return shape;
}

bool read_fortran_order(std::string_view header) {
    const std::string_view entry = header_entry(header, "fortran_order");
    if (!entry.starts_with("True") && !entry.starts_with("False")) {
        throw Failure{Fault::usage, "the .npy header's fortran_order is neither True nor False: {}", quote(entry)};
    }
    return entry.starts_with("True");
}

std::string_view need(std::string_view bytes, std::uint64_t size) {
    if (size > bytes.size()) {
        throw Failure{Fault::usage, "the .npy file is cut short, inside its header"};
    }
    return bytes.substr(0, size);
}

/// The size of the magic, the version and the field that holds the size of the rest.
std::size_t preamble_size(std::string_view start) {
    if (!is_npy(start)) {
        throw Failure{Fault::usage, "it does not start as a .npy file does"};
    }
    const unsigned version = static_cast<unsigned char>(need(start, npy_magic.size() + 2)[npy_magic.size()]);
    if (version < 1 || version > 3) {
        throw Failure{Fault::usage, "it is a .npy file of version {}, and clsort reads 1 to 3", version};
    }
    return npy_magic.size() + (version == 1 ? 4 : 6);
}

}  // namespace

std::uint64_t ArrayLayout::count() const {
    return std::accumulate(shape.begin(), shape.end(), std::uint64_t{1}, std::multiplies{});
}

bool is_npy(std::string_view bytes) {
    return bytes.starts_with(npy_magic);
}

std::uint64_t npy_header_size(std::string_view start) {
    const std::size_t preamble = preamble_size(start);
    const std::string_view field = need(start, preamble).substr(npy_magic.size() + 2);
    std::uint32_t size = 0;
    std::memcpy(&size, field.data(), field.size());
    if (size > longest_header) {
        throw Failure{Fault::usage, "the .npy header claims to be {} long, and the limit is {}", format_bytes(size),
                      format_bytes(longest_header)};
    }
    return preamble + size;
}

ArrayLayout read_npy_header(std::string_view bytes) {
    const std::string_view header = need(bytes, npy_header_size(bytes)).substr(preamble_size(bytes));
    ArrayLayout layout = read_descr(header);
    layout.shape = read_shape(header);
    layout.fortran_order = read_fortran_order(header);
    return layout;
}

void check_npy_data(const ArrayLayout& layout, std::uint64_t bytes) {
    if (const std::uint64_t promised = layout.count() * layout.type.bytes; bytes != promised) {
        throw Failure(Fault::usage,
                      "the .npy file is {}: its header promises {} keys of {} bytes, and {} bytes follow it",
                      bytes < promised ? "cut short" : "too long", layout.count(), layout.type.bytes, bytes);
    }
}

// Version 1, padded so that the data starts at a multiple of 64 bytes.
std::string npy_header(const ArrayLayout& layout) {
    const char order = layout.big_endian ? '>' : '<';
    const std::string entries =
        fmt::format("{{'descr': '{}{}', 'fortran_order': {}, 'shape': ({}{}), }}", layout.type.bytes == 1 ? '|' : order,
                    layout.code.empty() ? type_code(layout.type) : layout.code, layout.fortran_order ? "True" : "False",
                    fmt::join(layout.shape, ", "), layout.shape.size() == 1 ? "," : "");
    const std::size_t preamble = npy_magic.size() + 4;
    const std::size_t size = ((preamble + entries.size()) / 64 + 1) * 64 - preamble;
    return std::string{npy_magic} + std::string{1, 0, static_cast<char>(size & 0xFF), static_cast<char>(size >> 8)} +
           fmt::format("{:<{}}\n", entries, size - 1);
}

}  // namespace clsort
