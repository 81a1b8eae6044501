#include "files/io/encoding.hpp"

#include <iconv.h>

#include <cerrno>

#include "base/text.hpp"

namespace clsort {

std::string name_encoding(std::string_view head, const std::string& named) {
    using namespace std::string_view_literals;
    std::string plain = lower(named);
    std::erase_if(plain, [](char c) { return c == '-' || c == '_'; });
    if (plain.empty()) {
        const bool wide = head.starts_with("\xFF\xFE\0\0"sv) || head.starts_with("\0\0\xFE\xFF"sv);
        plain = wide ? "utf32" : (head.starts_with("\xFF\xFE") || head.starts_with("\xFE\xFF") ? "utf16" : "utf8");
    }
    // iconv's own UTF-16 would drop the byte-order mark.
    if (plain == "utf16" || plain == "utf32") {
        const bool big_endian = head.starts_with("\xFE\xFF") || head.starts_with('\0');
        return fmt::format("UTF-{}{}E", plain.substr(3), big_endian ? 'B' : 'L');
    }
    return plain == "utf8" ? utf8 : named;
}

Converter::Converter(const std::string& from, const std::string& to)
    : state_{nullptr, [](void* state) { return iconv_close(static_cast<iconv_t>(state)); }}, job_{from + " to " + to} {
    iconv_t state = iconv_open(to.c_str(), from.c_str());
    if (reinterpret_cast<std::intptr_t>(state) == -1) {
        throw Failure{Fault::usage, "this system cannot convert {}; iconv -l lists its encodings", job_};
    }
    state_.reset(state);
}

std::string_view Converter::convert(std::string_view block, bool last) {
    // One byte of TSCII can stand for four letters.
    constexpr std::size_t most_growth = 12;
    pending_ += block;
    result_.resize(most_growth * (pending_.size() + 1));
    char* from = pending_.data();
    char* to = result_.data();
    std::size_t unread = pending_.size();
    std::size_t room = result_.size();
    auto* const state = static_cast<iconv_t>(state_.get());
    const bool failed = iconv(state, &from, &unread, &to, &room) == static_cast<std::size_t>(-1);
    position_ += pending_.size() - unread;
    if (failed && (last || errno != EINVAL)) {
        throw Failure{Fault::usage, "converting it from {} shows it damaged or cut short at byte {}", job_, position_};
    }
    if (last) {
        iconv(state, nullptr, nullptr, &to, &room);
    }
    pending_.erase(0, pending_.size() - unread);
    return {result_.data(), result_.size() - room};
}

}  // namespace clsort
