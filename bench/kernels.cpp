#include "bench/kernels.hpp"

#include <benchmark/benchmark.h>
#include <cxxabi.h>
#include <fmt/core.h>

#include <cstdlib>
#include <typeinfo>

#include "bench/recorder.hpp"
#include "core/stopwatch.hpp"

namespace gda::bench {
namespace {

constexpr int kSteps = 20;

std::string type_name(const auto& kernel) {
  const std::unique_ptr<char, void (*)(void*)> name(
      abi::__cxa_demangle(typeid(kernel).name(), nullptr, nullptr, nullptr), std::free);
  const std::string qualified = name.get();
  return qualified.substr(qualified.rfind(':') + 1);
}

std::string shape(const PerRow& kernel) { return fmt::format("{}", kernel.rows); }
std::string shape(const PerChunk& kernel) { return fmt::format("{}x{}", kernel.rows, kernel.width); }
std::string shape(const Gemm& kernel) { return fmt::format("{}x{}x{}", kernel.rows, kernel.columns, kernel.depth); }
std::string shape(const DegreeScales& kernel) { return fmt::format("{}_entries", kernel.matrix.entries); }
std::string shape(const Attend& kernel) {
  return fmt::format("{}x{}_{}_entries{}", kernel.matrix.rows, kernel.heads.total_width(), kernel.matrix.entries,
                     kernel.backward ? "_backward" : "");
}
std::string shape(const Spmm& kernel) {
  return fmt::format("{}x{}_{}_entries{}{}", kernel.matrix.rows, kernel.width, kernel.matrix.entries,
                     kernel.weights ? "" : "_live", kernel.adam.weights ? "_adam" : "");
}

struct Describe {
  std::string operator()(const MapKernel& kernel) const { return std::visit(*this, kernel); }
  std::string operator()(const auto& kernel) const { return type_name(kernel) + "/" + shape(kernel); }
};

struct Step {
  explicit Step(Device& device) : recorder(device) {}
  Recorder recorder;
  std::vector<std::unique_ptr<Program>> kernels;
};

// The whole step runs each time, so the kernel meets the caches as it does in a training.
void time_kernel(benchmark::State& state, Device& device, const Step& step, std::size_t timed) {
  const Members members = step.recorder.busiest().members;
  const auto run_step = [&] {
    double seconds = 0;
    for (std::size_t index = 0; index < step.kernels.size(); ++index) {
      const Stopwatch watch;
      const Replay once{step.kernels[index].get()};
      device.run({&once, 1}, members);
      device.wait();
      if (index == timed) seconds = watch.seconds();
    }
    return seconds;
  };
  run_step();
  run_step();  // a GPU captures a program on its second run
  for ([[maybe_unused]] const auto iteration : state) state.SetIterationTime(run_step());
  state.counters["members"] = members.count;
}

}  // namespace

void register_kernels(Device& device, const std::string& name, const std::function<void(Device&)>& job) {
  const auto step = std::make_shared<Step>(device);
  job(step->recorder);
  for (const Kernel& kernel : step->recorder.busiest().kernels) {
    const std::size_t index = step->kernels.size();
    step->kernels.push_back(device.compile({kernel}));
    const std::string label = fmt::format("kernel/{}/{:02}/{}", name, index, std::visit(Describe(), kernel));
    benchmark::RegisterBenchmark(
        label.c_str(), [&device, step, index](benchmark::State& state) { time_kernel(state, device, *step, index); })
        ->UseManualTime()
        ->Iterations(kSteps)
        ->Unit(benchmark::kMicrosecond);
  }
}

}  // namespace gda::bench
