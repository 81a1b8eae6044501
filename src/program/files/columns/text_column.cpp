#include "files/columns/text_column.hpp"

#include "base/text.hpp"
#include "files/cells/letters.hpp"

namespace clsort {
namespace {

/// Reads cells from one thread.
class TextReader {
public:
    TextReader(TextOrder order, const TableOptions& options, Keys& keys, const Table& table)
        : order_{order}, rewrite_{order}, options_{options}, table_{table}, keys_{keys}, writer_{keys.texts} {}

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
        signs |= std::uint64_t{1} << ((keys_.keys.as<std::uint64_t>()[row] + bare.size()) * 0x9E3779B97F4A7C15 >> 58);
        return outcome;
    }

    Read store(CellText cell, std::uint64_t row) {
        std::string_view text = cell.text;
        if (const Dialect& dialect = table_.layout->dialect;
            (cell.quoted && text.find(dialect.quote) != npos) || dialect.escapes) {
            text = plain_ = undouble(text, cell.quoted ? dialect.quote : no_quote, dialect.escapes);
        }
        if (order_.rewrites()) {
            const auto rewritten = rewrite_(text);
            if (!rewritten) {
                return Read::stop;
            }
            text = *rewritten;
        }
        text.data() == cell.text.data() ? writer_.refer(row, text) : writer_.copy(row, text);
        keys_.keys.as<std::uint64_t>()[row] = text_key(text, first_key_bytes);
        return Read::key;
    }

private:
    TextOrder order_;
    TextRewriter rewrite_;
    const TableOptions& options_;
    const Table& table_;
    Keys& keys_;
    RowBytes::Writer writer_;
    std::string plain_;
};

/// make_reader(keys, part) gives the function that reads a chunk's cells.
template <class MakeReader>
Column read_with(ColumnScan& scan, MakeReader make_reader) {
    Pass pass = scan.pass(u64, [make_reader, key = scan.key, &progress = scan.progress](const Table& part) {
        return scan_part(part, key, {{part.size(), 8}, {}, 0, RowBytes{part.size()}}, progress,
                         [&](Keys& keys) { return make_reader(keys, part); });
    });
    if (pass.stop != no_row) {
        throw Failure{Fault::usage, "{}, which {}", scan.cite(pass.stop), not_utf8};
    }
    std::ranges::sort(pass.seen.first);
    for (const std::uint64_t row : pass.seen.first) {
        if (row != no_row && scan.parts.rows() > scan.parts.samples[scan.key].size()) {
            scan.add_to_sample(row);
        }
    }
    pass.column.is_text = true;
    return std::move(pass.column);
}

}  // namespace

Column read_texts(ColumnScan& scan, TextOrder order) {
    Column column = read_with(scan, [order, &options = scan.options](Keys& keys, const Table& part) {
        return TextReader{order, options, keys, part};
    });
    column.description = order.describe();
    return column;
}

Column read_spellings(ColumnScan& scan, const std::function<bool(std::string_view)>& counts) {
    return read_with(scan, [counts, &options = scan.options](Keys& keys, const Table& part) {
        return
            [&counts, reader = TextReader{{}, options, keys, part}](CellText cell, auto row, auto& /*signs*/) mutable {
                cell.text = unpadded(cell.text);
                return counts(cell.text) ? reader.store(cell, row) : Read::missing;
            };
    });
}

}  // namespace clsort
