#include "augment/baselines/adaedge.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <numeric>

namespace gda {
namespace {

constexpr int kMostTrainings = 5;
// Members that train side by side share one view of all their edges, and each pays for the others'. That is worth it
// only on a device that needs whole groups to be busy. The number does not depend on the threads, so results do not.
constexpr int kMostSideBySide = 4;

// An edge's group has a bit for each graph that has it.
GraphView union_view(const std::vector<Graph>& graphs) {
  std::vector<TaggedEdge> edges;
  for (std::size_t index = 0; index < graphs.size(); ++index) {
    const auto known = std::ssize(edges);
    for (const Edge edge : graphs[index].edges())
      edges.push_back({edge, {.group = static_cast<std::uint16_t>(1 << index)}});
    std::ranges::inplace_merge(edges, edges.begin() + known, {}, &TaggedEdge::ends);
  }
  std::vector<TaggedEdge> distinct;
  for (const TaggedEdge& edge : edges) {
    if (distinct.empty() || distinct.back().ends != edge.ends) distinct.push_back(edge);
    distinct.back().tag.group |= edge.tag.group;
  }
  GraphView view = tagged_view(distinct, std::vector<std::uint16_t>(graphs[0].node_count()), 1 << graphs.size());
  view.random = view.masks = false;
  view.ranked =
      std::ranges::any_of(distinct, [&](const TaggedEdge& edge) { return edge.tag.group != view.groups - 1; });
  return view;
}

Rules rules_of_graph(int index, int groups) {
  Rules rules(groups);
  for (int group = 1; group < groups; ++group) rules[group].min_rank = (group >> index & 1) == 0 ? 1 : 0;
  return rules;
}

class AdaEdge final : public Baseline {
 public:
  explicit AdaEdge(const Problem& problem) : problem_(problem) {}

  void train(std::span<const Candidate> candidates, const Receiver& receive) override {
    const std::size_t side_by_side = std::min(kMostSideBySide, problem_.device.capacity(kMostSideBySide, 1).group);
    for (std::size_t first = 0; first < candidates.size(); first += side_by_side) {
      const auto batch = candidates.subspan(first, std::min(side_by_side, candidates.size() - first));
      std::vector<Round> best = first_rounds(batch);
      std::vector<int> improving(batch.size());
      std::iota(improving.begin(), improving.end(), 0);
      for (int training = 1; training < kMostTrainings && !improving.empty(); ++training)
        improving = train_again(batch, improving, best);
      problem_.progress.advance(static_cast<int>(batch.size()) * problem_.training.epochs);
      for (Round& round : best)
        receive({std::move(round.outcome), [&] { return edits_between(problem_.graph, plain_view(round.graph)); }});
    }
  }

 private:
  struct Round {
    Graph graph;
    Outcome outcome;
  };

  std::vector<Round> train_on(std::vector<Graph> graphs, std::span<const std::uint64_t> seeds) const {
    const GraphView view = union_view(graphs);
    std::vector<Trial> trials;
    for (int index = 0; index < std::ssize(graphs); ++index)
      trials.push_back({seeds[index], rules_of_graph(index, view.groups)});
    std::vector<Round> rounds;
    Trainer(problem_.device, problem_.task, view, problem_.training, static_cast<int>(trials.size()))
        .train(trials, [&](Outcome outcome) {
          outcome.weights = [kept = outcome.weights()] { return kept; };
          rounds.push_back({std::move(graphs[rounds.size()]), std::move(outcome)});
        });
    return rounds;
  }

  // The first round depends on the seed alone, and tuning brings the same seeds again and again.
  std::vector<Round> first_rounds(std::span<const Candidate> batch) {
    std::erase_if(plain_,
                  [&](const auto& known) { return std::ranges::count(batch, known.first, &Candidate::seed) == 0; });
    std::vector<std::uint64_t> missing;
    for (const Candidate& candidate : batch) {
      if (plain_.try_emplace(candidate.seed).second) missing.push_back(candidate.seed);
    }
    if (!missing.empty()) {
      std::vector<Round> rounds = train_on(std::vector(missing.size(), problem_.graph), missing);
      for (std::size_t index = 0; index < missing.size(); ++index) plain_[missing[index]] = std::move(rounds[index]);
    }
    std::vector<Round> rounds;
    for (const Candidate& candidate : batch) rounds.push_back(plain_[candidate.seed]);
    return rounds;
  }

  // Returns the members that improved.
  std::vector<int> train_again(std::span<const Candidate> batch, const std::vector<int>& members,
                               std::vector<Round>& best) const {
    std::vector<int> changed;
    std::vector<Graph> graphs;
    std::vector<std::uint64_t> seeds;
    for (const int member : members) {
      const std::vector<double>& values = batch[member].values;
      const auto count = [&](double share) { return static_cast<int>(share * problem_.graph.edge_count()); };
      const auto& [graph, outcome] = best[member];
      Graph next =
          adapted(graph, outcome.classes, outcome.confidences, {count(values[0]), count(values[1]), values[2]});
      if (next == graph) continue;
      changed.push_back(member);
      graphs.push_back(std::move(next));
      seeds.push_back(batch[member].seed);
    }
    if (changed.empty()) return {};
    std::vector<int> improved;
    std::vector<Round> rounds = train_on(std::move(graphs), seeds);
    for (std::size_t index = 0; index < changed.size(); ++index) {
      if (rounds[index].outcome.val <= best[changed[index]].outcome.val) continue;
      best[changed[index]] = std::move(rounds[index]);
      improved.push_back(changed[index]);
    }
    return improved;
  }

  Problem problem_;
  std::map<std::uint64_t, Round> plain_;
};

std::unique_ptr<Baseline> make(const Problem& problem) {
  // Each member may double its edges in each round.
  constexpr int kMostEdges = std::numeric_limits<int>::max() / (4 * kMostSideBySide * kMostTrainings);
  if (problem.graph.edge_count() > kMostEdges)
    throw InputError("adaedge takes at most " + std::to_string(kMostEdges) + " edges");
  return std::make_unique<AdaEdge>(problem);
}

}  // namespace

Graph adapted(const Graph& graph, std::span<const int> classes, std::span<const float> confidences,
              const Adaptation& adaptation) {
  const auto is_confident = [&](int node) { return confidences[node] >= adaptation.least_confidence; };
  std::vector<Edge> edges;
  int removed = 0;
  for (const Edge edge : graph.edges()) {
    const bool parts =
        classes[edge.source] != classes[edge.target] && is_confident(edge.source) && is_confident(edge.target);
    if (parts && removed < adaptation.most_removed)
      ++removed;
    else
      edges.push_back(edge);
  }

  std::map<int, std::vector<int>> confident;
  for (int node = 0; node < graph.node_count(); ++node) {
    if (is_confident(node)) confident[classes[node]].push_back(node);
  }
  const std::size_t full = edges.size() + adaptation.most_added;
  for (int node = 0; node < graph.node_count(); ++node) {
    if (!is_confident(node)) continue;
    const std::vector<int>& alike = confident[classes[node]];
    for (auto other = std::ranges::upper_bound(alike, node); other != alike.end() && edges.size() < full; ++other) {
      if (!std::ranges::binary_search(graph.neighbours(node), *other)) edges.push_back({node, *other});
    }
  }
  return {graph.node_count(), edges};
}

Method adaedge_method() {
  Dial confidence = even_dial("confidence", 0.5, 0.99, 0.01);
  confidence.least = 0;
  confidence.most = 1;
  return {"adaedge", {even_dial("add", 0, 1, 0.01), even_dial("remove", 0, 1, 0.01), confidence}, 24, 1, false, make};
}

}  // namespace gda
