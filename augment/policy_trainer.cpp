#include "augment/policy_trainer.hpp"

#include <mutex>
#include <unordered_set>

#include "augment/operations/consistency.hpp"

namespace gda {
namespace {

Policy without(Policy policy, const std::function<bool(const Operation&)>& is_left_out) {
  for (const Operation& operation : operations()) {
    if (is_left_out(operation)) policy.set_everywhere(operation.name, 0, true);
  }
  return policy;
}

Policy teaching_policy(const Policy& policy) { return without(policy, &Operation::needs_teacher); }

// All that decides its edges.
Policy editing_policy(const Policy& policy) {
  if (teaching_policy(policy) != policy) return policy;
  Policy editing = without(policy, std::not_fn(&Operation::edits_edges));
  editing.settings.clear();
  return editing;
}

// A teacher that diverged believes nothing.
Matrix softmax_rows(Matrix logits) {
  for (int row = 0; row < logits.rows; ++row) {
    const float largest = std::ranges::max(logits.row(row));
    float total = 0;
    for (float& value : logits.row(row)) total += value = std::exp(value - largest);
    for (float& value : logits.row(row)) value = std::isfinite(total) ? value / total : 0;
  }
  return logits;
}

std::vector<bool> parts_used(const Rules& rules) {
  std::vector<bool> used;
  for (const auto part :
       {&GroupRule::edge_drop, &GroupRule::node_mask, &GroupRule::feature_mask, &GroupRule::consistency})
    used.push_back(std::ranges::any_of(rules, part));
  return used;
}

// What trainings must share to run the same programs on the same data.
struct Shape {
  Shape(const Policy& policy, const Plan& plan)
      : editing(editing_policy(policy)),
        training(shape_of(plan.training)),
        scaling(plan.scaling),
        used(parts_used(plan.rules)) {}
  bool operator==(const Shape&) const = default;

  Policy editing;
  TrainingSettings training;
  ScalingChoices scaling;
  std::vector<bool> used;
};

}  // namespace

struct PolicyTrainer::Class {
  Shape shape;
  const Policy* first;
  Rankings rankings;
  std::vector<int> orders;
  std::vector<Trial> trials;
};

PolicyTrainer::PolicyTrainer(Device& device, const Graph& graph, const Features& features, const Task& task,
                             Basis basis, const Policy& start)
    : evidence_{device, graph, features, task.train.nodes, start.communities, start.edge_seed},
      task_(task),
      basis_(std::move(basis)) {}

int PolicyTrainer::teaching_epochs(const Policy& policy) const {
  const Policy teaching = teaching_policy(policy);
  const bool is_ready = teaching == policy || std::ranges::count(teachers_, teaching, &Teacher::policy) > 0;
  return is_ready ? 0 : plan_of(teaching, basis_).training.epochs;
}

PolicyTrainer::Teacher& PolicyTrainer::teacher_of(const Policy& policy) {
  const Policy teaching = teaching_policy(policy);
  if (const auto known = std::ranges::find(teachers_, teaching, &Teacher::policy); known != teachers_.end())
    return *known;
  Matrix beliefs;
  train_classes(
      std::array{Order{&teaching, teaching.edge_seed}},
      [&](int, const Outcome& outcome) { beliefs = softmax_rows(outcome.logits()); }, [] { return false; });
  // Rankings are as large as the graph, and quick to make again.
  for (Teacher& earlier : teachers_) earlier.rankings.clear();
  return teachers_.emplace_back(Teacher{teaching, std::move(beliefs)});
}

PolicyTrainer::Rankings PolicyTrainer::rankings_for(const Policy& policy) {
  Rankings needed;
  for (const Operation& operation : operations_of(policy)) {
    if (!operation.edits_edges()) continue;
    Teacher* teacher = operation.needs_teacher ? &teacher_of(policy) : nullptr;
    auto& known = (teacher != nullptr ? teacher->rankings : rankings_)[operation.name];
    if (!known) {
      evidence_.beliefs = teacher != nullptr ? teacher->beliefs : Matrix{};
      known = std::make_shared<Ranking>(
          operation.score_edges != nullptr
              ? Ranking{removal_magnitudes(evidence_.graph, policy.communities, operation.score_edges(evidence_))}
              : Ranking{{}, operation.propose_edges(evidence_)});
    }
    needed[operation.name] = known;
  }
  return needed;
}

GraphView PolicyTrainer::edited_view(const Policy& policy, const Rankings& rankings) const {
  const Communities& communities = policy.communities;
  std::vector<TaggedEdge> edges = tagged_edges(evidence_.graph, communities);
  auto first_id = static_cast<std::uint32_t>(edges.size());
  std::vector<TaggedEdge> added;
  for (const auto& [name, shared] : rankings) {
    const Ranking& ranking = *shared;
    std::vector<int> magnitudes;
    for (int community = 0; community <= communities.count; ++community)
      magnitudes.push_back(policy.of(community)[name]);
    std::erase_if(edges, [&](const TaggedEdge& edge) {
      return !ranking.removals.empty() &&
             ranking.removals[edge.tag.edge] <= magnitudes[community_of(edge.ends, communities)];
    });
    for (const auto& [ends, magnitude] : ranking.proposals) {
      const EdgeTag tag{first_id++, original_group(community_of(ends, communities))};
      if (magnitude <= magnitudes[communities.of_node[ends.source]]) added.push_back({ends, tag});
    }
  }
  if (!added.empty()) {
    std::unordered_set<std::int64_t> present(edges.size() + added.size());
    edges.insert(edges.end(), added.begin(), added.end());
    std::erase_if(edges, [&](const TaggedEdge& edge) {
      const auto [low, high] = std::minmax(edge.ends.source, edge.ends.target);
      return !present.insert(place(low, evidence_.graph.node_count(), high)).second;
    });
  }
  return specialised(community_view(edges, communities), chances_for(policy));
}

GraphView PolicyTrainer::view_of(const Policy& policy) { return edited_view(policy, rankings_for(policy)); }

FeatureScaling PolicyTrainer::scaling_of(const Policy& policy) const {
  return fit_scaling(evidence_.features, evidence_.graph, plan_of(policy, basis_).scaling);
}

void PolicyTrainer::train_class(const Class& members, const Receive& receive, const std::function<bool()>& stop) const {
  const GraphView view = edited_view(*members.first, members.rankings);
  std::optional<Task> rescaled;
  if (members.shape.scaling != ScalingChoices{}) {
    rescaled = task_;
    rescaled->features = scaled(evidence_.features, scaling_of(*members.first));
  }
  const auto train_in = [&](Regime&& regime) {
    auto order = members.orders.begin();
    Trainer(evidence_.device, rescaled ? *rescaled : task_, view, members.shape.training,
            static_cast<int>(members.trials.size()), std::move(regime))
        .train(members.trials, [&](Outcome outcome) { receive(*order++, std::move(outcome)); }, {}, stop);
  };
  if (std::ranges::any_of(members.trials.front().rules, &GroupRule::consistency))
    train_in(ConsistencyTraining(view, members.shape.training.epochs));
  else
    train_in(Regime());
}

void PolicyTrainer::train(std::span<const Order> orders, const Receive& receive, const std::function<bool()>& stop) {
  constexpr int kMostTeachers = 16;
  train_classes(orders, receive, stop);
  if (teachers_.size() > kMostTeachers) teachers_.erase(teachers_.begin(), teachers_.end() - kMostTeachers);
}

void PolicyTrainer::train_classes(std::span<const Order> orders, const Receive& receive,
                                  const std::function<bool()>& stop) {
  std::vector<Class> classes;
  for (int index = 0; index < std::ssize(orders) && (index == 0 || !stop()); ++index) {
    const auto& [policy, seed, hurdle] = orders[index];
    const Plan plan = plan_of(*policy, basis_);
    const Shape shape(*policy, plan);
    auto own = std::ranges::find(classes, shape, &Class::shape);
    if (own == classes.end()) own = classes.insert(own, {shape, policy, rankings_for(*policy)});
    own->orders.push_back(index);
    own->trials.push_back({seed, plan.rules, plan.knobs, plan.training, hurdle});
  }

  // A few layers' values, and a few copies of the edges and the features.
  const TrainingSettings& training = basis_.training;
  const std::size_t bytes = 32 * (place(evidence_.graph.node_count(), training.layers * padded(training.hidden)) +
                                  value_count(task_.features)) +
                            256 * static_cast<std::size_t>(evidence_.graph.edge_count());
  std::mutex receiving;
  const auto receive_in_turn = [&](int order, Outcome outcome) {
    const std::scoped_lock lock(receiving);
    epochs_run_ += outcome.epochs;
    receive(order, std::move(outcome));
  };
  evidence_.device.for_each_job(static_cast<int>(classes.size()), bytes, [&](int index) {
    if (index == 0 || !stop()) train_class(classes[index], receive_in_turn, stop);
  });
}

}  // namespace gda
