#include "augment/attacks/flip_scan.hpp"

#include <tuple>
#include <utility>

#include "core/graph_view.hpp"

namespace gda {
namespace {

constexpr int kTile = ScanOrder::kTile;
constexpr int kMostPanelTiles = 8;
static_assert(FactorRanges::kFanIn == SumRows::kFanIn);
int fewer(int rows) { return ceil_div(rows, SumRows::kFanIn); }

}  // namespace

FlipScan::FlipScan(Population& population, const Graph& original, int factor_width)
    : population_(population),
      original_(original),
      original_rows_(population.share_pattern(plain_view(original).matrix)),
      nodes_(original.node_count()),
      tiled_nodes_(ceil_div(nodes_, kTile) * kTile),
      width_(4 * factor_width),
      order_(population.reserve<std::uint32_t>(tiled_nodes_)),
      shifts_(population.reserve<float>(nodes_)),
      bounds_(population.reserve<float>(place(2, nodes_))),
      packed_(population.reserve<float>(place(tiled_nodes_, width_))),
      gains_(population.reserve<float>(nodes_)),
      partners_(population.reserve<int>(nodes_)) {
  ensure(place(nodes_, factor_width) < INT32_MAX / 2, "the entries of a have 32-bit places");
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
std::optional<Flip> FlipScan::best(const ScanInput& input) const {
  const Graph& graph = input.graph;
  const std::vector<float> bounds = bounds_of(input.factors);
  const std::vector<float> shifts = population_.download(shifts_, nodes_);
  std::optional<Flip> best = best_addition(input, order_of(input, bounds, shifts));
  std::vector<Edge> edges = graph.edges();
  std::erase_if(edges, [&](Edge edge) {
    const auto [lower, higher] = std::minmax({graph.degree(edge.source), graph.degree(edge.target)});
    return (best && bounds[nodes_ + edge.source] + bounds[nodes_ + edge.target] <= best->gain) || lower == 1 ||
           !original_.has(edge) || !input.test.allows(lower, higher, -1);
  });
  for (std::span<const Edge> rest = edges; !rest.empty();) {
    const auto count = std::min<std::size_t>(rest.size(), nodes_ / 2);
    try_removals(input.factors, shifts, rest.first(count), best);
    rest = rest.subspan(count);
  }
  return best;
}

// Of as many edges as there is room to pack both ends of.
void FlipScan::try_removals(const Factors& factors, std::span<const float> shifts, std::span<const Edge> edges,
                            std::optional<Flip>& best) const {
  const auto count = static_cast<int>(edges.size());
  std::vector<std::uint32_t> ends(2 * edges.size());
  std::ranges::transform(edges, std::ranges::transform(edges, ends.begin(), &Edge::source).out, &Edge::target);
  population_.upload(order_, ends);
  const Output targets = packed_ + place(count, width_);
  population_.run_once({PackFactors{{count, width_}, factors, order_, false, packed_},
                        PackFactors{{count, width_}, factors, order_ + count, true, targets},
                        RowDots{{count}, width_, packed_, targets, gains_}});
  const std::vector<float> products = population_.download(gains_, count);
  for (int index = 0; index < count; ++index) {
    const float gain = shifts[edges[index].source] + shifts[edges[index].target] - products[index];
    if (!best || gain > best->gain) best = {edges[index], gain};
  }
}

// A pair costs the columns of the later node and those of the earlier one's whole tile, so the fewest come first.
ScanOrder FlipScan::order_of(const ScanInput& input, std::span<const float> bounds,
                             std::span<const float> all_shifts) const {
  std::vector<std::tuple<std::size_t, int, int, float, int>> keys;
  for (int node = 0; node < nodes_; ++node) {
    const std::span<const int> columns = input.pattern.row(node);
    keys.emplace_back(columns.size(), columns[0], columns[1], -bounds[node], node);
  }
  std::ranges::sort(keys);
  keys.resize(tiled_nodes_, keys.back());  // whose pairs are merely seen again

  std::vector<int> nodes;
  std::vector<float> shifts;
  std::vector<float> node_bounds;
  std::vector<float> tile_bounds(tiled_nodes_ / kTile, -HUGE_VALF);
  Csr of_tiles;
  std::vector<int> last_tile_with(input.pattern.columns, -1);
  for (int tile = 0; tile < std::ssize(tile_bounds); ++tile) {
    for (const auto& key : std::span(keys).subspan(place(tile, kTile), kTile)) {
      const int node = nodes.emplace_back(std::get<4>(key));
      shifts.push_back(all_shifts[node]);
      tile_bounds[tile] = std::max(tile_bounds[tile], node_bounds.emplace_back(bounds[node]));
      for (const int column : input.pattern.row(node)) {
        if (std::exchange(last_tile_with[column], tile) != tile) of_tiles.indices.push_back(column);
      }
    }
    of_tiles.offsets.push_back(static_cast<int>(of_tiles.indices.size()));
  }

  const auto summaries = [&](const std::vector<float>& largest, const Csr& pattern) {
    return ScanOrder::Summaries{input.holder.share(largest), input.holder.share(pattern.offsets),
                                input.holder.share(pattern.indices)};
  };
  population_.upload(order_, std::vector<std::uint32_t>(nodes.begin(), nodes.end()));
  return {tiled_nodes_, order_, input.holder.share(shifts), summaries(node_bounds, select_rows(input.pattern, nodes)),
          summaries(tile_bounds, of_tiles)};
}

std::optional<Flip> FlipScan::best_addition(const ScanInput& input, const ScanOrder& order) const {
  population_.run_once({TransposeFactors{{tiled_nodes_ / kChunk, width_}, input.factors, order_, packed_}});
  std::optional<Flip> best;
  // The nodes from `first_row` on, against a panel.
  const auto scan = [&](int first_row, int first, int end) {
    const int rows = nodes_ - first_row;
    const float bar = best ? best->gain : -HUGE_VALF;
    population_.run_once({BestFlips{{rows},
                                    order,
                                    first_row,
                                    first,
                                    end,
                                    width_ / 2,
                                    packed_,
                                    input.rows,
                                    original_rows_,
                                    input.test,
                                    bar,
                                    gains_,
                                    partners_}});
    const std::vector<float> gains = population_.download(gains_, rows);
    const auto row = std::ranges::max_element(gains) - gains.begin();
    if (gains[row] <= bar) return;
    const int partner = population_.download(partners_ + row, 1).front();
    const auto node = static_cast<int>(population_.download(order_ + first_row + row, 1).front());
    best = {{std::min(node, partner), std::max(node, partner)}, gains[row]};
  };

  // Without a bar every row would test its constraints. The last nodes, which train or are near, set a high one.
  scan(std::max(0, nodes_ - kMostPanelTiles * kTile), 0, kTile);
  constexpr int kCachedColumns = 1024;  // of a tile each, in the second-level cache
  const int step = kTile * std::clamp(kCachedColumns / (input.pattern.entries() / nodes_), 1, kMostPanelTiles);
  for (int first = 0; first < nodes_; first += step) scan(first, first, std::min(first + step, tiled_nodes_));
  return best;
}

}  // namespace gda
