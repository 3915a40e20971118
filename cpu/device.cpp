// Each thread takes a member and runs all its kernels, so the model stays in that core's cache. When there are fewer
// members than threads, the spare threads share the rows of each kernel.
#include "cpu/device.hpp"

#include <fmt/core.h>
#include <hwy/highway.h>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>

#include "core/stopwatch.hpp"
#include "cpu/kernels.hpp"
#include "cpu/memory.hpp"

namespace gda {
namespace {

void copy_runs(std::byte* to, std::size_t to_stride, const std::byte* from, std::size_t from_stride,
               Transfer transfer) {
  for (int run = 0; run < transfer.count; ++run)
    std::copy_n(from + run * from_stride, transfer.bytes, to + run * to_stride);
}

void run_kernels(const Program& program, const cpu::Worker& worker) {
  for (const Kernel& kernel : program.kernels()) std::visit([&](const auto& one) { cpu::run(one, worker); }, kernel);
}

// Sharing rows moves them between the cores' caches, which can cost a small model more than it saves. Where that turns
// depends on the machine, and the results do not depend on it, so a lone member's short program tries both ways.
class PacedProgram final : public Program {
 public:
  using Program::Program;

  void run_alone(std::byte* base) {
    constexpr int kTries = 4;
    constexpr double kAlwaysShared = 0.005;  // seconds
    const bool tries_unshared = runs_ >= kTries && runs_ < 2 * kTries && shared_ < kAlwaysShared;
    const bool shares = !tries_unshared && shared_ <= unshared_;
    const Stopwatch watch;
    run_kernels(*this, {base, shares});
    double& best = shares ? shared_ : unshared_;
    best = std::min(best, watch.seconds());
    runs_ = std::min(runs_ + 1, 2 * kTries);
  }

 private:
  int runs_ = 0;
  double shared_ = HUGE_VAL;
  double unshared_ = HUGE_VAL;
};

void run_member(std::span<const Replay> replays, const cpu::Worker& worker, bool is_alone) {
  [[maybe_unused]] const cpu::FlushDenormals flush;
  for (const auto [program, times] : replays) {
    for (int time = 0; time < times; ++time) {
      if (is_alone && worker.has_help)
        static_cast<PacedProgram*>(program)->run_alone(worker.base);
      else
        run_kernels(*program, worker);
    }
  }
}

class Cpu final : public Device {
 public:
  explicit Cpu(int threads) : threads_(threads), arena_(threads) {
    // oneTBB otherwise stops at the number of cores, with a warning.
    if (threads > tbb::info::default_concurrency()) {
      more_than_cores_ = std::make_unique<tbb::global_control>(tbb::global_control::max_allowed_parallelism, threads);
    }
  }

  std::string name() const override {
    const std::int64_t targets = hwy::SupportedTargets() & HWY_TARGETS;
    return fmt::format("cpu ({}, {} thread{})", hwy::TargetName(targets & -targets), threads_,
                       threads_ == 1 ? "" : "s");
  }

  std::size_t memory_bytes() const override {
    return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  }

  Capacity capacity(int wanted, std::size_t member_bytes) const override {
    // Members far larger than any cache gain nothing from running side by side.
    constexpr std::size_t kBytesPerThread = std::size_t{128} << 20;
    const std::size_t budget = std::min(memory_bytes() / 4, kBytesPerThread * threads_);
    return {static_cast<int>(std::clamp<std::size_t>(budget / member_bytes, 1, std::min(wanted, threads_)))};
  }

  std::shared_ptr<std::byte> allocate(std::size_t bytes) override { return cpu::allocate(bytes); }

  void upload(std::byte* to, const std::byte* from, Transfer transfer) override {
    copy_runs(to, transfer.stride, from, transfer.bytes, transfer);
  }
  void download(std::byte* to, const std::byte* from, Transfer transfer) override {
    copy_runs(to, transfer.bytes, from, transfer.stride, transfer);
  }

  std::unique_ptr<Program> compile(Kernels kernels) override {
    return std::make_unique<PacedProgram>(std::move(kernels));
  }

  void run(std::span<const Replay> replays, Members members) override {
    // Isolated, so that a thread that waits for help starts no other member, which would overwrite its buffers, and
    // no other job, which would hold this one up.
    const auto run_one = [&](int member) {
      tbb::this_task_arena::isolate([&] {
        run_member(replays, {members.base + member * members.stride, members.count < threads_}, members.count == 1);
      });
    };
    arena_.execute([&] { tbb::this_task_arena::isolate([&] { tbb::parallel_for(0, members.count, run_one); }); });
  }

  void wait() override {}

  void for_each_job(int count, std::size_t job_bytes, const std::function<void(int)>& job) override {
    const auto at_once = static_cast<int>(std::clamp<std::size_t>(memory_bytes() / 2 / job_bytes, 1, threads_));
    std::atomic<int> next = 0;
    arena_.execute([&] {
      tbb::parallel_for(0, at_once, [&](int) {
        // A job that throws cancels the group.
        for (int index = next++; index < count && !tbb::is_current_task_group_canceling(); index = next++) job(index);
      });
    });
  }

  std::vector<ScoredPair> top_pairs(const Matrix& embeddings, const Csr& excluded, int count) override {
    return arena_.execute([&] { return cpu::top_pairs(embeddings, excluded, count); });
  }

 private:
  int threads_;
  std::unique_ptr<tbb::global_control> more_than_cores_;
  tbb::task_arena arena_;
};

}  // namespace

std::unique_ptr<Device> open_cpu(int threads) {
  return std::make_unique<Cpu>(threads > 0 ? threads : tbb::info::default_concurrency());
}

}  // namespace gda
