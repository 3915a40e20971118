// Trains with whole policies, any operation and setting included.
//
// Each policy gets a compact view of its own edges, so none pays for another's. Trainings that differ only in their
// seeds, rates and chances form one population, and on a CPU several populations train at once.
#pragma once

#include "augment/plan.hpp"
#include "augment/ranked_graph.hpp"

namespace gda {

struct Order {
  const Policy* policy = nullptr;
  std::uint64_t seed = 0;
  std::optional<double> hurdle;  // see Trial
};

class PolicyTrainer {
 public:
  // Called by one thread at a time. Orders for one policy arrive in their order.
  using Receive = std::function<void(int order, Outcome)>;

  // `features` are as the user gave them. All policies have the communities and the edge seed of `start`.
  PolicyTrainer(Device& device, const Graph& graph, const Features& features, const Task& task, Basis basis,
                const Policy& start);

  // Once `stop` is true it leaves out what it can, but for the first order.
  void train(std::span<const Order> orders, const Receive& receive, const std::function<bool()>& stop);

  // The epochs that the policy's teacher needs, if it has one that is not trained yet.
  int teaching_epochs(const Policy& policy) const;
  // All that counted so far, the teachers' too.
  std::int64_t epochs_run() const { return epochs_run_; }

  GraphView view_of(const Policy& policy);
  FeatureScaling scaling_of(const Policy& policy) const;
  const Basis& basis() const { return basis_; }

 private:
  // The magnitude at which an operation removes each edge, or the edges that it adds.
  struct Ranking {
    std::vector<int> removals;
    std::vector<Proposal> proposals;
  };
  using Rankings = std::map<std::string_view, std::shared_ptr<const Ranking>>;
  struct Teacher {
    Policy policy;
    Matrix beliefs;
    Rankings rankings;
  };
  struct Class;

  Teacher& teacher_of(const Policy& policy);
  Rankings rankings_for(const Policy& policy);
  GraphView edited_view(const Policy& policy, const Rankings& rankings) const;
  void train_class(const Class& members, const Receive& receive, const std::function<bool()>& stop) const;
  void train_classes(std::span<const Order> orders, const Receive& receive, const std::function<bool()>& stop);

  Evidence evidence_;
  const Task& task_;
  Basis basis_;
  Rankings rankings_;
  std::vector<Teacher> teachers_;  // the latest few
  std::int64_t epochs_run_ = 0;
};

}  // namespace gda
