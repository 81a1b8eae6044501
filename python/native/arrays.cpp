#include "native/arrays.hpp"

#define NPY_NO_DEPRECATED_API NPY_1_7_API_VERSION
#include <numpy/arrayobject.h>

#include <bit>
#include <string_view>

namespace clsort::python {
namespace {

nb::object made(void* result) {
    if (result == nullptr) {
        nb::raise_python_error();
    }
    return nb::steal(static_cast<PyObject*>(result));
}

PyArrayObject* as_numpy_array(nb::handle array) {
    if (!PyArray_Check(array.ptr())) {
        nb::raise_type_error("an ndarray is needed");
    }
    return reinterpret_cast<PyArrayObject*>(array.ptr());
}

/// For NumPy's functions, which take over a reference.
PyArray_Descr* handed_over(const Dtype& dtype) {
    return reinterpret_cast<PyArray_Descr*>(dtype.object.inc_ref().ptr());
}

nb::object builtin_dtype(char kind, unsigned bytes) {
    using BySize = std::array<int, 4>;
    const BySize numbers = kind == 'f'   ? BySize{NPY_NOTYPE, NPY_HALF, NPY_FLOAT, NPY_DOUBLE}
                           : kind == 'i' ? BySize{NPY_INT8, NPY_INT16, NPY_INT32, NPY_INT64}
                                         : BySize{NPY_UINT8, NPY_UINT16, NPY_UINT32, NPY_UINT64};
    return made(PyArray_DescrFromType(kind == 'b' ? NPY_BOOL : numbers.at(std::countr_zero(bytes))));
}

const KeyType* key_type_for(const Dtype& dtype) {
    using BySize = std::array<const KeyType*, 9>;
    static constexpr BySize floats{{{}, {}, &f16, {}, &f32, {}, {}, {}, &f64}};
    static constexpr BySize integers{{{}, &i8, &i16, {}, &i32, {}, {}, {}, &i64}};
    static constexpr BySize naturals{{{}, &u8, &u16, {}, &u32, {}, {}, {}, &u64}};
    switch (dtype.bytes <= 8 ? dtype.kind : 0) {
        case 'f': return floats[dtype.bytes];
        case 'i':
        case 'm':
        case 'M': return integers[dtype.bytes];
        case 'b':
        case 'u': return naturals[dtype.bytes];
        case 'V': return dtype.object.attr("type").attr("__name__").equal(nb::str("bfloat16")) ? &bf16 : nullptr;
        default: return nullptr;
    }
}

}  // namespace

Dtype::Dtype(nb::handle dtype) : object{nb::borrow(dtype)} {
    if (!PyArray_DescrCheck(dtype.ptr())) {
        nb::raise_type_error("a dtype is needed");
    }
    auto* const description = reinterpret_cast<PyArray_Descr*>(dtype.ptr());
    kind = description->kind;
#if NPY_ABI_VERSION < 0x02000000
    bytes = description->elsize;
#else
    bytes = PyDataType_ELSIZE(description);
#endif
    swapped = !PyArray_ISNBO(description->byteorder);
    keys = key_type_for(*this);
}

Dtype::Dtype(char wanted_kind, unsigned wanted_bytes) : Dtype{builtin_dtype(wanted_kind, wanted_bytes)} {}

NdArray::NdArray(nb::handle array)
    : object{nb::borrow(array)}, dtype{reinterpret_cast<PyObject*>(PyArray_DESCR(as_numpy_array(array)))} {
    auto* const own = reinterpret_cast<PyArrayObject*>(array.ptr());
    data = static_cast<std::byte*>(PyArray_DATA(own));
    shape = {PyArray_DIMS(own), static_cast<std::size_t>(PyArray_NDIM(own))};
    strides = {PyArray_STRIDES(own), shape.size()};
    for (const Step each : shape) {
        size *= each;
    }
}

NdArray NdArray::over(void* data, std::span<const Step> shape, std::span<const Step> strides, const Dtype& dtype,
                      bool writable, nb::handle owner) {
    const nb::object view =
        made(PyArray_NewFromDescr(&PyArray_Type, handed_over(dtype), static_cast<int>(shape.size()), shape.data(),
                                  strides.data(), data, writable ? NPY_ARRAY_WRITEABLE : 0, nullptr));
    if (PyArray_SetBaseObject(as_numpy_array(view), owner.inc_ref().ptr()) != 0) {
        nb::raise_python_error();
    }
    return NdArray{view};
}

void bind_arrays(nb::module_& module) {
    if (_import_array() < 0) {
        nb::raise_python_error();
    }
    module.def("key_type_number", [](nb::handle given) {
        const Dtype dtype{given};
        return dtype.keys != nullptr ? key_type_number(*dtype.keys) : 0;
    });
    module.def("mantissa_bits", [](nb::handle given) {
        const Dtype dtype{given};
        return dtype.keys != nullptr ? dtype.keys->mantissa_bits : 0;
    });
}

}  // namespace clsort::python
