#pragma once

#include <memory>

#include "core/device.hpp"

namespace gda {

// Zero threads means one for each core that this process may use.
std::unique_ptr<Device> open_cpu(int threads = 0);

}  // namespace gda
