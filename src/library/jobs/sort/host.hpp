#pragma once

#include "host/vectors/words.hpp"
#include "model/request.hpp"

namespace clsort {

void sort_on_host(const Request& request, const HostPointers& data);

/// For keys alone or an argsort, of one array of keys, in an order without ties. It may stop once each of these places
/// of each segment has its key, with no later key before it and no earlier one after.
void partition_on_host(const Request& request, const HostPointers& data, Places places);

}  // namespace clsort
