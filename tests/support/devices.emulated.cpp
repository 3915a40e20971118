// The real CUDA kernels under the emulator, in each order of threads.
#include <cuda_runtime.h>
#include <doctest/doctest.h>

#include "cuda/device.hpp"
#include "tests/support/devices.hpp"

void gda::test::for_each_device(const std::function<void(Device&)>& check) {
  using emulator::Order;
  for (const Order order : {Order::kForward, Order::kBackward, Order::kShuffled}) {
    CAPTURE(order);
    emulator::set_order(order);
    const std::unique_ptr<Device> device(gda_open_cuda());
    check(*device);
  }
}
