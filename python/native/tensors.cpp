// NumPy's views of DLPack tensors. numpy.from_dlpack lacks bfloat16, and before NumPy 2.2 gives no writable view.
#include <nanobind/ndarray.h>

#include <vector>

#include "base/host_array.hpp"
#include "native/arrays.hpp"

namespace clsort::python {
namespace {

Dtype dtype_of_tensor(nb::dlpack::dtype given) {
    using Code = nb::dlpack::dtype_code;
    const auto numpy = [](nb::handle name) { return Dtype{nb::module_::import_("numpy").attr("dtype")(name)}; };
    const auto of_kind = [&](const char* kind) { return numpy(nb::str("{}{}").format(kind, given.bits / 8)); };
    if (given.lanes == 1 && given.bits % 8 == 0) {
        switch (static_cast<Code>(given.code)) {
            case Code::Int: return of_kind("i");
            case Code::UInt: return of_kind("u");
            case Code::Float: return of_kind("f");
            case Code::Complex: return of_kind("c");
            case Code::Bool: return of_kind("b");
            case Code::Bfloat: return numpy(nb::module_::import_("ml_dtypes").attr("bfloat16"));
            default: break;
        }
    }
    nb::raise_type_error("NumPy has no dtype for DLPack's code %d, with %d x %d bits", given.code, given.lanes,
                         given.bits);
}

nb::object view_of_tensor(const nb::capsule& capsule) {
    // Only a tensor of DLPack 1 can give leave to write.
    const bool versioned = std::string_view{capsule.name() != nullptr ? capsule.name() : ""} == "dltensor_versioned";
    nb::ndarray<> writable;
    const auto tensor = versioned && nb::try_cast(capsule, writable, false)
                            ? nb::ndarray<nb::ro>{writable}
                            : nb::cast<nb::ndarray<nb::ro>>(capsule, false);
    const int device = tensor.device_type();
    if (device != nb::device::cpu::value && device != nb::device::cuda_host::value &&
        device != nb::device::rocm_host::value) {
        nb::raise_type_error("the tensor is on a device of DLPack's type %d: move it to the CPU", device);
    }
    const Dtype dtype = dtype_of_tensor(tensor.dtype());
    std::vector<Step> shape;
    std::vector<Step> strides;
    for (std::size_t axis = 0; axis < tensor.ndim(); ++axis) {
        shape.push_back(static_cast<Step>(tensor.shape(axis)));
        strides.push_back(static_cast<Step>(tensor.stride(axis) * dtype.bytes));
    }
    const nb::capsule owner{new nb::ndarray<nb::ro>{tensor},
                            [](void* held) noexcept { delete static_cast<nb::ndarray<nb::ro>*>(held); }};
    return NdArray::over(const_cast<void*>(tensor.data()), shape, strides, dtype, writable.is_valid(), owner).object;
}

}  // namespace

void bind_tensors(nb::module_& module) {
    module.def("view_of_tensor", view_of_tensor);
}

}  // namespace clsort::python
