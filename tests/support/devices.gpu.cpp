// The first GPU, through the module that programs load. Without one the test is skipped; a broken module fails it.
#include <dlfcn.h>
#include <doctest/doctest.h>

#include <cstdio>
#include <cstdlib>

#include "core/error.hpp"
#include "cuda/device.hpp"
#include "tests/support/devices.hpp"

void gda::test::for_each_device(const std::function<void(Device&)>& check) {
  constexpr int kSkipped = 77;  // CTest's SKIP_RETURN_CODE
  void* module = dlopen("libgda_cuda.so", RTLD_NOW);
  if (module == nullptr) throw std::runtime_error(dlerror());
  const auto open = reinterpret_cast<decltype(&gda_open_cuda)>(dlsym(module, "gda_open_cuda"));
  REQUIRE((open != nullptr));

  std::unique_ptr<Device> device;
  try {
    device.reset(open());
  } catch (const InputError& error) {
    std::printf("skipped: no GPU: %s\n", error.what());
    std::exit(kSkipped);
  }
  INFO(device->name());
  check(*device);
}
