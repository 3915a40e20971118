#pragma once

#include <vector>

#include "core/kernels/member.hpp"

namespace gda::cpu {

// Aligned working memory that only grows, so a steady step allocates nothing.
class Chunks {
 public:
  float* at_least(std::size_t floats) {
    if (chunks_.size() * kChunk < floats) chunks_.resize((floats + kChunk - 1) / kChunk);
    return reinterpret_cast<float*>(chunks_.data());
  }

 private:
  struct alignas(kChunk * sizeof(float)) Chunk {
    float lanes[kChunk];
  };
  std::vector<Chunk> chunks_;
};

}  // namespace gda::cpu
