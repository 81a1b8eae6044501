#pragma once

#include <algorithm>
#include <string_view>

#include "base/text.hpp"

namespace clsort {

constexpr bool is_letter(char c) {
    return lower(c) >= 'a' && lower(c) <= 'z';
}

inline bool has_digit(std::string_view text) {
    return std::ranges::any_of(text, is_digit);
}

inline bool is_in_number(char c) {
    return is_digit(c) || c == '.' || c == ',';
}

/// What stands before the first digit.
inline std::string_view lead_of(std::string_view cell) {
    return cell.substr(0, cell.find_first_of("0123456789"));
}

/// Whether a word is in a list, whose first character stands before and after each entry.
inline bool is_listed(std::string_view list, std::string_view word) {
    return !word.empty() && list.find(list[0] + lower(word) + list[0]) != npos;
}

/// A run of digits.
struct Field {
    int value = 0;
    int digits = 0;
    char after = 0;  ///< The character that follows it.
};

/// Reads a cell from left to right.
class Cursor {
public:
    explicit Cursor(std::string_view text) : text_{text} {}

    [[nodiscard]] bool done() const { return text_.empty(); }
    [[nodiscard]] std::string_view rest() const { return text_; }
    [[nodiscard]] char peek(std::size_t ahead = 0) const { return ahead < text_.size() ? text_[ahead] : '\0'; }

    /// Passes the word, which is in small letters, if the text has it next in any letter case.
    bool take(std::string_view word) {
        if (word.size() > text_.size() ||
            !std::equal(word.begin(), word.end(), text_.begin(), [](char a, char b) { return a == lower(b); })) {
            return false;
        }
        text_.remove_prefix(word.size());
        return true;
    }

    /// Returns whether there were any.
    bool skip_spaces() {
        const std::size_t size = text_.size();
        while (peek() == ' ' ? take(" ") : (peek() & 0x80) != 0 && (take("\u00A0") || take("\u202F"))) {
        }
        return text_.size() < size;
    }

    template <class Test>
    std::string_view take_while(Test test) {
        const std::string_view taken = text_.substr(0, std::ranges::find_if_not(text_, test) - text_.begin());
        text_.remove_prefix(taken.size());
        return taken;
    }

    /// Letters of any script.
    std::string_view word() {
        return take_while([](char c) { return is_letter(c) || (c & 0x80) != 0; });
    }

    Field number(int most_digits = 9) {
        Field field;
        for (; field.digits < most_digits && is_digit(peek()); ++field.digits, text_.remove_prefix(1)) {
            field.value = 10 * field.value + (peek() - '0');
        }
        field.after = peek();
        return field;
    }

private:
    std::string_view text_;
};

}  // namespace clsort
