#include "cli/tables.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/score_rows.hpp"
#include "datasets/input.hpp"

namespace gda::cli {
namespace {

// A row for each community, or one for all if they are alike.
std::string policy_table(const Policy& policy, const EdgeEdits& edits) {
  const std::vector<Operation> used = operations_of(policy);
  if (used.empty()) return {};
  const auto row = [&](const auto& name, const auto& nodes, const auto& cell_of) {
    std::string text = fmt::format("{:<11}{:>8}", name, nodes);
    for (const Operation& operation : used) text += fmt::format("  {:>{}}", cell_of(operation), operation.name.size());
    return text + "\n";
  };
  const auto cells_of = [](const Magnitudes& own) {
    return [&own](const Operation& operation) { return own[operation.name]; };
  };
  const std::vector<int>& of_node = policy.communities.of_node;
  std::string text = row("community", "nodes", [](const Operation& operation) { return operation.name; });
  if (policy.is_global()) {
    text += row("all", of_node.size(), cells_of(policy.magnitudes.front()));
  } else {
    for (int community = 0; community < policy.communities.count; ++community)
      text += row(community, std::ranges::count(of_node, community), cells_of(policy.magnitudes[community]));
  }
  if (policy.between != Magnitudes{}) text += row("between", "", cells_of(policy.between));
  return text + fmt::format("{} added, {} removed.\n", counted(std::ssize(edits.added), "edge"), edits.removed.size());
}

std::string settings_line(const Policy& policy) {
  std::string text;
  for (const auto& [name, value] : policy.settings) text += fmt::format(" {}={}", name, value);
  return text.empty() ? text : "Settings:" + text + "\n";
}

std::string method_line(const TrainReport& report) {
  const std::vector<double>& values = report.tuned.values;
  if (values.empty()) return {};
  std::string text = "Settings:";
  for (std::size_t dial = 0; dial < values.size(); ++dial)
    text += fmt::format(" {}={}", report.method->dials[dial].name, values[dial]);
  const auto trials = std::ssize(report.tuned.trials);
  return text + (trials == 0 ? "" : fmt::format(", the best on validation of {}", counted(trials, "trial"))) + "\n\n";
}

}  // namespace

std::string table(const Dataset& dataset) {
  const Split& split = dataset.split;
  std::string text =
      fmt::format("{}\nnodes     {}\nedges     {}\nfeatures  {}\nclasses   {}\nsplit     {} train, {} val, {} test\n",
                  dataset.name, dataset.graph.node_count(), dataset.graph.edge_count(), column_count(dataset.features),
                  dataset.class_names.size(), split.train.size(), split.val.size(), split.test.size());
  for (const std::string& note : dataset.notes) text += note + "\n";
  return text;
}

std::string table(const Dataset& dataset, const TrainReport& report) {
  const bool is_plain = report.tuned.values.empty() && changes_nothing(report.policy.value_or(Policy{}));
  return method_line(report) + score_header(dataset.name, report.run, report.run.seeds, "seed") +
         score_row(is_plain                   ? "plain"
                   : report.method != nullptr ? report.method->name
                                              : "augmented",
                   report.evaluation) +
         training_cost(report.evaluation, report.run);
}

std::string table(const Dataset& dataset, const SearchReport& report) {
  const SearchResult& search = report.search;
  const std::string policy = changes_nothing(report.policy)
                                 ? "No policy beat plain training on validation, so the model is the plain one.\n"
                                 : policy_table(report.policy, report.augmented.best.edits);
  return policy + "\n" + score_header(dataset.name, report.run, report.run.seeds, "seed") +
         score_row("plain", report.plain) + score_row("augmented", report.augmented) +
         fmt::format("\nThe search made {} and cost {:.1f} trainings. All took {:.1f} s on {}.\n",
                     counted(search.fine_tunes, "fine-tune"), search.trainings, report.run.seconds, report.run.device);
}

std::string table(const Dataset& dataset, const BestReport& report) {
  const Policy& policy = report.findings.chosen;
  return policy_table(policy, report.augmented.best.edits) + settings_line(policy) + "\n" +
         score_header(dataset.name, report.run, report.run.seeds, "seed") + score_row("majority", report.majority) +
         (report.edgeless ? score_row("no edges", *report.edgeless) : "") + score_row("plain", report.plain) +
         score_row("tuned", report.tuned) + score_row("augmented", report.augmented) + "\n" +
         verdict(augments(policy), report.gain, "nodes") +
         search_cost(report.interrupted, report.trainings, report.run);
}

std::string table(const Dataset& dataset, const AttackReport& report) {
  return fmt::format("{} on {}: {} added and {} removed, which leaves {}.\n{}All took {:.1f} s on {}.\n",
                     kAttackNames[static_cast<int>(report.options.method)], dataset.name,
                     counted(std::ranges::count(report.adds, true), "edge"), std::ranges::count(report.adds, false),
                     report.graph.edge_count(),
                     report.reused == 0 ? "" : fmt::format("It reused {}. ", counted(report.reused, "flip")),
                     report.seconds, report.device);
}

std::string table(const Diagnosis& diagnosis) {
  const std::string gpu =
      diagnosis.gpu.empty()
          ? "none: " + diagnosis.gpu_absent
          : fmt::format("{}, which {} the CPU on a small step (largest difference {:.1e})", diagnosis.gpu,
                        diagnosis.healthy ? "agrees with" : "DIFFERS from", diagnosis.gpu_difference);
  return fmt::format("CPU  {}\nGPU  {}\n", diagnosis.cpu, gpu);
}

}  // namespace gda::cli
