#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace clsort {

/// iconv's name for the encoding from which a text must be converted: the one that the user `named`, or else the UTF-16
/// or UTF-32 that it starts in. Empty for any superset of ASCII, which is read as it is. Refuses what is not text.
std::string encoding_to_convert(std::string_view head, const std::string& named = {});

/// Converts one stream, a block at a time, between two encodings that iconv names.
class Converter {
public:
    Converter(const std::string& from, const std::string& to);

    /// Appends to `out` what it can convert, and takes that off the front of `in`. `last` ends any shift state.
    void convert(std::string_view& in, std::string& out, bool last);

private:
    std::unique_ptr<void, int (*)(void*)> state_;
};

/// Converts a text to UTF-8, a block at a time. It keeps a byte-order mark, so from_utf8() undoes it byte for byte.
class Decoder {
public:
    explicit Decoder(const std::string& encoding)
        : encoding_{encoding}, there_{encoding, "UTF-8"}, back_{"UTF-8", encoding} {}

    /// The result lasts until the next call.
    std::string_view decode(std::string_view block, bool last);

private:
    void check_way_back(std::string_view read, bool last);

    std::string encoding_;
    Converter there_, back_;
    std::string pending_;  ///< The start of a character that the last block cut.
    std::string decoded_;
    std::string original_, returned_;  ///< What the text and its way back have not yet matched of each other.
    std::uint64_t position_ = 0;
};

/// For whole lines.
std::string from_utf8(std::string_view text, const std::string& encoding);

/// For comparing names in any letter case, whether they are in UTF-8 or in Windows-1252.
std::string fold_case(std::string_view text);

/// Appends the text in capitals. If it is not UTF-8, only its ASCII letters change.
void append_upper_case(std::string_view text, std::string& capitals);

}  // namespace clsort
