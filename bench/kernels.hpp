#pragma once

#include <functional>
#include <string>

#include "core/device.hpp"

namespace gda::bench {

// Runs `job`, and registers a benchmark kernel/NAME/... for each kernel of the step that it repeated most.
void register_kernels(Device& device, const std::string& name, const std::function<void(Device&)>& job);

}  // namespace gda::bench
