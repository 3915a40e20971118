#pragma once

#include "augment/baselines/baseline.hpp"

namespace gda {

// A method that changes what an epoch does, on the original graph. `Own` is a Regime that is made from the graph and
// the task, and has a static function `knobs` of the dials' values.
template <class Own>
class RegimeBaseline final : public Baseline {
 public:
  explicit RegimeBaseline(const Problem& problem) : problem_(problem), view_(plain_view(problem.graph)) {}
  static std::unique_ptr<Baseline> make(const Problem& problem) { return std::make_unique<RegimeBaseline>(problem); }

  void train(std::span<const Candidate> candidates, const Receiver& receive) override {
    std::vector<Trial> trials;
    for (const Candidate& candidate : candidates)
      trials.push_back({.seed = candidate.seed, .knobs = Own::knobs(candidate.values)});
    Trainer(problem_.device, problem_.task, view_, problem_.training, static_cast<int>(trials.size()),
            Own(problem_.graph, problem_.task))
        .train(trials, [&](Outcome outcome) { receive({std::move(outcome)}); }, problem_.progress.counter());
  }

 private:
  Problem problem_;
  GraphView view_;
};

}  // namespace gda
