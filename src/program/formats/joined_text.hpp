#pragma once

#include <unordered_set>

#include "formats/text_source.hpp"

namespace clsort {

/// Makes one text of several files: the first one's head, and the rows of all.
class Joiner {
public:
    Joiner(TableOptions options, const Allowance& allowed, Progress& progress)
        : options_{std::move(options)},
          memory_{allowed.memory / 3},
          progress_{progress},
          spool_{allowed},
          tails_{{allowed.memory / 8, allowed.folder}} {}

    /// Throws if the file has a header or a delimiter that is not the first one's.
    void add(const Text& file, const std::string& name);

    /// The text has no footer, which `options` then say.
    Text finish(TableOptions& options);

private:
    [[nodiscard]] std::unique_ptr<Parts> read_later(const Text& file) const;
    void keep_titles(const Layout& layout, bool first);
    void copy_lines(const Text& file, std::string_view lines, Spool& to) const;

    TableOptions options_;
    std::uint64_t memory_;
    Progress& progress_;
    Spool spool_, tails_;
    Text joined_;
    // Of the first file that has anything.
    std::optional<TableOptions> by_position_;
    std::string first_name_, newline_;
    std::unordered_set<std::string> titles_;
    std::vector<std::string> names_;
};

}  // namespace clsort
