// Tells quotes that hold several lines from stray ones, as in 5" or "the, that only seem to.
#pragma once

#include "files/layout/layout.hpp"

namespace clsort {

/// Whether some record has the rows' shape only if a backslash makes the next character plain.
bool has_escapes(const RecordSigns& signs, const Layout& layout);

/// Whether the quotes that finding the rows took to run over lines do so. It may add a note to the layout, and throws
/// if that is in doubt.
bool quotes_hold_lines(const RecordSigns& signs, const TableOptions& options, Layout& layout);

}  // namespace clsort
