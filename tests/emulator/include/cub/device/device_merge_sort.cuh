// Stands in for CUB's merge sort: a call without scratch only says how much it needs.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>

namespace cub {

struct DeviceMergeSort {
  template <class Key, class Count, class Less>
  // NOLINTNEXTLINE(readability-identifier-naming)
  static cudaError_t SortKeys(void* scratch, std::size_t& bytes, Key* keys, Count count, Less less,
                              cudaStream_t stream) {
    const std::size_t needed = count * sizeof(Key);
    if (scratch == nullptr) {
      bytes = needed;
      return cudaSuccess;
    }
    if (bytes < needed || !gda::emulator::is_device_memory(scratch, bytes) ||
        !gda::emulator::is_device_memory(keys, needed)) {
      return cudaErrorInvalidValue;
    }
    return gda::emulator::enqueue(stream, [=] {
      std::sort(keys, keys + count, less);
      return true;
    });
  }
};

}  // namespace cub
