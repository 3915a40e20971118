#pragma once

#include <memory>

#include "core/device.hpp"

namespace gda {

enum class DeviceChoice { kAuto, kCpu, kCuda };

// kAuto takes a GPU if there is one. A GPU is checked against the CPU before it is handed out.
// Zero threads means one for each core.
std::unique_ptr<Device> open_device(DeviceChoice choice, int threads = 0);

// Unchecked. Throws InputError, with the cause, if there is no GPU to be had.
std::unique_ptr<Device> open_gpu();

// The largest difference in the loss and the predictions after one small augmented step on each. NaN is infinite.
double step_difference(Device& first, Device& second);
// Rounding alone gives about 1e-6.
inline constexpr double kStepTolerance = 1e-3;

}  // namespace gda
