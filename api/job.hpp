// What all of a command's trainings share.
#pragma once

#include "api/commands.hpp"
#include "core/stopwatch.hpp"

namespace gda {

class Job {
 public:
  Job(Device& device, const Dataset& dataset, const EvaluationSettings& settings, Progress& progress);

  std::int64_t final_epochs() const { return place(settings_.seeds, setup.training.epochs); }
  bool reads_features() const { return setup.training.backbone != Backbone::kRgcn; }
  // Refuses those that the backbone cannot have.
  void check_operations(std::span<const Operation> operations) const;
  // Those that were asked for, or else the usual ones that are `offered` and that the backbone can have.
  std::vector<Operation> operations_from(const std::vector<Operation>& asked, std::vector<Operation> offered) const;
  // The policy that changes nothing, on the communities that the options ask for.
  Policy find_start(const SearchOptions& options) const;

  PolicyTrainer trainer_for(const Policy& start) const;
  // On the first `seeds` of the final seeds, or fewer if it is interrupted.
  Evaluation train_with(PolicyTrainer& trainer, const Policy& policy, int seeds) const;
  // On a view that has the policy's edges.
  Evaluation train_on(const GraphView& view, const Rules& rules) const;

  RunSummary summary() const;
  RunSummary summary(const PolicyTrainer& trainer, const Policy& policy) const;

  const Stopwatch watch;
  const Setup setup;

 private:
  Device& device_;
  const Dataset& dataset_;
  const EvaluationSettings& settings_;
  Progress& progress_;
};

}  // namespace gda
