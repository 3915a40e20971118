#include "augment/attacks/flip_scan.hpp"

#include <numeric>

#include "core/graph_view.hpp"

namespace gda {
namespace {

constexpr int kWidestTile = 128;
constexpr int kFirstRows = 512;
static_assert(FactorRanges::kFanIn == SumRows::kFanIn);
int fewer(int rows) { return ceil_div(rows, SumRows::kFanIn); }

}  // namespace

FlipScan::FlipScan(Population& population, const Graph& original, int factor_width)
    : population_(population),
      original_(original),
      original_rows_(population.share_matrix(plain_view(original).matrix).matrix),
      nodes_(original.node_count()),
      width_(4 * factor_width),
      order_(population.reserve<std::uint32_t>(padded(nodes_))),
      shifts_(population.reserve<float>(nodes_)),
      bounds_(population.reserve<float>(place(2, nodes_))),
      packed_(population.reserve<float>(place(nodes_, width_))),
      tile_(population.reserve<float>(place(kWidestTile, width_))),
      products_(population.reserve<float>(place(nodes_, kWidestTile))),
      gains_(population.reserve<float>(nodes_)),
      partners_(population.reserve<int>(nodes_)) {
  for (int rows = nodes_; ranges_.empty() || rows > 1; rows = fewer(rows))
    ranges_.push_back(population.reserve<float>(place(fewer(rows), width_)));
}

std::vector<float> FlipScan::bounds_of(const Factors& factors) const {
  int rows = fewer(nodes_);
  Kernels kernels{FactorRanges{{rows, width_ / 2}, factors, nodes_, ranges_.front()}};
  for (std::size_t level = 1; level < ranges_.size(); ++level, rows = fewer(rows))
    kernels.emplace_back(SumRows{{fewer(rows), width_}, ranges_[level - 1], rows, ranges_[level], Reduction::kLargest});
  kernels.emplace_back(FlipBounds{{nodes_}, factors, ranges_.back(), shifts_, bounds_});
  population_.run_once(std::move(kernels));
  std::vector<float> bounds = population_.download(bounds_, place(2, nodes_));
  ensure(std::ranges::all_of(bounds, [](float bound) { return std::isfinite(bound); }), "the surrogate converged");
  return bounds;
}

// Late in an attack most steep gradients are negative, so one bound for both kinds of flip would spare few pairs.
std::optional<Flip> FlipScan::best(const Factors& factors, const Graph& graph, const SparseRows& rows,
                                   const DegreeTest& test) const {
  const std::vector<float> bounds = bounds_of(factors);
  std::optional<Flip> best = best_addition(factors, bounds, rows, test);
  std::vector<Edge> edges = graph.edges();
  std::erase_if(edges, [&](Edge edge) {
    const auto [lower, higher] = std::minmax({graph.degree(edge.source), graph.degree(edge.target)});
    return (best && bounds[nodes_ + edge.source] + bounds[nodes_ + edge.target] <= best->gain) || lower == 1 ||
           !original_.has(edge) || !test.allows(lower, higher, -1);
  });
  for (std::span<const Edge> rest = edges; !rest.empty();) {
    const auto count = std::min<std::size_t>(rest.size(), nodes_ / 2);
    try_removals(factors, rest.first(count), best);
    rest = rest.subspan(count);
  }
  return best;
}

// Of as many edges as there is room to pack both ends of.
void FlipScan::try_removals(const Factors& factors, std::span<const Edge> edges, std::optional<Flip>& best) const {
  const auto count = static_cast<int>(edges.size());
  std::vector<std::uint32_t> ends(2 * edges.size());
  std::ranges::transform(edges, std::ranges::transform(edges, ends.begin(), &Edge::source).out, &Edge::target);
  population_.upload(order_, ends);
  const Output targets = packed_ + place(count, width_);
  population_.run_once({PackFactors{{count, width_}, factors, order_, false, packed_},
                        PackFactors{{count, width_}, factors, order_ + count, true, targets},
                        RowDots{{count}, width_, packed_, targets, gains_}});
  const std::vector<float> products = population_.download(gains_, count);
  const std::vector<float> shifts = population_.download(shifts_, nodes_);
  for (int index = 0; index < count; ++index) {
    const float gain = shifts[edges[index].source] + shifts[edges[index].target] - products[index];
    if (!best || gain > best->gain) best = {edges[index], gain};
  }
}

std::optional<Flip> FlipScan::best_addition(const Factors& factors, std::span<const float> bounds,
                                            const SparseRows& graph, const DegreeTest& test) const {
  std::vector<std::uint32_t> order(nodes_);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::uint32_t node) { return std::pair(-bounds[node], node); });
  population_.upload(order_, order);  // its padding is node 0, whose pairs are merely seen twice
  population_.run_once({PackFactors{{nodes_, width_}, factors, order_, false, packed_}});

  std::optional<Flip> best;
  const auto bar = [&] { return best ? best->gain : -HUGE_VALF; };
  // From that place in the order, the first `tile` nodes against the first `rows`.
  const auto scan = [&](int first, int tile, int rows) {
    population_.run_once(
        {PackFactors{{tile, width_}, factors, order_ + first, true, tile_},
         Gemm{rows, tile, width_, packed_ + place(first, width_), tile_, products_, Transpose::kRight},
         BestFlips{
             {rows}, tile, products_, order_ + first, shifts_, graph, original_rows_, test, bar(), gains_, partners_}});
    const std::vector<float> gains = population_.download(gains_, rows);
    const auto row = std::ranges::max_element(gains) - gains.begin();
    if (gains[row] <= bar()) return;
    const int partner = population_.download(partners_ + row, 1).front();
    const auto node = static_cast<int>(order[first + row]);
    best = {{std::min(node, partner), std::max(node, partner)}, gains[row]};
  };

  // Without a bar every row would test its constraints. And the first tiles are narrow, as they raise it most.
  scan(0, kChunk, std::min(nodes_, kFirstRows));
  for (int first = 0, tile = 0; first < nodes_; first += tile) {
    const auto rest = std::span(order).subspan(first);
    const auto could_win = [&](std::uint32_t node) { return bounds[rest.front()] + bounds[node] > bar(); };
    const auto rows = static_cast<int>(std::ranges::partition_point(rest, could_win) - rest.begin());
    if (rows < 2) break;
    tile = std::min(std::clamp(first / 2 / kChunk * kChunk, kChunk, kWidestTile), padded(rows));
    scan(first, tile, rows);
  }
  return best;
}

}  // namespace gda
