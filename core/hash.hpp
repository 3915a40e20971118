#pragma once

#include <bit>
#include <cstdint>
#include <span>

namespace gda {

// SplitMix64's step. Sums of its values serve as hashes of multisets.
inline std::uint64_t mixed(std::uint64_t bits) {
  bits += 0x9E3779B97F4A7C15;
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
  return bits ^ (bits >> 31);
}

inline std::uint64_t hash_of(std::span<const float> values) {
  std::uint64_t hash = mixed(0);
  for (const float value : values) hash = mixed(hash ^ std::bit_cast<std::uint32_t>(value + 0));  // -0 + 0 is 0
  return hash;
}

}  // namespace gda
