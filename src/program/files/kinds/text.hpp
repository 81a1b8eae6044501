// Text, the kind of any column that holds no other. Its order is that of bytes, which the suffixes first rewrite.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace clsort {

struct TextOrder {
    bool nocase = false;
    bool natural = false;
    bool alphabetic = false;

    [[nodiscard]] bool rewrites() const { return nocase || natural || alphabetic; }

    /// Takes a suffix of -c. Returns false if it is not one for text.
    bool add(std::string_view suffix);

    [[nodiscard]] std::string describe() const;
};

/// Gives the bytes that order a text. Each thread needs its own.
class TextRewriter {
public:
    explicit TextRewriter(TextOrder order) : order_{order} {}

    /// The result lasts until the next call. Nothing if the order needs UTF-8, and the text is not.
    std::optional<std::string_view> operator()(std::string_view text);

private:
    TextOrder order_;
    std::string capitals_, letters_, numbered_;
};

}  // namespace clsort
