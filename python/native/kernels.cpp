#include "native/kernels.hpp"

#include <cstring>
#include <string_view>
#include <vector>

namespace clsort::python {
namespace {

/// Takes the kernel's name, its size, its table and its arrays.
void compute(const nb::str& given_name, kernels::Long size, const nb::bytes& given_table, const nb::args& arrays) {
    using kernels::Long;
    const std::string_view name = given_name.c_str();
    std::vector<Long> table(given_table.size() / sizeof(Long) + 1);
    std::memcpy(table.data(), given_table.data(), given_table.size());
    std::vector<kernels::uchar*> at;
    for (const nb::handle each : arrays) {
        at.push_back(reinterpret_cast<kernels::uchar*>(NdArray{each}.data));
    }
    const auto longs = [&](std::size_t index) { return reinterpret_cast<Long*>(at.at(index)); };
    const nb::gil_scoped_release release;
    if (name == "interpolate") {
        kernels::interpolate(size, table.data(), 0, at.at(0), 0, at.at(1), 0);
    } else if (name == "fit") {
        kernels::fit(size, table.data(), 0, at.at(0), 0, at.at(1), 0, at.at(2), 0);
    } else {
        kernels::bisect(size, table.data(), 0, at.at(0), 0, at.at(1), 0, at.at(2), 0, longs(3), 0, longs(4), 0);
    }
}

}  // namespace

void bind_kernels(nb::module_& module) {
    module.def("format_of", [](nb::handle dtype) { return kernels::format_code(Dtype{dtype}); });
    module.def("compute", compute);
}

}  // namespace clsort::python
