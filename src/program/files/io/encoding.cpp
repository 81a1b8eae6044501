#include "files/io/encoding.hpp"

#include <iconv.h>
#include <uchardet/uchardet.h>

#include <algorithm>
#include <cerrno>

#include "base/text.hpp"

namespace clsort {
namespace {

/// The detector gets the words that are not ASCII, several times over. It takes UTF-8 for a code page until it has
/// seen six of its characters, and it is slow on long texts.
std::string detect(std::string_view head) {
    constexpr std::string_view gaps = " \t\r\n";
    std::string words;
    for (std::size_t end = 0; end < head.size() && words.size() < 2000;) {
        const std::size_t at =
            std::find_if(head.begin() + end, head.end(), [](char c) { return (c & 0x80) != 0; }) - head.begin();
        const std::size_t begin = head.find_last_of(gaps, at) + 1;
        end = head.find_first_of(gaps, at);
        // A word that the head cuts off may end in half a character.
        if (at < head.size() && (end != npos || words.empty())) {
            words.append(head.substr(begin, end - begin)).push_back(' ');
        }
    }
    if (words.empty()) {
        return "ASCII";
    }
    const std::unique_ptr<uchardet, void (*)(uchardet_t)> detector{uchardet_new(), uchardet_delete};
    for (int round = 0; round < 6; ++round) {
        uchardet_handle_data(detector.get(), words.data(), words.size());
    }
    uchardet_data_end(detector.get());
    return uchardet_get_charset(detector.get());
}

/// In a few words the detector cannot tell these from the code page that Windows really writes in western Europe.
bool stands_for_windows_1252(std::string_view name) {
    constexpr std::string_view names =
        " ISO-8859-1 ISO-8859-3 ISO-8859-4 ISO-8859-10 ISO-8859-13 ISO-8859-15 ISO-8859-16 IBM852 IBM865 "
        "MAC-CENTRALEUROPE VISCII WINDOWS-1258 ";
    return names.find(fmt::format(" {} ", name)) != npos;
}

}  // namespace

std::string name_encoding(std::string_view head, const std::string& named) {
    std::string name = named.empty() ? detect(head) : named;
    std::string plain = lower(name);
    std::erase_if(plain, [](char c) { return c == '-' || c == '_'; });
    // iconv's own UTF-16 would drop the byte-order mark.
    if (plain == "utf16" || plain == "utf32") {
        return fmt::format("UTF-{}{}E", plain.substr(3),
                           head.starts_with("\xFE\xFF") || head.starts_with('\0') ? 'B' : 'L');
    }
    if (plain.empty() || plain == "utf8") {
        return "UTF-8";
    }
    if (plain == "ascii" && !named.empty()) {
        return "US-ASCII";
    }
    return named.empty() && stands_for_windows_1252(name) ? "WINDOWS-1252" : name;
}

Converter::Converter(const std::string& from, const std::string& to)
    : state_{nullptr, [](void* state) { return iconv_close(static_cast<iconv_t>(state)); }} {
    iconv_t state = iconv_open(to.c_str(), from.c_str());
    if (reinterpret_cast<std::intptr_t>(state) == -1) {
        throw Failure{Fault::usage, "this system cannot convert {} to {}; iconv -l lists its encodings", from, to};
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
        throw Failure{
            Fault::usage,
            "it would not come back byte for byte from {}; --encoding names another, or convert it to UTF-8 first",
            encoding_};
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
        throw Failure{Fault::usage,
                      "it is read as {}, but is damaged or cut short at byte {}; --encoding names another, and UTF-8 "
                      "takes any bytes",
                      encoding_, position_};
    }
    // Unicode's own encodings lose no character.
    if (!lower(encoding_).starts_with("utf")) {
        check_way_back(std::string_view{pending_}.substr(0, read), last);
    }
    pending_.erase(0, read);
    return decoded_;
}

std::string_view Encoder::encode(std::string_view lines, bool last) {
    encoded_.clear();
    converter_.convert(lines, encoded_, last);
    if (!lines.empty()) {
        throw Failure{Fault::failure, "the result cannot be written as {}", encoding_};
    }
    return encoded_;
}

}  // namespace clsort
