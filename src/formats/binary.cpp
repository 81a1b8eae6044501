#include "formats/binary.hpp"

#include <algorithm>

#include "data/text.hpp"

namespace clsort {
namespace {

constexpr std::string_view npy_magic = "\x93NUMPY";

void swap_bytes(HostArray& keys) {
    for (std::byte* key = keys.data(); key != keys.data() + keys.bytes(); key += keys.element_bytes()) {
        std::reverse(key, key + keys.element_bytes());
    }
}

/// NumPy's name for a type, without the byte order: "i4".
std::string type_code(KeyType type) {
    return fmt::format("{}{}", type.name.front(), type.bytes);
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
    throw Error{Fault::usage, "the .npy header has no '{}'", name};
}

BinaryLayout read_descr(std::string_view header) {
    const std::string_view entry = header_entry(header, "descr");
    if (entry.starts_with('[')) {
        throw Error{Fault::usage, "it is a structured array; save one of its fields instead"};
    }
    const std::string_view descr = entry.substr(1, entry.find(entry.front(), 1) - 1);
    const std::string_view code = descr.substr(std::min(descr.find_first_not_of("<>|="), descr.size()));
    if (code.starts_with('O')) {
        throw Error{Fault::usage, "it is a pickled array of objects; save it with a numeric dtype instead"};
    }
    for (const KeyType type : key_types) {
        if (code == type_code(type)) {
            return {type, descr.starts_with('>'), true};
        }
    }
    throw Error{Fault::usage, "its dtype {} is none of the key types: {}", quote(descr), list_names(key_types)};
}

std::uint64_t read_length(std::string_view header) {
    const std::string_view entry = header_entry(header, "shape");
    const auto close = entry.find(')');
    if (entry.starts_with('(') && close != std::string_view::npos) {
        auto lengths = split(entry.substr(1, close - 1), ",L");  // Python 2 wrote 5L.
        std::erase(lengths, "");
        if (lengths.size() != 1) {
            throw Error{Fault::usage, "the array has {} dimensions, with shape {}; clsort sorts arrays of one",
                        lengths.size(), quote(entry.substr(0, close + 1))};
        }
        if (const auto length = parse_unsigned(lengths.front())) {
            return *length;
        }
    }
    throw Error{Fault::usage, "the .npy header's shape cannot be read: {}", quote(entry)};
}

}  // namespace

bool is_npy(std::string_view bytes) {
    return bytes.starts_with(npy_magic);
}

BinaryArray read_npy(std::string_view bytes) {
    if (!is_npy(bytes)) {
        throw Error{Fault::usage, "it does not start as a .npy file does"};
    }
    const auto take = [&bytes](std::size_t size) {
        if (size > bytes.size()) {
            throw Error{Fault::usage, "the .npy file is cut short, inside its header"};
        }
        const std::string_view taken = bytes.substr(0, size);
        bytes.remove_prefix(size);
        return taken;
    };
    const unsigned version = static_cast<unsigned char>(take(npy_magic.size() + 2)[npy_magic.size()]);
    if (version < 1 || version > 3) {
        throw Error{Fault::usage, "it is a .npy file of version {}, and clsort reads 1 to 3", version};
    }
    const std::string_view size_field = take(version == 1 ? 2 : 4);
    std::uint32_t header_size = 0;
    std::memcpy(&header_size, size_field.data(), size_field.size());
    const std::string_view header = take(header_size);

    const BinaryLayout layout = read_descr(header);
    const std::uint64_t length = read_length(header);
    if (bytes.size() % layout.type.bytes != 0 || bytes.size() / layout.type.bytes != length) {
        throw Error{Fault::usage,
                    "the .npy file is {}: its header promises {} keys of {} bytes, and {} bytes follow it",
                    bytes.size() / layout.type.bytes < length ? "cut short" : "too long",
                    length,
                    layout.type.bytes,
                    bytes.size()};
    }
    BinaryArray array{layout, read_raw(bytes, layout.type).keys};
    if (layout.big_endian) {
        swap_bytes(array.keys);
    }
    return array;
}

BinaryArray read_raw(std::string_view bytes, KeyType type) {
    if (bytes.size() % type.bytes != 0) {
        throw Error{Fault::usage, "{} bytes are not a whole number of {} keys", bytes.size(), type.name};
    }
    BinaryArray array{{type}, {bytes.size() / type.bytes, type.bytes}};
    copy_bytes(array.keys.data(), bytes.data(), bytes.size());
    return array;
}

void write_binary(const BinaryLayout& layout, HostArray keys, std::uint64_t count, Output& output) {
    if (layout.npy) {
        // Version 1, padded so that the data starts at byte 128.
        constexpr char header_size = 118;
        const char order = layout.big_endian ? '>' : '<';
        const std::string header = fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({},), }}",
                                               layout.type.bytes == 1 ? '|' : order, type_code(layout.type), count);
        output.write(npy_magic);
        output.write(std::string{1, 0, header_size, 0});
        output.write(fmt::format("{:<{}}\n", header, header_size - 1));
    }
    if (layout.big_endian) {
        swap_bytes(keys);
    }
    output.write({keys.as<char>(), count * layout.type.bytes});
}

}  // namespace clsort
