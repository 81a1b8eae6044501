#pragma once

#include "ops/operation.hpp"

namespace clsort {

// These serve dense starts too, whose null queries stand for 0, 1, ..

void search_on_host(const Request& request, const HostPointers& data);

extern const Operation search_operation;

}  // namespace clsort
