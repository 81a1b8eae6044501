#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace clsort {

/// A text in this encoding is read as it is, whatever its bytes.
inline constexpr const char* utf8 = "UTF-8";

/// iconv's name for the encoding that the user has `named`, or else for that of the text's byte-order mark.
std::string name_encoding(std::string_view head, const std::string& named = {});

/// Converts one stream, a block at a time, between two encodings that iconv names. It keeps a byte-order mark.
class Converter {
public:
    Converter(const std::string& from, const std::string& to);

    /// The result lasts until the next call.
    std::string_view convert(std::string_view block, bool last);

private:
    std::unique_ptr<void, int (*)(void*)> state_;
    std::string job_;      ///< For a message.
    std::string pending_;  ///< The start of a character that the last block cut.
    std::string result_;
    std::uint64_t position_ = 0;
};

}  // namespace clsort
