#pragma once

#include "host/column.hpp"
#include "model/request.hpp"

namespace clsort {

void sort_on_host(const Request& request, const HostPointers& data);

/// The same by these columns, in place of the request's keys. An argsort may have any number.
void sort_on_host_by(std::span<const KeyColumn> columns, const Request& request, const HostPointers& data);

/// For keys alone or an argsort, of one array of keys, in an order without ties. It may stop once each of these places
/// of each segment has its key, with no later key before it and no earlier one after.
void partition_on_host(const Request& request, const HostPointers& data, Places places);

}  // namespace clsort
