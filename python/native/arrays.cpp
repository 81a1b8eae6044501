#include "native/arrays.hpp"

#define NPY_NO_DEPRECATED_API NPY_1_7_API_VERSION
#include <numpy/arrayobject.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <vector>

#include "base/host_array.hpp"
#include "os/float_mode.hpp"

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

PyObject* item_of(PyObject* list, Step index) {
    return (PyList_CheckExact(list) ? PyList_GetItem : PyTuple_GetItem)(list, index);
}

/// Appends the innermost items. Returns false unless the lists have this shape.
// NOLINTNEXTLINE(misc-no-recursion)
bool list_items(PyObject* object, std::span<const Step> shape, std::vector<PyObject*>& items) {
    bool fits = is_listed(object) && PyObject_Size(object) == shape.front();
    for (Step i = 0; fits && i < shape.front(); ++i) {
        shape.size() == 1 ? items.push_back(item_of(object, i))
                          : void(fits = list_items(item_of(object, i), shape.subspan(1), items));
    }
    return fits;
}

/// Integers become doubles beside a float, and must then be small enough to stay exact.
std::optional<NdArray> array_of_numbers(std::span<PyObject* const> numbers, std::span<const Step> shape) {
    const auto is_double = [](PyObject* each) {
        return PyFloat_CheckExact(each) || Py_TYPE(each) == &PyDoubleArrType_Type;
    };
    const bool has_floats = std::ranges::any_of(numbers, is_double);
    // NumPy's versions differ in their integers for other sizes of long.
    if (numbers.empty() || (!has_floats && sizeof(long) != 8)) {
        return std::nullopt;
    }
    NdArray array = NdArray::empty(shape, Dtype{has_floats ? 'f' : 'i', 8});
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        PyObject* const number = numbers[i];
        if (is_double(number)) {
            reinterpret_cast<double*>(array.data)[i] = PyFloat_AsDouble(number);
            continue;
        }
        const auto integer =
            PyLong_CheckExact(number) || Py_TYPE(number) == &PyLongArrType_Type ? as_integer(number) : std::nullopt;
        if (!integer || (has_floats && (*integer > 1LL << 53 || *integer < -(1LL << 53)))) {
            return std::nullopt;
        }
        store_element(array.data, 8, i,
                      has_floats ? std::bit_cast<long long>(static_cast<double>(*integer)) : *integer);
    }
    return array;
}

/// Whether the first argument is an array of neither keys nor records, or a list of texts.
bool starts_with_other_dtype(const nb::tuple& arguments) {
    PyObject* const first = arguments.empty() ? Py_None : arguments[0].ptr();
    return PyArray_CheckExact(first)
               ? !PyDataType_HASFIELDS(PyArray_DESCR(as_numpy_array(first))) && NdArray{first}.dtype.keys == nullptr
               : is_listed(first) && PyObject_Size(first) > 0 &&
                     std::all_of(nb::handle{first}.begin(), nb::iterator::sentinel(),
                                 [](nb::handle each) { return PyUnicode_CheckExact(each.ptr()); });
}

/// Other containers may have their own ways to sort, which NumPy would call.
bool is_plain(nb::handle given, int depth = 0) {  // NOLINT(misc-no-recursion)
    PyObject* const object = given.ptr();
    if (is_listed(object)) {
        bool all = depth < 64;
        for (auto each = given.begin(); all && each != nb::iterator::sentinel(); ++each) {
            all = is_plain(*each, depth + 1);
        }
        return all;
    }
    return PyArray_CheckExact(object) || PyFloat_CheckExact(object) || PyLong_CheckExact(object) || given.is_none() ||
           PyBool_Check(object) || PyUnicode_CheckExact(object) || PyArray_IsScalar(object, Generic);
}

}  // namespace

std::optional<long long> as_integer(nb::handle given) {
    if (!PyLong_CheckExact(given.ptr()) &&
        !(PyArray_IsScalar(given.ptr(), Integer) && PyIndex_Check(given.ptr()) != 0)) {
        return std::nullopt;
    }
    int overflows = 0;
    const long long integer = PyLong_AsLongLongAndOverflow(given.ptr(), &overflows);
    return overflows == 0 ? std::optional{integer} : std::nullopt;
}

bool Dtype::equals(const Dtype& other) const {
    return object.is(other.object) || object.equal(other.object);
}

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
    has_objects = PyDataType_REFCHK(description);
    keys = key_type_for(*this);
}

Dtype::Dtype(char wanted_kind, unsigned wanted_bytes) : Dtype{builtin_dtype(wanted_kind, wanted_bytes)} {}

NdArray::NdArray(nb::handle array)
    : object{nb::borrow(array)}, dtype{reinterpret_cast<PyObject*>(PyArray_DESCR(as_numpy_array(array)))} {
    auto* const own = reinterpret_cast<PyArrayObject*>(array.ptr());
    data = static_cast<std::byte*>(PyArray_DATA(own));
    static_assert(NPY_MAXDIMS <= Steps::most);
    shape = {PyArray_DIMS(own), static_cast<std::size_t>(PyArray_NDIM(own))};
    strides = {PyArray_STRIDES(own), shape.size()};
    for (const Step each : shape) {
        size *= each;
    }
}

std::optional<NdArray> NdArray::of_plain(nb::handle given) {
    PyObject* const object = given.ptr();
    if (PyArray_CheckExact(object)) {
        return NdArray{given};
    }
    if (is_listed(object)) {
        // No code of Python's runs while these are read, so the lists cannot change.
        std::vector<Step> shape;
        for (PyObject* first = object; shape.size() < 8 && is_listed(first) && PyObject_Size(first) > 0;
             first = item_of(first, 0)) {
            shape.push_back(PyObject_Size(first));
        }
        std::vector<PyObject*> numbers;
        numbers.reserve(nb::len(given));
        return !shape.empty() && list_items(object, shape, numbers) ? array_of_numbers(numbers, shape) : std::nullopt;
    }
    return PyArray_IsScalar(object, Generic) ? NdArray{made(PyArray_FromScalar(object, nullptr))}
                                             : array_of_numbers({&object, 1}, {});
}

NdArray NdArray::empty(std::span<const Step> shape, const Dtype& dtype, const Step* strides) {
    return NdArray{made(PyArray_NewFromDescr(&PyArray_Type, handed_over(dtype), static_cast<int>(shape.size()),
                                             shape.data(), strides, nullptr, 0, nullptr))};
}

NdArray NdArray::dense_as(const Dtype& wanted) const {
    PyArrayObject* const own = as_numpy_array(object);
    if (PyArray_CHKFLAGS(own, NPY_ARRAY_CARRAY_RO) != 0 && dtype.object.is(wanted.object)) {
        return *this;
    }
    // Another thread may have changed the array itself.
    const NdArray view = over(data, shape, strides, dtype, false, object);
    const os::StandardFloats floats;
    constexpr int flags = NPY_ARRAY_CARRAY_RO | NPY_ARRAY_FORCECAST;
    return NdArray{made(PyArray_FromArray(as_numpy_array(view.object), handed_over(wanted), flags))};
}

std::optional<NdArray> NdArray::times_as(const Dtype& wanted) const {
    auto* const to = reinterpret_cast<PyArray_Descr*>(wanted.object.ptr());
    if (dtype.kind != wanted.kind ||
        PyArray_CanCastTypeTo(reinterpret_cast<PyArray_Descr*>(dtype.object.ptr()), to, NPY_SAME_KIND_CASTING) == 0) {
        return std::nullopt;
    }
    // A time that was rounded, or overflowed, does not come back. Newer NumPys raise instead.
    try {
        const NdArray own = dense_as(dtype);
        NdArray cast = own.dense_as(wanted);
        return std::memcmp(cast.dense_as(dtype).data, own.data, size * dtype.bytes) == 0 ? std::optional{cast}
                                                                                         : std::nullopt;
    } catch (const nb::python_error& error) {
        if (!error.matches(PyExc_OverflowError) && !error.matches(PyExc_ValueError)) {
            throw;
        }
        return std::nullopt;
    }
}

bool NdArray::is_writable() const {
    return PyArray_ISWRITEABLE(as_numpy_array(object));
}

nb::object NdArray::or_scalar() const {
    return made(PyArray_Return(as_numpy_array(object.inc_ref())));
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
    module.def(
        "plain_array",
        [](nb::handle given) {
            const auto array = NdArray::of_plain(given);
            return array ? array->object : nb::none();
        },
        nb::arg().none());
    module.def("is_plain", [](nb::handle given) { return is_plain(given); });
    module.def("starts_with_other_dtype", starts_with_other_dtype);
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
