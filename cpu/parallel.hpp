#pragma once

#include <cstdint>
#include <functional>

#include "core/kernels/member.hpp"

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace gda::cpu {

// Weight decay drives unused weights towards zero, and on x86 denormal operands are many times slower.
class FlushDenormals {
#if defined(__x86_64__)
 public:
  FlushDenormals() { _mm_setcsr(saved_ | kFlushToZero | kDenormalsAreZero); }
  ~FlushDenormals() { _mm_setcsr(saved_); }
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;

 private:
  static constexpr unsigned kFlushToZero = 0x8000;
  static constexpr unsigned kDenormalsAreZero = 0x40;
  unsigned saved_ = _mm_getcsr();
#endif
};

// The member that a kernel runs for, and whether threads are free to help with it.
struct Worker {
  std::byte* base = nullptr;
  bool has_help = false;

  // Calls body(first, last) on ranges that cover [0, count). `cost` is for all of it, in operations on a chunk.
  // Results must not depend on where the ranges are cut.
  void for_ranges(int count, std::int64_t cost, const std::function<void(int, int)>& body) const;
};

}  // namespace gda::cpu
