// Stands between a job and its device, and keeps the job's memory and busiest program, so that each kernel can be
// timed afterwards with the shapes and data that the job really gave it.
#pragma once

#include <algorithm>
#include <map>

#include "core/device.hpp"

namespace gda::bench {

class Recorder final : public Device {
 public:
  struct Recording {
    Kernels kernels;
    Members members;
    int replays = 0;
  };

  explicit Recorder(Device& device) : device_(device) {}

  const Recording& busiest() const {
    return std::ranges::max_element(recordings_, {}, [](const auto& entry) { return entry.second.replays; })->second;
  }

  std::shared_ptr<std::byte> allocate(std::size_t bytes) override {
    return memory_.emplace_back(device_.allocate(bytes));
  }
  void run(std::span<const Replay> replays, Members members) override {
    for (const auto [program, times] : replays) {
      recordings_.try_emplace(program, Recording{program->kernels(), members}).first->second.replays += times;
    }
    device_.run(replays, members);
  }

  std::string name() const override { return device_.name(); }
  std::size_t memory_bytes() const override { return device_.memory_bytes(); }
  Capacity capacity(int wanted, std::size_t member_bytes) const override {
    return device_.capacity(wanted, member_bytes);
  }
  void upload(std::byte* to, const std::byte* from, Transfer transfer) override { device_.upload(to, from, transfer); }
  void download(std::byte* to, const std::byte* from, Transfer transfer) override {
    device_.download(to, from, transfer);
  }
  std::unique_ptr<Program> compile(Kernels kernels) override { return device_.compile(std::move(kernels)); }
  void wait() override { device_.wait(); }
  std::vector<ScoredPair> top_pairs(const Matrix& embeddings, const Csr& excluded, int count) override {
    return device_.top_pairs(embeddings, excluded, count);
  }

 private:
  Device& device_;
  std::vector<std::shared_ptr<std::byte>> memory_;
  std::map<const Program*, Recording> recordings_;
};

}  // namespace gda::bench
