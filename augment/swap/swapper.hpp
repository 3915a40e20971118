// GAMS (Bicciato and Torsello, 2022): new graphs from two of one class, which swap their most similar motifs.
#pragma once

#include "augment/swap/weisfeiler_lehman.hpp"
#include "core/batches/node_encoding.hpp"
#include "core/device.hpp"
#include "core/metrics.hpp"

namespace gda {

inline constexpr int kUsualMotifs = 5;
inline constexpr int kMostMotifs = 12;
inline constexpr int kMostGrowth = 10'000;        // percent
inline constexpr int kMostSwappedNodes = 50'000;  // a larger graph is no parent, as signatures take quadratic time

// In memory, roughly.
double bytes_of(const SmallGraph& graph);

struct Growth {
  int percent = 0;
  bool matches_attributes = false;
  std::uint64_t seed = 0;
};

struct Child {
  SmallGraph graph;
  Parents parents;
  int label = 0;
};

struct Offspring {
  std::vector<Child> children;  // by class
  std::int64_t wanted = 0;
};

class Swapper {
 public:
  // Works out each original's motifs and signatures. It never reads the collection's labels.
  Swapper(Device& device, const Collection& collection, int motifs, std::uint64_t seed, bool uses_attributes = true);

  // Each class grows by that share of its originals among `graphs`. No child repeats one of `graphs` or another child.
  // No two graphs are parents twice, and all take turns evenly.
  Offspring grow(const LabelledNodes& graphs, const Growth& growth) const;

 private:
  struct Anatomy {
    std::uint64_t fingerprint = 0;
    std::vector<std::vector<int>> motifs;  // none if it is never swapped
    std::vector<SubtreeCounts> subtrees;
    Matrix signatures;  // these three have rows of unit length
    Matrix attributes;
    Matrix motif_attributes;
  };
  using Litter = std::vector<std::pair<std::uint64_t, Child>>;  // with their fingerprints

  std::uint64_t print_of(const SmallGraph& graph) const;
  void check_fit(const LabelledNodes& graphs, int percent) const;
  Anatomy dissect(int graph, int motifs, std::uint64_t seed) const;
  Matrix likeness(Parents parents, std::span<const int> donors, std::span<const int> hosts, bool by_attributes) const;
  Litter swap(Parents parents, bool by_attributes) const;

  Device& device_;
  const Collection& collection_;
  NodeEncoding encoding_;
  std::vector<Anatomy> anatomies_;
};

}  // namespace gda
