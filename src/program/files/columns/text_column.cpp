#include "files/cells/collation.hpp"
#include "files/cells/letters.hpp"
#include "files/columns/scan.hpp"

namespace clsort {
namespace {

/// Reads cells from one thread.
class TextReader {
public:
    TextReader(TextOrder order, const TableOptions& options, Keys& keys, const Table& table)
        : order_{order}, options_{options}, table_{table}, keys_{keys}, writer_{keys.texts} {}

    Read operator()(CellText cell, std::uint64_t row, std::uint64_t& signs) {
        // A line is compared as it stands.
        if (cell.quoted && !options_.delimited) {
            cell = {without_line_end(table_.row(row), table_.layout->dialect)};
        }
        const std::string_view bare = unpadded(cell.text);
        if (bare.empty() ? options_.delimited : is_named_missing(bare, options_)) {
            return Read::missing;
        }
        const Read outcome = store(cell, row);
        // Here a sign is a hash, so that the first cells of all signs show what a column of few texts holds.
        // They join the sample, where a rare value then shows among a million equal remarks.
        signs |= std::uint64_t{1} << ((keys_.keys.as<std::uint64_t>()[row] + bare.size()) * 0x9E3779B97F4A7C15 >> 58);
        return outcome;
    }

    Read store(CellText cell, std::uint64_t row) {
        std::string_view text = cell.text;
        if (const Dialect& dialect = table_.layout->dialect;
            (cell.quoted && text.find(dialect.quote) != npos) || dialect.escapes) {
            text = plain_ = undouble(text, cell.quoted ? dialect.quote : no_quote, dialect.escapes);
        }
        if (order_.nocase && !rewrite(text, capitals_, append_upper_case)) {
            return Read::stop;
        }
        if (const std::string_view written = text; order_.alphabetic) {
            if (!rewrite(text, letters_, append_base_letters)) {
                return Read::stop;
            }
            // Accents and case decide only between words that have the same letters.
            text = letters_.append(1, '\0').append(written);
        }
        if (order_.natural) {
            numbered_.clear();
            append_natural(text, numbered_);
            text = numbered_;
        }
        text.data() == cell.text.data() ? writer_.refer(row, text) : writer_.copy(row, text);
        keys_.keys.as<std::uint64_t>()[row] = text_key(text, first_key_bytes);
        return Read::key;
    }

private:
    static bool rewrite(std::string_view& text, std::string& room, bool (*append)(std::string_view, std::string&)) {
        room.clear();
        const bool done = append(text, room);
        text = room;
        return done;
    }

    TextOrder order_;
    const TableOptions& options_;
    const Table& table_;
    Keys& keys_;
    RowBytes::Writer writer_;
    std::string plain_, capitals_, letters_, numbered_;
};

/// make_reader(keys, part) gives the function that reads a chunk's cells.
template <class MakeReader>
Pass read_with(ColumnScan& scan, MakeReader make_reader) {
    Pass pass = scan.pass(u64, [make_reader, key = scan.key, &progress = scan.progress](const Table& part) {
        return scan_part(part, key, {{part.size(), 8}, {}, 0, RowBytes{part.size()}}, progress,
                         [&](Keys& keys) { return make_reader(keys, part); });
    });
    if (pass.stop != no_row) {
        throw Failure{Fault::usage, "{}, which {}", scan.cite(pass.stop), not_utf8};
    }
    pass.column.is_text = true;
    return pass;
}

}  // namespace

Column read_texts(ColumnScan& scan, TextOrder order) {
    Pass pass = read_with(scan, [order, &options = scan.options](Keys& keys, const Table& part) {
        return TextReader{order, options, keys, part};
    });
    // Only a column that may yet prove to be values needs its rare cells, whose parts may have to be read again.
    std::ranges::sort(pass.seen.first);
    for (const std::uint64_t row : pass.seen.first) {
        if (row != no_row && !scan.choice().text && scan.parts.rows() > scan.parts.samples[scan.key].size()) {
            scan.add_to_sample(row);
        }
    }
    pass.column.description = fmt::format(
        "text{}{}{}", order.nocase ? ", in any letter case" : "", order.natural ? ", with its numbers by value" : "",
        order.alphabetic ? ", by its base letters" : (order.natural ? "" : ", in byte order"));
    return std::move(pass.column);
}

Column read_spellings(Parts& parts, const Column& column, const TableOptions& options, Progress& progress) {
    ColumnScan scan{parts, column.key, options, progress};
    Pass pass = read_with(scan, [counts = column.spelling_counts, &options](Keys& keys, const Table& part) {
        return
            [&counts, reader = TextReader{{}, options, keys, part}](CellText cell, auto row, auto& /*signs*/) mutable {
                cell.text = unpadded(cell.text);
                return counts(cell.text) ? reader.store(cell, row) : Read::missing;
            };
    });
    return std::move(pass.column);
}

}  // namespace clsort
