// Gets a file's text into one stretch of addresses, as UTF-8 or another superset of ASCII.
#pragma once

#include "files/io/encoding.hpp"
#include "files/io/input.hpp"
#include "files/parts/parts.hpp"

namespace clsort {

/// A text in memory, or in a file if it is large.
struct Text {
    Bytes memory{};
    os::Mapping mapping{};
    std::string_view bytes{};
    std::string encoding = utf8;  ///< That of the file, as name_encoding() gives it.
    std::vector<Origin> origins{};
    // If several files make it up, what stood above and below their rows, and the text lacks.
    std::string further_titles{};
    std::unique_ptr<Text> tails{};

    /// With as much of the allowed memory as the text itself leaves.
    [[nodiscard]] TextView view(const Allowance& allowed, bool spelt_keys = false) const;

    /// For some of its bytes, which may be more than the memory allows.
    void for_blocks(std::string_view some, FunctionRef<void(std::string_view)> visit) const {
        for (constexpr std::size_t block = 1 << 18; some.size() > block; some.remove_prefix(block)) {
            visit(some.substr(0, block));
            mapping.release();
        }
        visit(some);
    }
};

/// Collects a text, in memory up to a third of what is allowed.
class Spool {
public:
    explicit Spool(Allowance allowed) : allowed_{std::move(allowed)} {}

    void append(std::string_view bytes);
    [[nodiscard]] std::uint64_t size() const { return file_ ? file_->size() : memory_.size(); }
    /// Gives a text its bytes.
    Text finish(Text text = {});

private:
    Allowance allowed_;
    Bytes memory_;
    std::optional<TemporaryFile> file_;
};

/// The encoding of an input, unless the user has `named` one. Refuses what is not text.
std::string encoding_of(Input& input, const std::string& named);

/// A plain file that is longer than `most_copied` is mapped if it `may_map`, which is
/// quicker, but then it must not change until the text has been used.
Text load_text(Input& input, const std::string& encoding, const Allowance& allowed, Progress& progress,
               std::uint64_t most_copied = ~std::uint64_t{0}, bool may_map = true);

}  // namespace clsort
