#pragma once

#include "model/request.hpp"

namespace clsort {

void top_on_host(const Request& request, const HostPointers& data);

}  // namespace clsort
