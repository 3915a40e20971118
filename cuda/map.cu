// Runs the kernels that are written once for all devices, with a quad for each chunk or row. Neighbouring quads take
// neighbouring chunks, so a warp moves 512 bytes in one piece.
#include <typeinfo>

#include "cuda/kernels.hpp"
#include "cuda/lanes.cuh"

namespace gda::cuda {
namespace {

constexpr int kBlockQuads = kBlockThreads / kQuad;

template <class Map>
GDA_ANY_DEVICE int quads_per_row(const Map& kernel) {
  if constexpr (std::is_base_of_v<PerChunk, Map>)
    return kernel.width / kChunk;
  else
    return 1;
}

template <class Map>
__global__ void __launch_bounds__(kBlockThreads) map_quads(const Map kernel, const Members members) {
  const unsigned quad = blockIdx.x * kBlockQuads + threadIdx.x / kQuad;
  const unsigned per_row = quads_per_row(kernel);
  const auto row = static_cast<int>(quad / per_row);
  const Member member = this_member(members);
  if (row >= rows_in_use(kernel.rows, kernel.extent, member.state)) return;
  if constexpr (std::is_base_of_v<PerChunk, Map>) {
    apply(kernel, member, row, static_cast<int>(quad % per_row) * kChunk);
  } else {
    apply(kernel, member, row);
  }
}

}  // namespace

void run(const MapKernel& kernel, const Queue& queue) {
  std::visit(
      [&]<class Map>(const Map& map) {
        const dim3 grid(blocks_for(place(map.rows, quads_per_row(map)), kBlockQuads), queue.members.count);
        launch(typeid(Map).name(), map_quads<Map>, grid, queue.stream, map, queue.members);
      },
      kernel);
}

}  // namespace gda::cuda
