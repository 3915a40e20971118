// Only the emulator's build can reach inside the CUDA module, to make a small graph take several bands.
#include <algorithm>

#include "cuda/kernels.hpp"
#include "tests/engine/rig.hpp"

namespace gda::test {

TEST_CASE("the best pairs do not depend on the bands that find them") {
  constexpr int kNodes = 330;
  const Matrix embeddings = whole_embeddings(kNodes);
  const Graph excluded = untagged(sample_graph(kNodes, 100));
  const std::vector<ScoredPair> all = all_pairs_best_first(embeddings, excluded);
  cudaStream_t stream = nullptr;
  REQUIRE(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) == cudaSuccess);
  for_each_device([&](Device&) {
    for (const auto& [count, room] : {std::pair(0, 1), {7, 1}, {900, 100 * kNodes}, {15'000, 1}}) {
      INFO("count ", count);
      CHECK(std::ranges::equal(cuda::top_pairs(embeddings, excluded.adjacency(), count, stream, room),
                               all | std::views::take(count)));
    }
  });
  cudaStreamDestroy(stream);
}

}  // namespace gda::test
