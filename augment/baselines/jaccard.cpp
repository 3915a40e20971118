// GNN-Jaccard (Wu et al., 2019): trains without the edges whose ends have few features in common.
#include "augment/baselines/baseline.hpp"
#include "core/feature_scaling.hpp"

namespace gda {
namespace {

// Zero where neither end has a feature.
std::vector<float> edge_jaccards(const Graph& graph, const Features& features) {
  Csr present = sparse_copy(features);
  for (float& value : present.values) value = value == 0 ? 0 : 1;
  const auto count = [&](int node) {
    return static_cast<float>(std::count(present.values.begin() + present.offsets[node],
                                         present.values.begin() + present.offsets[node + 1], 1.0F));
  };
  std::vector<float> counts;
  for (int node = 0; node < present.rows; ++node) counts.push_back(count(node));
  std::vector<float> scores = edge_dots(graph, present);
  auto score = scores.begin();
  for (const auto [source, target] : graph.edges()) {
    *score /= std::max(counts[source] + counts[target] - *score, 1.0F);
    ++score;
  }
  return scores;
}

class Jaccard final : public Baseline {
 public:
  explicit Jaccard(const Problem& problem)
      : problem_(problem),
        jaccards_(edge_jaccards(problem.graph, problem.task.features)),
        cosines_(edge_dots(problem.graph, sparse_copy(with_row_length(problem.task.features, 1)))) {}
  static std::unique_ptr<Baseline> make(const Problem& problem) { return std::make_unique<Jaccard>(problem); }

  void train(std::span<const Candidate> candidates, const Receiver& receive) override {
    for (auto next = candidates.begin(); next != candidates.end();) {
      const std::vector<double>& values = next->values;
      std::vector<Trial> trials;
      for (; next != candidates.end() && next->values == values; ++next) trials.push_back({next->seed});
      const GraphView view = plain_view(cleaned(static_cast<float>(values[0]), values[1] == 0 ? jaccards_ : cosines_));
      const auto pass_on = [&](Outcome outcome) {
        receive({std::move(outcome), [&] { return edits_between(problem_.graph, view); }});
      };
      Trainer(problem_.device, problem_.task, view, problem_.training, static_cast<int>(trials.size()))
          .train(trials, pass_on, problem_.progress.counter());
    }
  }

 private:
  Graph cleaned(float threshold, const std::vector<float>& scores) const {
    std::vector<Edge> kept;
    auto score = scores.begin();
    for (const Edge edge : problem_.graph.edges()) {
      if (*score++ >= threshold) kept.push_back(edge);
    }
    return {problem_.graph.node_count(), kept};
  }

  Problem problem_;
  std::vector<float> jaccards_;
  std::vector<float> cosines_;
};

}  // namespace

Method jaccard_method() {
  return {"jaccard",    {{"threshold", 0, 1, 0, {0.01, 0.03, 0.1}}, {"cosine", 0, 1, 1, {0, 1}}}, 6, 2, true,
          Jaccard::make};
}

}  // namespace gda
