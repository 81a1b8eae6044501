#pragma once

#include "ops/operation.hpp"

namespace clsort {

void scan_on_host(const Request& request, const HostPointers& data);

extern const Operation scan_at_once_operation;
extern const Operation one_pass_scan_operation;
extern const Operation scan_operation;

}  // namespace clsort
