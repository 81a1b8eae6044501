#pragma once

#include <string>
#include <vector>

#include "classroom/labs/lab.hpp"
#include "devices/report.hpp"

namespace clsort {

/// The title, the table and how to read it.
std::string sheet_text(const Sheet& sheet);

/// For each sheet's key, its rows as objects.
Json sheets_json(const std::vector<Sheet>& sheets);

/// One table with the columns of all the sheets. The first names each row's sheet.
std::string sheets_csv(const std::vector<Sheet>& sheets);

}  // namespace clsort
