#include "api/validate.hpp"

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <span>

#include "jobs/common.hpp"

namespace clsort {
namespace {

template <class Record>
const Record& checked(const Record* given, const char* what) {
    require_argument(given != nullptr, "the {} is null", what);
    require_argument(given->size == sizeof *given,
                     "the {0}'s size is {1}; set it to sizeof(clsort_{0}), which is {2} in the headers of clsort {3}",
                     what, given->size, sizeof *given, clsort_version());
    return *given;
}

Segments read_segments(const clsort_request& given) {
    if (given.offset_size == 0 && given.segment_count == 0 && !is_given(given.offsets)) {
        if (given.row_length > 0 && given.count % given.row_length != 0) {
            throw Rejection{CLSORT_BAD_OFFSETS, "{} keys are not a whole number of rows of {}", given.count,
                            given.row_length};
        }
        return {given.row_length};
    }
    require_argument(given.offset_size == 4 || given.offset_size == 8,
                     "the offset_size is {}, and offsets have 4 or 8 bytes", given.offset_size);
    require_argument(given.row_length == 0, "a request has a row_length or offsets, not both");
    require_argument(given.segment_count <= most_elements, "{} segments are too many", given.segment_count);
    if (given.segment_count == 0 && given.count > 0) {
        throw Rejection{CLSORT_BAD_OFFSETS, "there are {} keys, and no segment to hold them", given.count};
    }
    return given.segment_count > 0
               ? Segments{0, given.segment_count, given.offset_size, (given.flags & CLSORT_SIGNED_OFFSETS) != 0}
               : Segments{};
}

std::uint8_t read_key_type(std::uint32_t number, std::uint32_t descending) {
    require_argument(number >= 1 && number <= key_types.size(), "the key_type {} is none of CLSORT_I32 to CLSORT_BF16",
                     number);
    require_argument(descending <= 1, "descending is {}, not 0 or 1", descending);
    return static_cast<std::uint8_t>(number);
}

void read_more_keys(const clsort_request& given, Call& call) {
    require_argument(given.more_key_count <= most_more_keys, "there are {} further arrays of keys, and the limit is {}",
                     given.more_key_count, most_more_keys);
    require_argument(given.more_key_count == 0 || given.more_keys != nullptr, "more_keys is null");
    for (std::size_t i = 0; i < given.more_key_count; ++i) {
        const clsort_keys& more = given.more_keys[i];
        call.request.more[i] = {read_key_type(more.key_type, more.descending), more.descending != 0};
        call.arrays.more_keys[i] = more.keys;
        call.arrays.more_out_keys[i] = more.out_keys;
    }
}

void read_records(const clsort_request& given, const JobKind& job, Request& request) {
    const std::uint32_t stride = given.key_stride;
    require_argument(stride == 0 || job.takes_records, "the job '{}' takes an array of keys, not records", job.name);
    require_argument(stride <= most_value_bytes, "the key_stride is {}, and records have 1 to {} bytes", stride,
                     most_value_bytes);
    const auto read_offset = [stride](std::uint32_t offset, KeyType type) {
        require_argument(stride > 0 || offset == 0, "a key_offset is {}, and there is no key_stride", offset);
        require_argument(stride == 0 || std::uint64_t{offset} + type.bytes <= stride,
                         "a key of {} bytes at the key_offset {} passes the end of its record, whose key_stride is {}",
                         type.bytes, offset, stride);
        return static_cast<std::uint8_t>(offset);
    };
    const unsigned key_offset = read_offset(given.key_offset, request.type);
    for (std::size_t i = 0; i < given.more_key_count; ++i) {
        const clsort_keys& more = given.more_keys[i];
        require_argument(stride == 0 || (!is_given(more.keys) && !is_given(more.out_keys)),
                         "the further keys of records are their fields, and have no arrays of their own");
        request.more[i].offset = read_offset(more.key_offset, request.more[i].key_type());
    }
    // A record that is all key is a key.
    if (stride > request.type.bytes || (stride > 0 && given.more_key_count > 0)) {
        request.records = {stride, key_offset};
    }
}

/// An option that changes nothing is dropped, so that the job takes the plain kernels.
void read_options(const clsort_request& given, const JobKind& job, Request& request) {
    const std::uint32_t stray = given.flags & ~(job.flags | CLSORT_SIGNED_OFFSETS | CLSORT_SIGNED_LIVE_COUNT);
    require_argument(stray == 0, "the job '{}' does not take the flags {:#x}", job.name, stray);
    require_argument(given.live_count_size == 4 || given.live_count_size == 8 ||
                         (given.live_count_size == 0 && !is_given(given.live_count)),
                     "the live_count_size is {}, and a count has 4 or 8 bytes", given.live_count_size);
    request.live_bytes = given.live_count_size;
    request.live_signed = (given.flags & CLSORT_SIGNED_LIVE_COUNT) != 0;
    const bool has_floats = request.type.is_float() || request.more_count() > 0;
    request.floats = (given.flags & CLSORT_NUMPY_ORDER) != 0 && has_floats ? FloatOrder::numpy : FloatOrder::total;
    request.local_indices = (given.flags & CLSORT_LOCAL_INDICES) != 0 && request.is_segmented();
}

/// Refuses what the job has no use for, and forgets the outputs that the caller goes without.
void drop_unwanted(const clsort_request& given, const JobKind& job, Call& call) {
    const auto refuse_if = [&](bool stray, const char* field) {
        require_argument(!stray, "the job '{}' takes no {}", job.name, field);
    };
    refuse_if(!job.takes_more_keys && given.more_key_count > 0, "further keys");
    refuse_if(!job.takes_direction && given.descending != 0, "direction");
    refuse_if(job.queries != &clsort_request::queries && is_given(given.queries), "queries");
    refuse_if(job.total != &clsort_request::total && is_given(given.total), "total");
    refuse_if(!call.request.is<job::Reduce>() && (given.value_type != 0 || given.reduction != 0),
              "value_type or reduction");
    const auto check = [&](Use& use, const clsort_array& array, const char* field) {
        refuse_if(use.name == nullptr && is_given(array), field != nullptr ? field : "out_keys for further keys");
        use = use.optional && !is_given(array) ? Use{} : use;
    };
    if (given.value_size == 0) {
        // Top-k must give its keys or their indices.
        call.uses.values = {};
        call.uses.out_keys.optional = false;
    }
    for_operands(check, call.uses, call.arrays,
                 Operands<const char*>{"keys", "values", "offsets", "out_keys", "out_values", "live_count", "ranks",
                                       "group_count"});
}

/// The memory of one array: bytes of a buffer, or with no buffer, addresses.
struct Extent {
    const Use* use;
    cl_mem buffer;
    std::uint64_t begin;
};

void check_apart(const std::vector<Extent>& extents) {
    for (auto a = extents.begin(); a != extents.end(); ++a) {
        for (auto b = a + 1; b != extents.end(); ++b) {
            if (a->buffer == b->buffer && (a->use->written || b->use->written) &&
                a->begin < b->begin + b->use->bytes() && b->begin < a->begin + a->use->bytes()) {
                throw Rejection{CLSORT_OVERLAP, "the {} and the {} overlap", a->use->name, b->use->name};
            }
        }
    }
}

/// Without a reference, which the driver would have to count.
template <class T>
T ask(cl_mem buffer, cl_mem_info what) {
    T answer{};
    // NOLINTNEXTLINE(bugprone-sizeof-expression): some answers are handles.
    if (const cl_int status = clGetMemObjectInfo(buffer, what, sizeof answer, static_cast<void*>(&answer), nullptr);
        status != CL_SUCCESS) {
        throw cl::Error{status, "clGetMemObjectInfo"};
    }
    return answer;
}

/// The buffer that a sub-buffer is part of, and where in it that starts. Any other buffer is its own root.
struct Root {
    cl_mem buffer = nullptr;
    std::uint64_t begin = 0;
};

Root root_of(cl_mem buffer) {
    auto* const parent = ask<cl_mem>(buffer, CL_MEM_ASSOCIATED_MEMOBJECT);
    return parent != nullptr ? Root{parent, ask<std::size_t>(buffer, CL_MEM_OFFSET)} : Root{buffer};
}

/// OpenCL leaves it undefined to use a buffer together with its own sub-buffer. So arrays that share a root are all
/// reached through it.
void use_common_roots(const Operands<Use>& uses, const Operands<Root>& roots, DeviceData& data) {
    const auto move = [&](const Use& use, const Root& root, DeviceArray& array) {
        unsigned sharers = 0;
        if (root.buffer != array.buffer) {
            for_operands([&](const Root& other) { sharers += other.buffer == root.buffer ? 1 : 0; }, roots);
        }
        if (sharers > 1) {
            array = {root.buffer, array.offset + root.begin / use.unit()};
        }
    };
    for_operands(move, uses, roots, data);
}

/// As the caller wrote it.
std::string format_count_read(std::uint64_t number, bool is_signed) {
    return is_signed ? fmt::to_string(static_cast<std::int64_t>(number)) : fmt::to_string(number);
}

void check_offsets(const Request& request, const std::byte* offsets) {
    for (std::uint64_t index = 0, before = 0; index <= request.segment_count(); ++index) {
        const std::uint64_t offset = segment_begin(request, offsets, index);
        if (offset > request.count) {
            throw Rejection{CLSORT_BAD_OFFSETS, "the offset at index {} is {}, which is not from 0 to the count, {}",
                            index, format_count_read(offset, request.segments.signed_offsets), request.count};
        }
        if (offset < before) {
            throw Rejection{CLSORT_BAD_OFFSETS, "the offsets fall at index {}, from {} to {}", index, before, offset};
        }
        before = offset;
    }
}

}  // namespace

clsort_setup read_setup(const clsort_setup* given) {
    const clsort_setup setup = checked(given, "setup");
    const bool chooses = setup.platform != nullptr || setup.device_type != nullptr || setup.device != nullptr;
    require_argument(setup.queue == nullptr || !chooses, "a setup has a queue or chooses a device, not both");
    return setup;
}

Call read_call(const clsort_request* public_request) {
    clsort_request given = checked(public_request, "request");
    const KeyType type = key_types[read_key_type(given.key_type, given.descending) - 1];
    require_argument(given.count <= most_elements && given.source_count <= most_elements,
                     "{} keys are too many: the limit is 2^48", std::max(given.count, given.source_count));
    require_argument(given.operation < jobs().size(), "the operation {} is none that clsort.h names", given.operation);
    const JobKind* job = jobs()[given.operation];
    require_argument(job->takes_segments || (given.row_length == 0 && given.offset_size == 0),
                     "the job '{}' works on one range, not on rows or segments", job->name);
    Call call{{type, given.count, given.descending != 0}, {}, {}};
    for_operands([](clsort_array& to, const clsort_array* from) { to = from != nullptr ? *from : to; }, call.arrays,
                 arrays_in(given, *job));
    Request& request = call.request;
    request.segments = read_segments(given);
    read_more_keys(given, call);
    read_records(given, *job, request);
    read_options(given, *job, request);
    job->read(given, request);
    call.uses = job->operands(request);
    drop_unwanted(given, *job, call);
    return call;
}

DeviceData device_arrays(const Call& call, const cl::Context& context) {
    DeviceData data;
    Operands<Root> roots;
    std::vector<Extent> extents;
    extents.reserve(4);
    const auto check = [&](const Use& use, const clsort_array& given, Root& root, DeviceArray& array) {
        if (use.size == 0) {
            return;
        }
        require_argument(given.buffer != nullptr, "the {} have no buffer{}", use.name,
                         given.host != nullptr ? ": host memory is not enqueued, but sorted by a call that waits" : "");
        cl_mem buffer = given.buffer;
        require_argument(ask<cl_mem_object_type>(buffer, CL_MEM_TYPE) == CL_MEM_OBJECT_BUFFER,
                         "the {} are in an image, not a buffer", use.name);
        if (ask<cl_context>(buffer, CL_MEM_CONTEXT) != context()) {
            throw Rejection{CLSORT_WRONG_CONTEXT, "the buffer of the {} is from another context than the queue",
                            use.name};
        }
        const auto flags = ask<cl_mem_flags>(buffer, CL_MEM_FLAGS);
        require_argument(!use.written || (flags & CL_MEM_READ_ONLY) == 0, "the buffer of the {} is read-only",
                         use.name);
        // A sort reads back what it writes.
        require_argument((flags & CL_MEM_WRITE_ONLY) == 0 || (!call.request.is_sort() && !use.read),
                         "the buffer of the {} is write-only", use.name);
        if (const std::uint64_t room = ask<std::size_t>(buffer, CL_MEM_SIZE) / use.element_bytes;
            given.offset > room || use.size > room - given.offset) {
            throw Rejection{CLSORT_OUT_OF_RANGE,
                            "{} {} from offset {} pass the end of their buffer, which holds {}",
                            use.size,
                            use.name,
                            given.offset,
                            room};
        }
        // This sees through sub-buffers, and through buffers over host memory.
        const std::uint64_t begin = given.offset * use.element_bytes;
        const auto host = (flags & CL_MEM_USE_HOST_PTR) != 0 ? ask<std::uintptr_t>(buffer, CL_MEM_HOST_PTR) : 0;
        root = root_of(buffer);
        extents.push_back(host != 0 ? Extent{&use, nullptr, host + begin}
                                    : Extent{&use, root.buffer, root.begin + begin});
        array = {buffer, begin / use.unit()};
    };
    for_operands(check, call.uses, call.arrays, roots, data);
    check_apart(extents);
    use_common_roots(call.uses, roots, data);
    return data;
}

HostPointers host_arrays(const Call& call) {
    HostPointers data;
    std::vector<Extent> extents;
    extents.reserve(4);
    const auto check = [&](const Use& use, const clsort_array& given, std::byte*& array) {
        if (use.size == 0) {
            return;
        }
        require_argument(given.host != nullptr, "the {} have no host pointer{}", use.name,
                         given.buffer != nullptr ? ": a device buffer is sorted by enqueuing" : "");
        require_argument(given.offset <= most_elements, "the offset of the {} is too large", use.name);
        array = static_cast<std::byte*>(given.host) + given.offset * use.element_bytes;
        extents.push_back({&use, nullptr, reinterpret_cast<std::uintptr_t>(array)});
    };
    for_operands(check, call.uses, call.arrays, data);
    check_apart(extents);
    return data;
}

HostInput check_host_input(const Request& request, const HostPointers& data) {
    const std::uint64_t live = request.live_bytes > 0
                                   ? load_count(data.live_count, request.live_bytes, request.live_signed, 0)
                                   : request.count;
    HostInput input{with_known_count(request, data.live_count), data};
    if (live > request.count || input.request.count != live) {
        throw Rejection{CLSORT_BAD_OFFSETS, "the live count {} is not from 0 to the capacity, {}, or is not whole rows",
                        format_count_read(live, request.live_signed), request.count};
    }
    if (request.has_offsets()) {
        input.offsets = {request.segment_count() + 1, request.segments.offset_bytes};
        copy_bytes(input.offsets.data(), data.offsets, input.offsets.bytes());
        input.data.offsets = input.offsets.data();
        check_offsets(input.request, input.data.offsets);
    }
    if (const auto check = job_of(request).check_input) {
        check(input.request, input.data);
    }
    return input;
}

std::vector<cl::Event> read_wait_list(std::uint32_t count, const cl_event* events, const cl::Context& context) {
    require_argument(count == 0 || events != nullptr, "the wait list is null, and its count is {}", count);
    std::vector<cl::Event> list;
    for (std::uint32_t i = 0; i < count; ++i) {
        require_argument(events[i] != nullptr, "event {} of the wait list is null", i);
        if (list.emplace_back(events[i], true).getInfo<CL_EVENT_CONTEXT>()() != context()) {
            throw Rejection{CLSORT_WRONG_CONTEXT, "event {} of the wait list is from another context than the queue",
                            i};
        }
    }
    return list;
}

}  // namespace clsort
