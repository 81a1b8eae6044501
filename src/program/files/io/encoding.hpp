#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace clsort {

/// iconv's name for the encoding of a text that starts so, unless the user has `named` one. It is "ASCII" or "UTF-8"
/// for a text that is read as it is.
std::string name_encoding(std::string_view head, const std::string& named = {});

inline bool needs_converting(std::string_view encoding) {
    return encoding != "ASCII" && encoding != "UTF-8";
}

/// Converts one stream, a block at a time, between two encodings that iconv names.
class Converter {
public:
    Converter(const std::string& from, const std::string& to);

    /// Appends to `out` what it can convert, and takes that off the front of `in`. `last` ends any shift state.
    void convert(std::string_view& in, std::string& out, bool last);

private:
    std::unique_ptr<void, int (*)(void*)> state_;
};

/// Converts a text to UTF-8, a block at a time. It keeps a byte-order mark, so an Encoder undoes it byte for byte.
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

/// Converts a text from UTF-8, some whole lines at a time.
class Encoder {
public:
    explicit Encoder(const std::string& encoding) : encoding_{encoding}, converter_{"UTF-8", encoding} {}

    /// The result lasts until the next call.
    std::string_view encode(std::string_view lines, bool last);

private:
    std::string encoding_;
    Converter converter_;
    std::string encoded_;
};

}  // namespace clsort
