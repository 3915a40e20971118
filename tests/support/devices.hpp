#pragma once

#include <functional>

#include "core/device.hpp"

namespace gda::test {

// Calls `check` on each device of the library that the test links: gda_test_cpu, gda_test_emulated or gda_test_gpu.
void for_each_device(const std::function<void(Device&)>& check);

}  // namespace gda::test
