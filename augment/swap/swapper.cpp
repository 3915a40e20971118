#include "augment/swap/swapper.hpp"

#include <fmt/core.h>

#include <map>
#include <numeric>
#include <unordered_set>

#include "augment/swap/graft.hpp"
#include "augment/swap/heat_signatures.hpp"
#include "augment/swap/motifs.hpp"
#include "augment/swap/spectrum.hpp"
#include "core/error.hpp"
#include "core/feature_scaling.hpp"
#include "core/hash.hpp"
#include "core/padding.hpp"

namespace gda {
namespace {

static_assert(kMostMotifs <= kMostEigenvectors);

Matrix with_unit_rows(Matrix matrix) { return std::get<Matrix>(with_row_length(std::move(matrix), 1)); }

// Adds the dot product of each of those rows of `left` with each of those of `right`.
void add_dots(const Matrix& left, std::span<const int> rows, const Matrix& right, std::span<const int> columns,
              Matrix& total) {
  std::vector<float> across(columns.size());
  for (int depth = 0; depth < left.columns; ++depth) {
    std::ranges::transform(columns, across.begin(), [&](int row) { return right.row(row)[depth]; });
    for (int row = 0; row < total.rows; ++row) {
      const float factor = left.row(rows[row])[depth];
      float* sums = total.row(row).data();
      for (int column = 0; column < total.columns; ++column) sums[column] += factor * across[column];
    }
  }
}

// Deals out every pair once, as a round-robin tournament does: in each round everyone has one partner.
class Pairings {
 public:
  explicit Pairings(std::vector<int> members)
      : members_(std::move(members)), seats_((std::ssize(members_) + 1) / 2 * 2) {}

  std::optional<Parents> next() {
    while (dealt_ < seats_ / 2 * (seats_ - 1)) {
      const auto [round, table] = std::div(dealt_++, seats_ / 2);
      const std::int64_t one = (round + table) % (seats_ - 1);
      const std::int64_t other = table == 0 ? seats_ - 1 : (round + seats_ - 1 - table) % (seats_ - 1);
      if (other < std::ssize(members_)) return Parents{members_[one], members_[other]};
    }
    return {};
  }

 private:
  std::vector<int> members_;
  std::int64_t seats_;
  std::int64_t dealt_ = 0;
};

struct Brood {
  int label;
  std::int64_t wanted;
  std::int64_t tries;  // the pairs that it may still try
  Pairings pairings;
  std::vector<Child> children;

  std::int64_t missing() const { return wanted - std::ssize(children); }
};

}  // namespace

double bytes_of(const SmallGraph& graph) {
  const Csr& adjacency = graph.graph.adjacency();
  const std::size_t numbers = adjacency.offsets.size() + adjacency.indices.size() + graph.node_values.values.size() +
                              graph.edge_values.values.size();
  return static_cast<double>(sizeof(SmallGraph) + sizeof(float) * numbers);
}

Swapper::Swapper(Device& device, const Collection& collection, int motifs, std::uint64_t seed, bool uses_attributes)
    : device_(device),
      collection_(collection),
      encoding_(fit_encoding(collection, uses_attributes)),
      anatomies_(collection.size()) {
  const std::uint64_t own_seed = Random(seed, Stream::kMotifs).bits();
  device.for_each_job(collection.size(), 1, [&](int graph) { anatomies_[graph] = dissect(graph, motifs, own_seed); });
}

std::uint64_t Swapper::print_of(const SmallGraph& graph) const {
  return fingerprint(graph, collection_.node_label_columns + static_cast<int>(encoding_.centres.size()));
}

void Swapper::check_fit(const LabelledNodes& graphs, int percent) const {
  constexpr double kGigabyte = 1e9;
  double gigabytes = 0;
  for (const int graph : graphs.nodes)
    gigabytes += bytes_of(collection_.graphs[graph]) / kGigabyte * (1 + percent / 100.0);
  const double room = static_cast<double>(device_.memory_bytes()) / kGigabyte;
  if (gigabytes > room) {
    throw InputError(fmt::format("{}: would take {:.0f} GB when grown by {}%, and there is {:.0f} GB; grow it less",
                                 collection_.name, gigabytes, percent, room));
  }
}

Swapper::Anatomy Swapper::dissect(int graph, int motifs, std::uint64_t seed) const {
  const SmallGraph& whole = collection_.graphs[graph];
  const int nodes = whole.graph.node_count();
  Anatomy anatomy{print_of(whole)};
  if (collection_.parents[graph] || nodes <= motifs || nodes > kMostSwappedNodes) return anatomy;
  Random random(seed + graph);
  anatomy.motifs = find_motifs(whole.graph, motifs, random);
  anatomy.signatures = with_unit_rows(heat_signatures(whole.graph));

  const auto columns = static_cast<int>(encoding_.centres.size());
  Matrix attributes = Matrix::zeros(nodes, columns);
  if (columns > 0) {
    EncodedNodes encoded;
    encoded.add(whole, encoding_);
    attributes = unpadded(encoded.attributes, nodes, columns);
  }
  const bool has_labels = encoding_.own_columns() > columns;
  Matrix sums = Matrix::zeros(static_cast<int>(anatomy.motifs.size()), columns);
  for (const std::vector<int>& motif : anatomy.motifs) {
    const Graph part = whole.graph.induced(motif);
    const auto sum = sums.row(static_cast<int>(anatomy.subtrees.size()));
    Colours colours;
    for (const int node : motif) {
      const auto degree = static_cast<float>(part.degree(static_cast<int>(colours.size())));
      colours.push_back(hash_of(has_labels ? whole.node_values.row(node).first(collection_.node_label_columns)
                                           : std::span(&degree, 1)));
      std::ranges::transform(sum, attributes.row(node), sum.begin(), std::plus());
    }
    anatomy.subtrees.emplace_back(part, std::move(colours));
  }
  anatomy.attributes = with_unit_rows(std::move(attributes));
  anatomy.motif_attributes = with_unit_rows(std::move(sums));
  return anatomy;
}

Matrix Swapper::likeness(Parents parents, std::span<const int> donors, std::span<const int> hosts,
                         bool by_attributes) const {
  const auto [host, donor] = parents;
  Matrix total = Matrix::zeros(static_cast<int>(donors.size()), static_cast<int>(hosts.size()));
  add_dots(anatomies_[donor].signatures, donors, anatomies_[host].signatures, hosts, total);
  if (!by_attributes) return total;
  add_dots(anatomies_[donor].attributes, donors, anatomies_[host].attributes, hosts, total);
  const int labels = collection_.node_label_columns;
  for (int label = 0; label < labels; ++label) {
    for (int row = 0; row < total.rows; ++row) {
      const float wanted = collection_.graphs[donor].node_values.row(donors[row])[label];
      for (int column = 0; column < total.columns; ++column) {
        if (collection_.graphs[host].node_values.row(hosts[column])[label] == wanted)
          total.row(row)[column] += 1 / static_cast<float>(labels);
      }
    }
  }
  return total;
}

// The most similar motifs are often equal, and swapping those may only copy the parents. Then the next pair is tried.
Swapper::Litter Swapper::swap(Parents parents, bool by_attributes) const {
  const std::array pair{&anatomies_[parents[0]], &anatomies_[parents[1]]};
  const std::vector<int> rows = all_below(pair[0]->motifs.size());
  const std::vector<int> columns = all_below(pair[1]->motifs.size());
  Matrix similarity{static_cast<int>(rows.size()), static_cast<int>(columns.size())};
  for (const SubtreeCounts& one : pair[0]->subtrees) {
    for (const SubtreeCounts& other : pair[1]->subtrees)
      similarity.values.push_back(static_cast<float>(one.similarity(other)));
  }
  if (by_attributes) add_dots(pair[0]->motif_attributes, rows, pair[1]->motif_attributes, columns, similarity);
  std::vector<int> order = all_below(similarity.values.size());
  std::ranges::stable_sort(order, std::greater(), [&](int at) { return similarity.values[at]; });

  Litter litter;
  for (auto at = order.begin(); at != order.end() && litter.empty(); ++at) {
    const std::array motifs{Motif{collection_.graphs[parents[0]], pair[0]->motifs[*at / similarity.columns]},
                            Motif{collection_.graphs[parents[1]], pair[1]->motifs[*at % similarity.columns]}};
    for (const int host : {0, 1}) {
      const Parents own{parents[host], parents[1 - host]};
      SmallGraph child =
          graft(motifs[host], motifs[1 - host], [&](std::span<const int> donors, std::span<const int> hosts) {
            return likeness(own, donors, hosts, by_attributes);
          });
      const std::uint64_t print = print_of(child);
      if (print != pair[0]->fingerprint && print != pair[1]->fingerprint)
        litter.emplace_back(print, Child{std::move(child), own});
    }
  }
  return litter;
}

Offspring Swapper::grow(const LabelledNodes& graphs, const Growth& growth) const {
  constexpr int kTriesPerChild = 10;
  constexpr int kLeastTries = 16;
  check_fit(graphs, growth.percent);
  std::unordered_set<std::uint64_t> known;
  std::map<int, std::vector<int>> originals;
  for (std::size_t index = 0; index < graphs.nodes.size(); ++index) {
    const int graph = graphs.nodes[index];
    known.insert(anatomies_[graph].fingerprint);
    if (!collection_.parents[graph]) originals[graphs.labels[index]].push_back(graph);
  }
  Offspring offspring;
  std::vector<Brood> broods;
  Random random(growth.seed, Stream::kSwaps);
  std::int64_t so_far = 0;
  for (auto& [label, members] : originals) {
    so_far += std::ssize(members);
    const std::int64_t wanted = (so_far * growth.percent + 50) / 100 - offspring.wanted;
    offspring.wanted += wanted;
    std::erase_if(members, [&](int graph) { return anatomies_[graph].motifs.size() < 2; });
    random.shuffle(members);
    broods.push_back({label, wanted, kTriesPerChild * wanted + kLeastTries, Pairings(members)});
  }

  while (true) {
    std::vector<std::pair<Brood*, Parents>> couples;
    for (Brood& brood : broods) {
      for (auto left = std::min((brood.missing() + 1) / 2, brood.tries); left > 0; --left, --brood.tries) {
        if (const auto parents = brood.pairings.next()) couples.emplace_back(&brood, *parents);
      }
    }
    if (couples.empty()) break;
    std::vector<Litter> litters(couples.size());
    device_.for_each_job(static_cast<int>(couples.size()), 1,
                         [&](int index) { litters[index] = swap(couples[index].second, growth.matches_attributes); });
    for (std::size_t index = 0; index < couples.size(); ++index) {
      Brood& brood = *couples[index].first;
      for (auto& [print, child] : litters[index]) {
        child.label = brood.label;
        if (brood.missing() > 0 && known.insert(print).second) brood.children.push_back(std::move(child));
      }
    }
  }
  for (Brood& brood : broods) std::ranges::move(brood.children, std::back_inserter(offspring.children));
  return offspring;
}

}  // namespace gda
