#include "formats/encoding.hpp"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <cstring>
#include <cwctype>

#include "data/error.hpp"

namespace clsort {
namespace {

using namespace std::string_view_literals;

/// Converts into `to`, which has room for `growth` bytes for each of the text's. Returns how much it could not read.
template <class Buffer>
std::size_t convert(std::string_view text, const char* from_code, Buffer& to, const char* to_code, double growth) {
    to.resize(static_cast<std::size_t>(static_cast<double>(text.size()) * growth) + 4);
    iconv_t converter = iconv_open(to_code, from_code);
    if (reinterpret_cast<std::intptr_t>(converter) == -1) {
        throw Error{Fault::failure, "this system cannot convert {} to {}", from_code, to_code};
    }
    char* in = const_cast<char*>(text.data());
    char* out = to.data();
    std::size_t unread = text.size();
    std::size_t room = to.size();
    iconv(converter, &in, &unread, &out, &room);
    iconv_close(converter);
    to.resize(to.size() - room);
    return unread;
}

/// The text, or if it is not UTF-8, what it says in Windows-1252, which includes Latin-1's letters.
std::string as_utf8(std::string_view text) {
    std::string converted;
    for (const char* encoding : {"UTF-8", "CP1252", "ISO-8859-1"}) {
        if (convert(text, encoding, converted, "UTF-8", 3) == 0) {
            break;
        }
    }
    return converted;
}

bool is_control(char c) {
    return static_cast<unsigned char>(c) < ' ' && "\t\n\r\f\x1B"sv.find(c) == std::string_view::npos;
}

/// Whether most of the text's 16-bit units are ASCII, with their zero byte at this place.
bool looks_like_utf16(std::string_view head, std::size_t zero_at) {
    std::size_t ascii = 0;
    for (std::size_t at = 0; at + 1 < head.size(); at += 2) {
        const char low = head[at + 1 - zero_at];
        if (head[at + zero_at] == 0 && is_control(low)) {
            return false;
        }
        ascii += head[at + zero_at] == 0 ? 1 : 0;
    }
    return ascii > 1 && 4 * ascii > head.size();
}

}  // namespace

const char* detect_wide_encoding(std::string_view head) {
    using Sign = std::pair<std::string_view, const char*>;
    for (const auto& [mark, name] : {Sign{"\xFF\xFE\0\0"sv, "UTF-32LE"}, Sign{"\0\0\xFE\xFF"sv, "UTF-32BE"},
                                     Sign{"\xFF\xFE", "UTF-16LE"}, Sign{"\xFE\xFF", "UTF-16BE"}}) {
        if (head.starts_with(mark)) {
            return name;
        }
    }
    for (const auto& [magic, advice] :
         {Sign{"PK\3\4", "a zip archive, as .xlsx and .npz files are; save it as CSV or .npy"},
          Sign{"\x1F\x8B", "compressed with gzip; pipe it through gunzip"}}) {
        if (head.starts_with(magic)) {
            throw Error{Fault::usage, "it is {}", advice};
        }
    }
    if (looks_like_utf16(head, 1)) {
        return "UTF-16LE";
    }
    if (looks_like_utf16(head, 0)) {
        return "UTF-16BE";
    }
    if (16 * static_cast<std::size_t>(std::ranges::count_if(head, is_control)) > head.size()) {
        throw Error{Fault::usage, "it holds control bytes, so it is not text; for binary keys use --format raw and -k"};
    }
    return nullptr;
}

Bytes to_utf8(std::string_view text, const char* encoding) {
    Bytes converted;
    if (const std::size_t unread = convert(text, encoding, converted, "UTF-8", 1.5); unread > 0) {
        throw Error{Fault::usage, "it starts as {}, but is damaged or cut short at byte {}", encoding,
                    text.size() - unread};
    }
    return converted;
}

std::string from_utf8(std::string_view text, const char* encoding) {
    std::string converted;
    if (convert(text, "UTF-8", converted, encoding, 4) > 0) {
        throw Error{Fault::failure, "the result cannot be written as {}", encoding};
    }
    return converted;
}

std::wstring fold_case(std::string_view text) {
    // The user's own locale may know only ASCII.
    static const locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);  // NOLINT(misc-misplaced-const)
    std::string units;
    convert(as_utf8(text), "UTF-8", units, "WCHAR_T", sizeof(wchar_t));
    std::wstring folded(units.size() / sizeof(wchar_t), 0);
    std::memcpy(folded.data(), units.data(), units.size());
    for (wchar_t& c : folded) {
        c = static_cast<wchar_t>(unicode != nullptr ? towlower_l(c, unicode) : std::towlower(c));
    }
    return folded;
}

}  // namespace clsort
