#include "api/devices.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <cmath>
#include <limits>

#include "api/settings.hpp"
#include "augment/ranked_graph.hpp"
#include "core/random.hpp"
#include "core/trainer.hpp"
#include "cpu/device.hpp"
#include "cuda/device.hpp"
#include "datasets/demo.hpp"

namespace gda {
namespace {

// Of each kind of sum over neighbours.
std::vector<double> small_step(Device& device) {
  constexpr int kNodes = 80;
  const Dataset dataset = demo_graph(kNodes);
  const Policy policy = Policy::uniform(kNodes, {{"drop_edge", 30}, {"attr_mask", 20}});
  const GraphView view = ranked_view(device, dataset.graph, policy.communities, nullptr);
  std::vector<double> results;
  for (const Backbone backbone : {Backbone::kGcn, Backbone::kGat}) {
    const Setup setup = make_setup(dataset, {.training = {.backbone = backbone, .epochs = 1}});
    Trainer(device, setup.task, view, setup.training, 2)
        .train(trials_of(rules_for(policy), Random(0).seeds(2)), [&](const Outcome& outcome) {
          results.push_back(outcome.last_loss);
          results.insert(results.end(), outcome.confidences.begin(), outcome.confidences.end());
        });
  }
  return results;
}

}  // namespace

std::unique_ptr<Device> open_gpu() {
  // The driver first, so that a machine without one never pays for loading cuBLAS. Neither is ever unloaded.
  if (dlopen("libcuda.so.1", RTLD_LAZY) == nullptr) throw InputError("no NVIDIA driver is installed");
  void* module = dlopen("libgda_cuda.so", RTLD_NOW);
  if (module == nullptr) {
    throw InputError(
        fmt::format("the CUDA module cannot be loaded ({}); build gda with the CUDA Toolkit installed", dlerror()));
  }
  const auto open = reinterpret_cast<decltype(&gda_open_cuda)>(dlsym(module, "gda_open_cuda"));
  ensure(open != nullptr, "the CUDA module has its entry point");
  return std::unique_ptr<Device>(open());
}

double step_difference(Device& first, Device& second) {
  const std::vector<double> expected = small_step(first);
  const std::vector<double> found = small_step(second);
  double largest = 0;
  for (std::size_t index = 0; index < expected.size(); ++index) {
    const double difference = std::abs(expected[index] - found[index]);
    largest = std::isnan(difference) ? std::numeric_limits<double>::infinity() : std::max(largest, difference);
  }
  return largest;
}

std::unique_ptr<Device> open_device(DeviceChoice choice, int threads) {
  std::unique_ptr<Device> cpu = open_cpu(threads);
  if (choice == DeviceChoice::kCpu) return cpu;
  std::unique_ptr<Device> gpu;
  try {
    gpu = open_gpu();
  } catch (const InputError& cause) {
    if (choice == DeviceChoice::kAuto) return cpu;
    throw InputError(fmt::format("--device cuda: no GPU can be used: {}. --device cpu runs without one", cause.what()));
  }
  if (const double difference = step_difference(*cpu, *gpu); difference > kStepTolerance) {
    throw std::runtime_error(fmt::format(
        "{} differs from the CPU by {:.2g} after one small step, so its results cannot be trusted; use --device cpu",
        gpu->name(), difference));
  }
  return gpu;
}

}  // namespace gda
