// What a back end provides. Code above core reaches it through a Population.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/kernels/kernel.hpp"
#include "core/matrix.hpp"

namespace gda {

struct Capacity {
  int members = 1;
  // Dense products may treat whole groups of members, idle ones too, so that their shapes never depend on a batch.
  int group = 1;
};

// The first `count` members of a population.
struct Members {
  std::byte* base = nullptr;
  std::size_t stride = 0;
  int count = 0;
  int group = 1;
};

// `count` runs of `bytes` each, which follow one another on the host and are `stride` apart on the device.
struct Transfer {
  std::size_t bytes = 0;
  int count = 1;
  std::size_t stride = 0;
};

// Kernels in order, ready to replay on one population.
class Program {
 public:
  explicit Program(Kernels kernels) : kernels_(std::move(kernels)) {}
  virtual ~Program() = default;
  const Kernels& kernels() const { return kernels_; }

 private:
  Kernels kernels_;
};

struct Replay {
  Program* program = nullptr;
  int times = 1;
};

// Work is done in the order in which it is asked for, but perhaps only by the next download or wait.
class Device {
 public:
  virtual ~Device() = default;

  virtual std::string name() const = 0;
  virtual std::size_t memory_bytes() const = 0;
  // How many of `wanted` members to keep side by side.
  virtual Capacity capacity(int wanted, std::size_t member_bytes) const = 0;

  // Zeroed, and aligned to a chunk.
  virtual std::shared_ptr<std::byte> allocate(std::size_t bytes) = 0;
  virtual void upload(std::byte* to, const std::byte* from, Transfer transfer) = 0;
  virtual void download(std::byte* to, const std::byte* from, Transfer transfer) = 0;

  virtual std::unique_ptr<Program> compile(Kernels kernels) = 0;
  virtual void run(std::span<const Replay> replays, Members members) = 0;
  virtual void wait() = 0;
  // Calls `job` for each index, on several threads at once if the device gains by it and has that many times
  // `job_bytes` to spare. Jobs share no population.
  virtual void for_each_job(int count, std::size_t /*job_bytes*/, const std::function<void(int)>& job) {
    for (int index = 0; index < count; ++index) job(index);
  }

  // The best `count` pairs with source < target that are not in `excluded`, best first, or all if there are fewer.
  // Embeddings are one chunk wide, and the rows of `excluded` are sorted. Memory grows with rows + count.
  virtual std::vector<ScoredPair> top_pairs(const Matrix& embeddings, const Csr& excluded, int count) = 0;
};

}  // namespace gda
