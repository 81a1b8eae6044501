#pragma once

#include <unordered_set>

#include "files/parts/loaded_text.hpp"

namespace clsort {

/// Makes one text of several files: the first one's head and encoding, and the rows of all.
class Joiner {
public:
    Joiner(TableOptions options, const Allowance& allowed, Progress& progress)
        : options_{std::move(options)},
          memory_{allowed.memory / 3},
          progress_{progress},
          spool_{allowed},
          tails_{allowed.share(8)} {}

    /// Reads the file on its own. Throws if its header or its delimiter is not the first one's.
    void add(const Text& file, const std::string& name);

    /// The text has no footer, which `options` then say.
    Text finish(TableOptions& options);

private:
    [[nodiscard]] std::unique_ptr<Parts> read(const Text& file, const TableOptions& options) const;
    void check_agreement(const Parts& parts) const;
    void keep_titles(const Layout& layout, bool first);

    TableOptions options_;
    std::uint64_t memory_;
    Progress& progress_;
    Spool spool_, tails_;
    Text joined_;
    // Of the first file that has anything.
    std::optional<TableOptions> by_position_;
    std::string first_name_, header_;
    std::string newline_;  ///< Empty until a file has a line end.
    std::size_t width_ = 1;
    bool line_is_open_ = false;  ///< The rows so far end without one.
    std::unordered_set<std::string> titles_;
    std::uint64_t title_bytes_ = 0;
};

}  // namespace clsort
