// The library's insides, for the parts of the program that time, test and show them. Sorting files needs none of this.
#pragma once

#include "api/sorter.hpp"
#include "engine/engine.hpp"
#include "engine/tuned_rows.hpp"
#include "jobs/job.hpp"
#include "jobs/plain_order.hpp"
#include "ops/kernel_shelf.hpp"
#include "ops/meetings.hpp"
#include "runtime/builds/programs.hpp"
#include "runtime/devices.hpp"
#include "runtime/guards.hpp"
#include "sorts/classic/plan.hpp"
#include "sorts/plain_radix/driver.hpp"
#include "sorts/sample/plan.hpp"
#include "trial/audit.hpp"
#include "trial/generate.hpp"
