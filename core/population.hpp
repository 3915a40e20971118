// Models of one shape that train side by side. First lay out one member's memory, then allocate, then run.
#pragma once

#include <functional>
#include <initializer_list>
#include <memory>
#include <span>
#include <vector>

#include "core/device.hpp"
#include "core/error.hpp"

namespace gda {

class Population {
 public:
  explicit Population(Device& device) : device_(device) {}

  // A buffer that starts as zeros and keeps its contents between programs.
  template <class T>
  Buffer<T> reserve(std::size_t count) {
    return Buffer<T>::per_member(reserve_bytes(count * sizeof(T)));
  }
  // Scratch starts at offset zero, and all programs use the same.
  void need_scratch(std::size_t bytes);

  // One read-only copy on the device for all members.
  template <class T>
  const T* share(const std::vector<T>& values) {
    return reinterpret_cast<const T*>(share_bytes(std::as_bytes(std::span(values))));
  }
  SparseRows share_pattern(const Csr& matrix);
  Spmm share_matrix(const Csr& matrix) { return {.matrix = share_pattern(matrix), .weights = {share(matrix.values)}}; }

  // Throws InputError if one member with what is reserved so far would not fit. Allocating checks this too.
  void check_fit() const;
  // Makes room for as many of `wanted` members as suits the device.
  void allocate(int wanted);
  // Makes room for a model that is only ever alone.
  void allocate_one() { allocate_exactly({}); }
  void allocate_exactly(Capacity capacity);
  int capacity() const { return capacity_.members; }

  // `values` holds equal shares for `members` members, starting at member `first`.
  template <class T>
  void upload(Buffer<T> buffer, const std::vector<T>& values, int members = 1, int first = 0) {
    device_.upload(address(buffer.offset, first), reinterpret_cast<const std::byte*>(values.data()),
                   {values.size() / members * sizeof(T), members, stride()});
  }
  // `count` elements from each of `members` members, starting at member `first`.
  template <class T>
  std::vector<T> download(Buffer<T> buffer, std::size_t count, int members = 1, int first = 0) {
    std::vector<T> values(count * members);
    device_.download(reinterpret_cast<std::byte*>(values.data()), address(buffer.offset, first),
                     {count * sizeof(T), members, stride()});
    return values;
  }

  // The program lives as long as the population.
  Program* compile(Kernels kernels);
  void run(std::initializer_list<Replay> replays, int members = 1);
  // For kernels that are not worth keeping as a program.
  void run_once(Kernels kernels) { run({{device_.compile(std::move(kernels)).get()}}); }
  void wait() { device_.wait(); }

  static std::size_t aligned(std::size_t bytes);

 private:
  std::ptrdiff_t reserve_bytes(std::size_t bytes);
  const std::byte* share_bytes(std::span<const std::byte> bytes);
  std::byte* address(std::ptrdiff_t offset, int member) const;
  std::size_t stride() const { return lasting_bytes_ + scratch_bytes_; }

  Device& device_;
  std::size_t lasting_bytes_ = -kStateOffset;
  std::size_t scratch_bytes_ = 0;
  Capacity capacity_{0};
  std::shared_ptr<std::byte> memory_;
  std::vector<std::shared_ptr<std::byte>> shared_;
  std::vector<std::unique_ptr<Program>> programs_;
};

// Told of work as it is done, in epochs of one model.
using EpochCounter = std::function<void(int epochs)>;

// Waits for the device only as often as a progress bar needs, and not at all if nothing counts.
void run_epochs(Population& population, Program* epoch, int epochs, int members, const EpochCounter& count);

// A member at its first step. The seed is mixed, so neighbouring seeds are unrelated.
MemberState fresh_state(std::uint64_t seed, float learning_rate, float weight_decay = 0, float dropout = 0);

}  // namespace gda
