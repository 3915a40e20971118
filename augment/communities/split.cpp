// Splits groups into parts of similar size that cut few edges. Each extra part goes to the group whose parts are
// largest, and METIS (Karypis and Kumar, 1998) then bisects each group recursively. The recursion is ours because,
// asked for many parts of a small graph, METIS leaves some empty and complains on stdout. Asked for two it is silent,
// and we can see to it that each side has a node for each of its parts.
#include "augment/communities/split.hpp"

#include <metis.h>

#include <algorithm>
#include <array>
#include <limits>
#include <mutex>
#include <ranges>
#include <utility>

#include "core/error.hpp"

namespace gda {
namespace {

// How far a side may exceed its share, in thousandths. The slack lets a cut go round blocks of unequal size.
constexpr idx_t kImbalance = 100;

struct Cut {
  idx_t edges = 0;
  std::vector<idx_t> sides;  // per node, 0 or 1; either side may be empty
};

// Puts about `first_share` of the nodes on side 0.
Cut metis_cut(decltype(&METIS_PartGraphKway) routine, std::vector<idx_t>& offsets, std::vector<idx_t>& neighbours,
              real_t first_share, Random& random) {
  std::array<idx_t, METIS_NOPTIONS> options{};
  METIS_SetDefaultOptions(options.data());
  options[METIS_OPTION_SEED] = random.below(std::numeric_limits<int>::max());
  options[METIS_OPTION_UFACTOR] = kImbalance;
  std::array<real_t, 2> shares{first_share, 1 - first_share};
  idx_t nodes = static_cast<idx_t>(offsets.size()) - 1;
  idx_t constraints = 1;
  idx_t parts = 2;
  Cut cut{0, std::vector<idx_t>(nodes)};

  static std::mutex mutex;  // METIS keeps its random state in a global
  const std::scoped_lock lock(mutex);
  const int status = routine(&nodes, &constraints, offsets.data(), neighbours.data(), nullptr, nullptr, nullptr, &parts,
                             shares.data(), nullptr, options.data(), &cut.edges, cut.sides.data());
  ensure(status == METIS_OK, "METIS bisects a valid graph");
  return cut;
}

class Splitter {
 public:
  Splitter(const Graph& graph, Grouping& groups, Random& random)
      : graph_(graph), groups_(groups), random_(random), places_(graph.node_count()) {}

  // `nodes` are all of one group's. The first part keeps its number.
  void split(std::span<int> nodes, int parts) {
    if (parts == 1) return;
    const int first_parts = parts / 2;
    const int second_parts = parts - first_parts;
    const int first_size = std::clamp(bisect(nodes, static_cast<real_t>(first_parts) / parts), first_parts,
                                      static_cast<int>(nodes.size()) - second_parts);
    for (const int node : nodes.subspan(first_size)) groups_.of_node[node] = groups_.count;
    ++groups_.count;
    split(nodes.first(first_size), first_parts);
    split(nodes.subspan(first_size), second_parts);
  }

 private:
  // Moves one side of a cut to the front of `nodes` and returns its size.
  int bisect(std::span<int> nodes, real_t first_share) {
    for (int place = 0; place < nodes.size(); ++place) places_[nodes[place]] = place;
    std::vector<idx_t> offsets{0};
    std::vector<idx_t> neighbours;
    for (const int node : nodes) {
      for (const int neighbour : graph_.neighbours(node)) {
        if (groups_.of_node[neighbour] == groups_.of_node[node]) neighbours.push_back(places_[neighbour]);
      }
      offsets.push_back(static_cast<idx_t>(neighbours.size()));
    }
    if (neighbours.empty()) return static_cast<int>(first_share * nodes.size());

    // Each routine has graphs that it cuts badly: k-way CiteSeer, for its many components, and recursive Flickr.
    const std::array cuts{metis_cut(METIS_PartGraphKway, offsets, neighbours, first_share, random_),
                          metis_cut(METIS_PartGraphRecursive, offsets, neighbours, first_share, random_)};
    const Cut& best = *std::ranges::max_element(cuts, {}, [&](const Cut& cut) { return modularity_gain(nodes, cut); });
    std::ranges::sort(nodes, {}, [&](int node) { return std::pair(best.sides[places_[node]], node); });
    return static_cast<int>(std::ranges::count(best.sides, 0));
  }

  // Up to a fixed factor.
  std::int64_t modularity_gain(std::span<const int> nodes, const Cut& cut) const {
    std::array<std::int64_t, 2> volumes{};
    for (int place = 0; place < nodes.size(); ++place) volumes[cut.sides[place]] += graph_.degree(nodes[place]);
    return volumes[0] * volumes[1] - std::int64_t{cut.edges} * graph_.adjacency().entries();
  }

  const Graph& graph_;
  Grouping& groups_;
  Random& random_;
  std::vector<int> places_;  // of each node in the group being bisected
};

}  // namespace

Grouping split_up(const Graph& graph, Grouping groups, int count, Random& random) {
  auto members = groups.members();
  std::vector<int> parts(groups.count, 1);
  const auto part_size = [&](int group) { return static_cast<double>(members[group].size()) / parts[group]; };
  for (int total = groups.count; total < count; ++total) {
    ++parts[std::ranges::max(std::views::iota(0, groups.count), {}, part_size)];
  }

  Splitter splitter(graph, groups, random);
  for (int group = 0; group < members.size(); ++group) splitter.split(members[group], parts[group]);
  return groups;
}

}  // namespace gda
