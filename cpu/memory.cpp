#include "cpu/memory.hpp"

#include <sys/mman.h>

#include <cstdlib>
#include <new>

#include "core/kernels/member.hpp"

namespace gda::cpu {

// Gathers from large arrays ran 5 to 10% faster on huge pages, on an AMD EPYC (Zen 5).
std::shared_ptr<std::byte> allocate(std::size_t bytes) {
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  const bool is_large = bytes >= kHugePage / 4;
  const std::size_t alignment = is_large ? kHugePage : kChunk * sizeof(float);
  const std::size_t size = (bytes + alignment - 1) / alignment * alignment;
  std::size_t space = size + alignment;

  void* start = is_large ? mmap(nullptr, space, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                         : std::calloc(space, 1);
  if (start == nullptr || start == MAP_FAILED) throw std::bad_alloc();
  const std::shared_ptr<void> owner(
      start, [=](void* memory) { is_large ? static_cast<void>(munmap(memory, space)) : std::free(memory); });
  std::align(alignment, size, start, space);
  if (is_large) madvise(start, size, MADV_HUGEPAGE);  // only a hint
  return {owner, static_cast<std::byte*>(start)};
}

}  // namespace gda::cpu
