#include "augment/swap/motifs.hpp"

#include "augment/swap/block.hpp"
#include "augment/swap/spectrum.hpp"
#include "core/components.hpp"

namespace gda {
namespace {

// Points are columns, in whole blocks, so that a lane is a point.
struct Points {
  int count;
  int dimensions;
  int blocks = (count + kBlockWidth - 1) / kBlockWidth;
  Block values{static_cast<std::size_t>(blocks) * dimensions};

  const BlockRow* block(int index) const { return values.data() + static_cast<std::ptrdiff_t>(index) * dimensions; }
  float at(int point, int dimension) const { return block(point / kBlockWidth)[dimension].lanes[point % kBlockWidth]; }
};

struct Clustering {
  explicit Clustering(const Points& points)
      : distances(points.blocks, {BlockRow{}.lanes + HUGE_VALF}), clusters(points.blocks) {}
  float distance(int point) const { return distances[point / kBlockWidth].lanes[point % kBlockWidth]; }
  int cluster(int point) const { return static_cast<int>(clusters[point / kBlockWidth].lanes[point % kBlockWidth]); }
  double inertia(int points) const {
    double sum = 0;
    for (int point = 0; point < points; ++point) sum += distance(point);
    return sum;
  }

  Block distances;  // squared, to the nearest centre
  Block clusters;
};

// Moves to this cluster the points that are nearer to its centre.
GDA_VECTORISED void attract(const Points& points, const float* centre, int cluster, Clustering& clustering) {
  for (int block = 0; block < points.blocks; ++block) {
    BlockRow squares{};
    for (int dimension = 0; dimension < points.dimensions; ++dimension) {
      const auto difference = points.block(block)[dimension].lanes - centre[dimension];
      squares.lanes += difference * difference;
    }
    auto& distances = clustering.distances[block].lanes;
    auto& clusters = clustering.clusters[block].lanes;
    clusters = squares.lanes < distances ? BlockRow{}.lanes + static_cast<float>(cluster) : clusters;
    distances = squares.lanes < distances ? squares.lanes : distances;
  }
}

// k-means++
Clustering seeded(const Points& points, int count, Random& random) {
  Clustering clustering(points);
  for (int cluster = 0; cluster < count; ++cluster) {
    int point = cluster == 0 ? random.below(points.count) : 0;
    if (cluster > 0) {
      double left = random.uniform() * clustering.inertia(points.count);
      for (; point + 1 < points.count && left >= clustering.distance(point); ++point)
        left -= clustering.distance(point);
    }
    BlockRow centre{};
    for (int dimension = 0; dimension < points.dimensions; ++dimension)
      centre.lanes[dimension] = points.at(point, dimension);
    attract(points, reinterpret_cast<const float*>(&centre), cluster, clustering);
  }
  return clustering;
}

// One round of Lloyd's. `rows` has the points again, with a 1 in the last lane to count them.
Clustering improved(const Points& points, const Block& rows, const Clustering& before, int count) {
  BlockRow sums[kMostEigenvectors]{};
  for (int point = 0; point < points.count; ++point) sums[before.cluster(point)].lanes += rows[point].lanes;
  Clustering clustering(points);
  for (int cluster = 0; cluster < count; ++cluster) {
    const float size = sums[cluster].lanes[kBlockWidth - 1];
    if (size == 0) continue;
    sums[cluster].lanes /= size;
    attract(points, reinterpret_cast<const float*>(&sums[cluster]), cluster, clustering);
  }
  return clustering;
}

std::vector<int> spectral_clusters(const Graph& graph, int count, Random& random) {
  constexpr int kRestarts = 10;
  constexpr double kLeastProgress = 1e-4;
  const Matrix vectors = lowest_eigenvectors(graph, count);
  Points points{graph.node_count(), count};
  Block rows(points.count);
  for (int node = 0; node < points.count; ++node) {
    const float scale = 1 / std::sqrt(static_cast<float>(std::max(graph.degree(node), 1)));
    for (int dimension = 0; dimension < count; ++dimension) {
      const float value = vectors.row(dimension)[node] * scale;
      points.values[node / kBlockWidth * count + dimension].lanes[node % kBlockWidth] = value;
      rows[node].lanes[dimension] = value;
    }
    rows[node].lanes[kBlockWidth - 1] = 1;
  }

  std::vector<int> best(points.count);
  double least = HUGE_VAL;
  for (int restart = 0; restart < kRestarts; ++restart) {
    Clustering clustering = seeded(points, count, random);
    double inertia = HUGE_VAL;
    double before = 0;
    do {
      clustering = improved(points, rows, clustering, count);
      before = std::exchange(inertia, clustering.inertia(points.count));
    } while (inertia < (1 - kLeastProgress) * before);
    if (inertia >= least) continue;
    least = inertia;
    for (int node = 0; node < points.count; ++node) best[node] = clustering.cluster(node);
  }
  return best;
}

}  // namespace

std::vector<std::vector<int>> find_motifs(const Graph& graph, int count, Random& random) {
  std::vector<std::vector<int>> motifs = components_of(graph);
  if (std::ssize(motifs) >= count && motifs[count - 1].size() > 1) {
    for (const std::vector<int>& rest : std::span(motifs).subspan(count))
      motifs[count - 1].insert(motifs[count - 1].end(), rest.begin(), rest.end());
    motifs.resize(count);
    std::ranges::sort(motifs.back());
    return motifs;
  }
  motifs.assign(count, {});
  const std::vector<int> clusters = spectral_clusters(graph, count, random);
  for (int node = 0; node < graph.node_count(); ++node) motifs[clusters[node]].push_back(node);
  std::erase(motifs, std::vector<int>());
  return motifs;
}

}  // namespace gda
