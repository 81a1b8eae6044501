// Decides between two delimiters that both give the rows their wanted columns, by number.
#include "files/cells/missing.hpp"
#include "files/layout/survey.hpp"

namespace clsort {
namespace {

/// "10 Paris" passes for a number with a unit, and does not count here.
bool is_plain_value(std::string_view cell) {
    return is_value(cell) && (cell.find(' ') == npos || parse_moment(cell));
}

/// How many columns a cut gives that hold only values, below the first line.
std::size_t typed_columns(const Sample& sample) {
    const auto end = sample.records.end();
    const auto rows = sample.first_row() + (end - sample.first_row() > 1 ? 1 : 0);
    std::size_t typed = 0;
    for (std::size_t column = 0; column < sample.width; ++column) {
        const auto is_typed = [&](const SampledRecord& row) { return is_plain_value(row.cell(column)); };
        const auto fits = [&](const SampledRecord& row) { return is_typed(row) || is_missing(row.cell(column)); };
        typed += std::all_of(rows, end, fits) && std::any_of(rows, end, is_typed) ? 1 : 0;
    }
    return typed;
}

/// Where a cut leaves another delimiter.
struct Leftovers {
    bool in_values = false;
    bool unexplained = false;  ///< Neither in a value, nor before a blank as in prose.
};

Leftovers find_leftovers(const Sample& sample, char other) {
    Leftovers found;
    for (auto row = sample.first_row(); row != sample.records.end(); ++row) {
        for (const std::string_view cell : row->cells) {
            const auto joins = [&](char a, char b) { return a == other && b != ' '; };
            if (std::ranges::adjacent_find(cell, joins) != cell.end()) {
                (is_value(cell) ? found.in_values : found.unexplained) = true;
            }
        }
    }
    return found;
}

/// Whether the cells that hold blanks are all values, such as dates with times.
bool blanks_lie_in_values(const Sample& sample) {
    return std::all_of(sample.first_row(), sample.records.end(), [](const SampledRecord& row) {
        return std::ranges::all_of(row.cells, [](auto cell) { return cell.find(' ') == npos || is_plain_value(cell); });
    });
}

bool cuts_all_rows(const Sample& sample) {
    return std::cmp_equal(sample.agreeing, sample.records.end() - sample.first_row());
}

/// Nothing if the rows do not show it. `best` is punctuation.
std::optional<bool> prefers_blanks(std::string_view text, const Sample& best, const Sample& words) {
    const Leftovers left = find_leftovers(words, best.dialect.delimiter);
    if (left.unexplained || blanks_lie_in_values(best)) {
        return false;
    }
    const std::size_t by_words = typed_columns(words);
    const std::size_t by_best = typed_columns(best);
    if (by_words == 0 || (!left.in_values && by_best >= by_words)) {
        return false;
    }
    const bool indented =
        std::any_of(words.first_row(), words.records.end(), [&](auto& row) { return text[row.begin] == ' '; });
    return by_words > by_best && (indented || left.in_values || !cuts_all_rows(best)) ? std::optional{true}
                                                                                      : std::nullopt;
}

std::optional<bool> prefers_punctuation(const Sample& best, const Sample& rival) {
    if (rival.dialect.delimiter != ':') {
        const bool best_explains = !find_leftovers(best, rival.dialect.delimiter).unexplained;
        if (best_explains != !find_leftovers(rival, best.dialect.delimiter).unexplained) {
            return !best_explains;
        }
    }
    // Lists inside cells, as in a;b or a|b, also cut every row alike, but leave no value whole.
    const bool best_typed = typed_columns(best) > 0;
    if (best_typed != (typed_columns(rival) > 0)) {
        return !best_typed;
    }
    if (rival.dialect.delimiter == ':' && (best.dialect.delimiter != blanks || !cuts_all_rows(best))) {
        return !cuts_all_rows(best);
    }
    return std::nullopt;
}

}  // namespace

bool starts_with_colons(std::string_view text, const Sample& sample) {
    return sample.width > 1 && std::all_of(sample.first_row(), sample.records.end(), [&](const SampledRecord& row) {
               const std::string_view line = trim(text.substr(row.begin, row.end - row.begin));
               const std::string_view word = line.substr(0, line.find_first_of(" \t,;|"));
               const std::size_t colon = word.find(':');
               const bool hardware_address = word.size() == 17 && std::ranges::count(word, ':') == 5;
               return colon < word.size() - 1 && !word.substr(colon).starts_with("://") && !hardware_address &&
                      !is_value(word);
           });
}

bool prefers_rival(std::string_view text, const Sample& best, const Sample& rival, const Wanted& wanted) {
    if (const auto shown =
            rival.dialect.delimiter == blanks ? prefers_blanks(text, best, rival) : prefers_punctuation(best, rival)) {
        return *shown;
    }
    const auto bare = [](std::string_view cell) { return cell.substr(0, cell.find_last_not_of(",;|:") + 1); };
    for (auto a = best.first_row(), b = rival.first_row(); a != best.records.end() && b != rival.records.end();
         ++a, ++b) {
        for (const std::string& number : wanted.columns) {
            const std::size_t column = parse_unsigned(number).value_or(0) - 1;
            if (bare(a->cell(column)) != bare(b->cell(column))) {
                throw Doubt({{"delimiter", name_of_delimiter(best.dialect.delimiter)},
                             {"delimiter", name_of_delimiter(rival.dialect.delimiter)}},
                            "column {} of line {} may be {} or {}", number, line_at(text, a->begin),
                            quote(a->cell(column)), quote(b->cell(column)));
            }
        }
    }
    return false;
}

}  // namespace clsort
