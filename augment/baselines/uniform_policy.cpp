// DropEdge (Rong et al., 2020), AttrMask (You et al., 2020) and GAugM (Zhao et al., 2021) are each a policy with one
// community.
#include <algorithm>
#include <cmath>

#include "augment/baselines/baseline.hpp"

namespace gda {
namespace {

class UniformPolicy final : public Baseline {
 public:
  UniformPolicy(const Problem& problem, std::vector<Operation> operations)
      : problem_(problem), operations_(std::move(operations)), none_(Policy::uniform(problem.graph.node_count())) {
    none_.edge_seed = problem.seed;
    view_ = ranked_view_for(operations_, problem.device, problem.graph, problem.task.features, none_);
  }

  std::optional<Policy> policy(const std::vector<double>& values) const override { return policy_of(values); }

  void train(std::span<const Candidate> candidates, const Receiver& receive) override {
    std::vector<Trial> trials;
    for (const Candidate& candidate : candidates)
      trials.push_back({candidate.seed, rules_for(policy_of(candidate.values))});
    const auto is_like_first = [&](const Candidate& other) { return other.values == candidates[0].values; };
    const bool alike = std::ranges::all_of(candidates, is_like_first);
    const GraphView own = alike ? specialised(view_, trials[0].rules) : GraphView{};
    auto trial = trials.begin();
    const auto pass_on = [&](Outcome outcome) {
      receive({std::move(outcome), [&] { return edits_between(problem_.graph, specialised(view_, trial->rules)); }});
      ++trial;
    };
    Trainer(problem_.device, problem_.task, alike ? own : view_, problem_.training, static_cast<int>(trials.size()))
        .train(trials, pass_on, problem_.progress.counter());
  }

 private:
  Policy policy_of(const std::vector<double>& values) const {
    Policy policy = none_;
    for (std::size_t dial = 0; dial < values.size(); ++dial)
      policy.magnitudes[0][operations_[dial].name] = static_cast<int>(std::lround(values[dial] * kMagnitudes));
    return policy;
  }

  Problem problem_;
  std::vector<Operation> operations_;
  Policy none_;
  GraphView view_;
};

template <auto... kOwn>
std::unique_ptr<Baseline> make(const Problem& problem) {
  return std::make_unique<UniformPolicy>(problem, std::vector{kOwn()...});
}

Dial share(std::string_view name) { return even_dial(name, 0, 0.99, 0.01, 0.01); }

}  // namespace

Method dropedge_method() { return {"dropedge", {share("rate")}, 16, 2, false, make<drop_edge_operation>}; }
Method attrmask_method() { return {"attrmask", {share("rate")}, 16, 2, true, make<attr_mask_operation>}; }
Method gaugm_method() {
  return {"gaugm", {share("add"), share("remove")}, 32, 2, true, make<add_operation, remove_operation>};
}

}  // namespace gda
