// Jobs on records in host memory.
#pragma once

#include "host/fields.hpp"
#include "model/request.hpp"

namespace clsort {

/// Does any job that takes records.
void do_records_on_host(const Request& request, const HostPointers& data);

/// A sort, or an argsort that gives no keys, by these fields in place of the request's.
void sort_records_on_host(RecordFields fields, const Request& request, const HostPointers& data);

}  // namespace clsort
