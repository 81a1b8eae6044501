#include "formats/encoding.hpp"

#include <iconv.h>
#include <utf8proc.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <memory>

#include "base/text.hpp"

namespace clsort {
namespace {

using namespace std::string_view_literals;

/// Returns false, and appends nothing, if the text is not UTF-8.
bool append_unicode_capitals(std::string_view text, std::string& capitals) {
    utf8proc_uint8_t* mapped = nullptr;
    // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): the options are bits, and none is set.
    const utf8proc_option_t options{};
    const utf8proc_ssize_t size = utf8proc_map_custom(
        reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &mapped, options,
        [](utf8proc_int32_t letter, void* /*data*/) { return utf8proc_toupper(letter); }, nullptr);
    const std::unique_ptr<void, void (*)(void*)> owner{mapped, std::free};
    if (size >= 0) {
        capitals.append(reinterpret_cast<const char*>(mapped), size);
    }
    return size >= 0;
}

bool is_control(char c) {
    return static_cast<unsigned char>(c) < ' ' && "\t\n\r\f\x1B"sv.find(c) == std::string_view::npos;
}

/// Whether most of the text's 16-bit units are ASCII, with their zero byte at this place. ICU's detector takes such
/// lists of numbers for UTF-32, and such tables under a heading in another script for 8-bit text.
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
          Sign{"PAR1\x15", "a Parquet file; save it as CSV"}, Sign{"ARROW1\0"sv, "an Arrow file; save it as CSV"},
          Sign{"\xD0\xCF\x11\xE0", "an .xls workbook, or the like; save it as CSV"},
          Sign{"\xFD\x37zXZ", "compressed with xz; pipe it through xz -dc"},
          Sign{"BZh91AY", "compressed with bzip2; pipe it through bzip2 -dc"}}) {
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

}  // namespace

std::string encoding_to_convert(std::string_view head, const std::string& named) {
    std::string name = lower(named);
    std::erase_if(name, [](char c) { return c == '-' || c == '_'; });
    if (name == "utf8") {
        return {};
    }
    if (!name.empty() && name != "utf16" && name != "utf32") {
        return named;
    }
    // iconv's own UTF-16 would drop the byte-order mark, and write one for each block.
    if (!name.empty()) {
        const bool big = head.starts_with("\xFE\xFF") || head.starts_with('\0');
        return fmt::format("UTF-{}{}E", name.substr(3), big ? 'B' : 'L');
    }
    const char* wide = detect_wide_encoding(head);
    return wide != nullptr ? wide : "";
}

Converter::Converter(const std::string& from, const std::string& to)
    : state_{nullptr, [](void* state) { return iconv_close(static_cast<iconv_t>(state)); }} {
    iconv_t state = iconv_open(to.c_str(), from.c_str());
    if (reinterpret_cast<std::intptr_t>(state) == -1) {
        throw Error{Fault::usage, "this system cannot convert {} to {}; iconv -l lists its encodings", from, to};
    }
    state_.reset(state);
}

void Converter::convert(std::string_view& in, std::string& out, bool last) {
    constexpr std::size_t usual_growth = 4;
    for (bool full = true; full;) {
        std::size_t room = usual_growth * in.size() + 64;
        out.resize(out.size() + room);
        char* from = const_cast<char*>(in.data());
        char* to = out.data() + out.size() - room;
        std::size_t unread = in.size();
        auto* const state = static_cast<iconv_t>(state_.get());
        full = unread > 0 && iconv(state, &from, &unread, &to, &room) == static_cast<std::size_t>(-1) && errno == E2BIG;
        if (last && unread == 0) {
            iconv(state, nullptr, nullptr, &to, &room);
        }
        in.remove_prefix(in.size() - unread);
        out.resize(out.size() - room);
    }
}

void Decoder::check_way_back(std::string_view read, bool last) {
    std::string_view decoded = decoded_;
    back_.convert(decoded, returned_, last);
    original_ += read;
    const std::size_t common = std::min(original_.size(), returned_.size());
    if (!decoded.empty() || original_.compare(0, common, returned_, 0, common) != 0 ||
        (last && original_.size() != returned_.size())) {
        throw Error{Fault::usage, "it would not come back byte for byte from {}; convert it to UTF-8 first", encoding_};
    }
    original_.erase(0, common);
    returned_.erase(0, common);
}

std::string_view Decoder::decode(std::string_view block, bool last) {
    constexpr std::size_t longest_character = 8;
    pending_ += block;
    std::string_view unread = pending_;
    decoded_.clear();
    there_.convert(unread, decoded_, last);
    const std::size_t read = pending_.size() - unread.size();
    position_ += read;
    if (unread.size() >= (last ? 1 : longest_character)) {
        throw Error{Fault::usage, "it is read as {}, but is damaged or cut short at byte {}", encoding_, position_};
    }
    // Unicode's own encodings lose no character.
    if (!lower(encoding_).starts_with("utf")) {
        check_way_back(std::string_view{pending_}.substr(0, read), last);
    }
    pending_.erase(0, read);
    return decoded_;
}

std::string from_utf8(std::string_view text, const std::string& encoding) {
    std::string converted;
    if (!text.empty()) {
        Converter{"UTF-8", encoding}.convert(text, converted, true);
    }
    if (!text.empty()) {
        throw Error{Fault::failure, "the result cannot be written as {}", encoding};
    }
    return converted;
}

void append_upper_case(std::string_view text, std::string& capitals) {
    if (std::ranges::all_of(text, [](char c) { return (c & 0x80) == 0; }) || !append_unicode_capitals(text, capitals)) {
        for (const char c : text) {
            capitals += c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
        }
    }
}

std::string fold_case(std::string_view text) {
    std::string capitals;
    if (!append_unicode_capitals(text, capitals)) {
        std::string converted;
        Converter{"CP1252", "UTF-8"}.convert(text, converted, true);
        append_upper_case(converted.append(text), capitals);
    }
    return capitals;
}

}  // namespace clsort
