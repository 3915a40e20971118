#pragma once

#include <cstddef>
#include <memory>

namespace gda::cpu {

// Zeroed and aligned to a chunk. Pages cost nothing until they are touched, and a fused update never touches its
// gradient's.
std::shared_ptr<std::byte> allocate(std::size_t bytes);

// Working memory that only grows, so a steady step allocates nothing. Growing loses the contents.
template <class T>
class Workspace {
 public:
  T* at_least(std::size_t count) {
    if (count > count_) {
      memory_ = allocate(count * sizeof(T));
      count_ = count;
    }
    return reinterpret_cast<T*>(memory_.get());
  }

 private:
  std::shared_ptr<std::byte> memory_;
  std::size_t count_ = 0;
};

}  // namespace gda::cpu
