// Host-side randomness. The standard library's distributions differ between implementations; these do not.
#pragma once

#include <Random123/philox.h>

#include <cmath>
#include <cstdint>
#include <numbers>
#include <ranges>
#include <utility>
#include <vector>

namespace gda {

// Keeps the parts of a run that share one seed from sharing random numbers.
enum class Stream : std::uint32_t {
  kGeneral,
  kSplit,
  kGenerator,
  kCommunities,
  kAgent,
  kPretrainingSeed,
  kTuningSeeds,
  kRaceSeeds,
  kFinalSeeds,
  kNeighbourBlocks,
  kAttack,
  kBatches,
  kViews,
  kMotifs,
  kSwaps
};

class Random {
 public:
  explicit Random(std::uint64_t seed, Stream stream = Stream::kGeneral)
      : key_{{static_cast<std::uint32_t>(seed), static_cast<std::uint32_t>(seed >> 32)}},
        counter_{{0, 0, 0, static_cast<std::uint32_t>(stream)}} {}

  std::uint64_t bits() {
    const auto words = r123::Philox4x32()(counter_.incr(), key_);
    return (std::uint64_t{words[0]} << 32) | words[1];
  }
  std::vector<std::uint64_t> seeds(int count) {
    std::vector<std::uint64_t> drawn(count);
    for (std::uint64_t& seed : drawn) seed = bits();
    return drawn;
  }
  // In [0, 1).
  double uniform() { return static_cast<double>(bits() >> 11) * 0x1p-53; }
  // In [0, bound).
  int below(int bound) { return static_cast<int>(bits() % bound); }
  double normal() {
    const double radius = std::sqrt(-2 * std::log(1 - uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }
  void shuffle(std::ranges::random_access_range auto& items) {
    for (int size = static_cast<int>(std::ranges::size(items)); size > 1; --size) {
      std::swap(items[size - 1], items[below(size)]);
    }
  }

 private:
  r123::Philox4x32::key_type key_;
  r123::Philox4x32::ctr_type counter_;
};

}  // namespace gda
