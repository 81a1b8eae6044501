#include "files/layout/survey.hpp"

namespace clsort {
namespace {

/// Who has a character in one column of characters.
enum Ink : std::uint8_t { heading_ink = 1, row_ink = 2 };

/// A run of columns of characters that some line fills.
struct Block {
    std::size_t begin;
    std::size_t end;
    unsigned ink;
};

std::vector<Block> find_blocks(std::string_view text, Sample::Place header, Sample::Place end) {
    std::vector<unsigned> inks;
    for (auto line = header; line != end; ++line) {
        std::size_t column = 0;
        const std::string_view row = without_line_end(text.substr(line->begin, line->end - line->begin), {});
        for (const char c : row) {
            if (starts_character(c)) {
                inks.resize(std::max(inks.size(), column + 1));
                inks[column++] |= c == ' ' ? 0 : (line == header ? heading_ink : row_ink);
            }
        }
    }
    std::vector<Block> blocks;
    for (std::size_t column = 0; column < inks.size(); ++column) {
        if (inks[column] != 0 && (blocks.empty() || blocks.back().end < column)) {
            blocks.push_back({column, column, 0});
        }
        if (inks[column] != 0) {
            blocks.back().end = column + 1;
            blocks.back().ink |= inks[column];
        }
    }
    return blocks;
}

/// Blanks inside cells may line up by chance, so a block without a heading joins its nearer neighbour. The first may be
/// row names. A word that ends a heading, as in "Mounted on", may have no cell below it.
std::vector<Gutter> find_gutters(const std::vector<Block>& blocks, std::string_view heading) {
    const auto gap_before = [&](std::size_t i) {
        return i < blocks.size() ? blocks[i].begin - blocks[i - 1].end : npos;
    };
    std::vector<Gutter> gutters;
    bool joins_next = false;
    for (std::size_t i = 1; i < blocks.size(); ++i) {
        const bool unheaded = blocks[i].ink == row_ink;
        const bool ends_heading = blocks[i].ink == heading_ink && gap_before(i) == 1 &&
                                  blocks[i].begin < heading.size() && heading[blocks[i].begin] >= 'a';
        const bool opens = !joins_next && !ends_heading && (!unheaded || gap_before(i) > gap_before(i + 1));
        if (opens) {
            gutters.push_back({blocks[i - 1].end, blocks[i].begin});
        }
        joins_next = unheaded && (opens || joins_next);
    }
    return gutters;
}

/// Whether a heading is really several, whose gutter a wide cell has closed.
bool joins_columns(Sample::Place header, Sample::Place end, std::size_t column) {
    const std::string_view heading = header->cell(column);
    const auto holds_several = [&](const SampledRecord& row) {
        const std::vector<std::string> words = split(row.cell(column), " ");
        return words.size() > 1 && !is_value(row.cell(column)) && std::ranges::any_of(words, is_value);
    };
    return heading.find("  ") != npos ||
           (heading.find(' ') != npos && 2 * std::count_if(header + 1, end, holds_several) >= end - header - 1);
}

std::optional<Sample> align_below(std::string_view text, const Sample& by_words, Sample::Place header) {
    const auto end = by_words.records.end();
    const std::string_view lines = text.substr(header->begin, end[-1].end - header->begin);
    if (end - header < 2 || std::ranges::any_of(header->cells, is_value) || lines.find('\t') != npos ||
        lines.find("  ") == npos) {
        return std::nullopt;
    }
    Sample sample = by_words;
    sample.aligned = true;
    sample.dialect.gutters = find_gutters(find_blocks(text, header, end), lines);
    sample.width = sample.dialect.gutters.size() + 1;
    sample.agreeing = end - header;
    const auto first = sample.records.begin() + (header - by_words.records.begin());
    bool words_suffice = true;
    bool differs = false;
    for (auto line = first; line != sample.records.end(); ++line) {
        const auto words =
            std::exchange(line->cells, sample_record(text, line->begin, line->end, sample.dialect).cells);
        differs = differs || words != line->cells || words.size() != sample.width;
        line->cells.resize(sample.width);
        words_suffice = words_suffice && words.size() + 1 >= sample.width &&
                        std::equal(line->cells.begin(), line->cells.end() - 1, words.begin());
    }
    for (std::size_t column = 0; column < sample.width; ++column) {
        if (joins_columns(first, sample.records.end(), column) || (column > 0 && first->cell(column).empty())) {
            return std::nullopt;
        }
    }
    // Words stay right where a later row is too wide for its columns.
    if (words_suffice) {
        sample.dialect.gutters.clear();
        sample.dialect.last_cell = sample.width - 1;
    }
    return differs && sample.width > 1 ? std::optional{sample} : std::nullopt;
}

}  // namespace

Sample sample_cut_at(std::string_view text, std::size_t begin, const Dialect& dialect) {
    constexpr std::ptrdiff_t most_titles = 2;
    Sample sample{text, begin, dialect};
    const auto first = sample.first_row();
    for (auto header = first; dialect.delimiter == blanks && header != sample.records.end() &&
                              header - first <= most_titles && std::ranges::none_of(header->cells, is_value);
         ++header) {
        if (std::optional<Sample> aligned = align_below(text, sample, header)) {
            // A title is one cell.
            for (auto title = first; title != header; ++title) {
                aligned->records[title - sample.records.begin()].cells = {
                    trim(text.substr(title->begin, title->end - title->begin))};
            }
            return std::move(*aligned);
        }
        if (header->cells.size() == sample.width) {
            break;
        }
    }
    return sample;
}

}  // namespace clsort
