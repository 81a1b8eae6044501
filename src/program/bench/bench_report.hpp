#pragma once

#include <string>
#include <vector>

#include "bench/sweep.hpp"
#include "devices/measure/plot.hpp"
#include "devices/report.hpp"

namespace clsort {

/// "keys u32 uniform 2^24".
std::string case_name(const Case& each);

void print_table_head();
void print_table_rows(const Case& each);
void print_comparisons(const std::vector<Case>& cases, const std::string& own_name);

/// With `shapes`, a last column names each case's.
void print_csv_head(bool shapes);
void print_csv_rows(const Case& each, bool shapes);

Json sweep_json(const std::string& device, const Sweep& sweep, const std::vector<Case>& cases);

/// Keys a second against size, with a line for each contender and kind of input.
Plot sweep_plot(const std::string& device, const Sweep& sweep, const std::vector<Case>& cases);

}  // namespace clsort
