// Every Highway target that is compiled and that this processor runs.
#include <doctest/doctest.h>
#include <hwy/highway.h>

#include "cpu/device.hpp"
#include "tests/support/devices.hpp"

void gda::test::for_each_device(const std::function<void(Device&)>& check) {
  struct RestoreTargets {
    ~RestoreTargets() { hwy::SetSupportedTargetsForTest(0); }
  } const restore;
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    const auto device = open_cpu(2);
    INFO(device->name());
    check(*device);
  }
}
