#include "core/population.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "core/random.hpp"
#include "core/stopwatch.hpp"

namespace gda {

std::size_t Population::aligned(std::size_t bytes) {
  constexpr std::size_t kAlignment = 256;  // cuBLAS picks its kernels by alignment, up to this
  return (bytes + kAlignment - 1) / kAlignment * kAlignment;
}

std::ptrdiff_t Population::reserve_bytes(std::size_t bytes) {
  ensure(!memory_, "a population's layout is fixed once it is allocated");
  lasting_bytes_ += aligned(bytes);
  return -static_cast<std::ptrdiff_t>(lasting_bytes_);
}

void Population::need_scratch(std::size_t bytes) {
  ensure(!memory_, "a population's layout is fixed once it is allocated");
  scratch_bytes_ = std::max(scratch_bytes_, aligned(bytes));
}

const std::byte* Population::share_bytes(std::span<const std::byte> bytes) {
  // An empty array still gets an address, since null means absent.
  std::byte* copy = shared_.emplace_back(device_.allocate(std::max<std::size_t>(bytes.size(), 1))).get();
  device_.upload(copy, bytes.data(), {bytes.size()});
  return copy;
}

SparseRows Population::share_pattern(const Csr& matrix) {
  const auto length = [&](int row) { return matrix.offsets[row + 1] - matrix.offsets[row]; };
  std::vector<int> longest_first(matrix.rows);
  std::iota(longest_first.begin(), longest_first.end(), 0);
  std::ranges::stable_sort(longest_first, std::greater(), length);
  const auto hubs = std::ranges::count_if(longest_first, [&](int row) { return length(row) > kHubEntries; });
  return {matrix.rows,          matrix.entries(),       share(matrix.offsets), share(matrix.indices),
          share(longest_first), static_cast<int>(hubs), matrix.columns};
}

void Population::allocate(int wanted) {
  ensure(wanted > 0, "a population has a member");
  allocate_exactly(device_.capacity(wanted, stride()));
}

void Population::check_fit() const {
  constexpr double kGigabyte = 1e9;
  if (stride() > device_.memory_bytes()) {
    throw InputError(fmt::format("one model of this graph needs {:.1f} GB, and {} has {:.1f} GB", stride() / kGigabyte,
                                 device_.name(), device_.memory_bytes() / kGigabyte));
  }
}

void Population::allocate_exactly(Capacity capacity) {
  check_fit();
  ensure(capacity.members % capacity.group == 0, "a population is whole groups");
  capacity_ = capacity;
  memory_ = device_.allocate(stride() * capacity.members);
}

std::byte* Population::address(std::ptrdiff_t offset, int member) const {
  ensure(member < capacity_.members, "the member is allocated");
  return memory_.get() + stride() * member + lasting_bytes_ + offset;
}

Program* Population::compile(Kernels kernels) {
  return programs_.emplace_back(device_.compile(std::move(kernels))).get();
}

void Population::run(std::initializer_list<Replay> replays, int members) {
  ensure(members >= 1 && members <= capacity_.members, "a batch fits its population");
  device_.run(replays, {address(0, 0), stride(), members, capacity_.group});
}

void run_epochs(Population& population, Program* epoch, int epochs, int members, const EpochCounter& count) {
  if (!count) {
    population.run({{epoch, epochs}}, members);
    return;
  }
  constexpr double kReportSeconds = 0.05;
  for (int left = epochs, slice = 1; left > 0;) {
    slice = std::min(slice, left);
    const Stopwatch watch;
    population.run({{epoch, slice}}, members);
    population.wait();
    count(slice * members);
    left -= slice;
    if (watch.seconds() < kReportSeconds) slice *= 4;
  }
}

MemberState fresh_state(std::uint64_t seed, float learning_rate, float weight_decay, float dropout) {
  const std::uint64_t bits = Random(seed).bits();
  return {
      {static_cast<std::uint32_t>(bits), static_cast<std::uint32_t>(bits >> 32)}, learning_rate, weight_decay, dropout};
}

}  // namespace gda
