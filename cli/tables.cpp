#include "cli/tables.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "datasets/input.hpp"

namespace gda::cli {
namespace {

std::string percent(const Score& score) {
  if (score.runs.empty()) return "-";
  if (score.runs.size() == 1) return fmt::format("{:.1f}", 100 * score.mean());
  return fmt::format("{:.1f} ± {:.1f}", 100 * score.mean(), 100 * score.deviation());
}

std::string score_row(std::string_view name, std::string_view val, std::string_view test) {
  return fmt::format("{:<11}{:>14}{:>14}\n", name, val, test);
}

std::string score_row(std::string_view name, const Evaluation& evaluation) {
  return score_row(name, percent(evaluation.val), percent(evaluation.test));
}

std::string score_header(const Dataset& dataset, const RunSummary& run) {
  return fmt::format("{} on {}: {} in %, {}\n", kBackboneNames[static_cast<int>(run.training.backbone)], dataset.name,
                     kMetricNames[static_cast<int>(run.metric)],
                     run.seeds == 1 ? "one seed" : fmt::format("mean ± standard deviation of {} seeds", run.seeds)) +
         score_row("", "validation", "test");
}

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

std::string verdict(const BestReport& report) {
  if (!augments(report.findings.chosen))
    return "No augmentation clearly beat the tuned model on validation, so the model has none.\n";
  if (!report.gain)
    return "Too few test nodes to measure what augmentation gives. Validation chose it, so that column flatters it.\n";
  const auto [mean, low, high] = *report.gain;
  return fmt::format("On the test nodes augmentation gives {:+.1f} points over tuning (95%: {:+.1f} to {:+.1f}){}.\n",
                     100 * mean, 100 * low, 100 * high,
                     low > 0    ? ""
                     : high < 0 ? ": it does harm there, though validation chose it"
                                : ", which may be chance");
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
  return method_line(report) + score_header(dataset, report.run) +
         score_row(is_plain                   ? "plain"
                   : report.method != nullptr ? report.method->name
                                              : "augmented",
                   report.evaluation) +
         fmt::format("\n{:.2f} s, {:.3f} ms per epoch, on {}.\n", report.run.seconds, report.evaluation.ms_per_epoch,
                     report.run.device);
}

std::string table(const Dataset& dataset, const SearchReport& report) {
  const SearchResult& search = report.search;
  const std::string policy = changes_nothing(report.policy)
                                 ? "No policy beat plain training on validation, so the model is the plain one.\n"
                                 : policy_table(report.policy, report.augmented.best.edits);
  return policy + "\n" + score_header(dataset, report.run) + score_row("plain", report.plain) +
         score_row("augmented", report.augmented) +
         fmt::format("\nThe search made {} and cost {:.1f} trainings. All took {:.1f} s on {}.\n",
                     counted(search.fine_tunes, "fine-tune"), search.trainings, report.run.seconds, report.run.device);
}

std::string table(const Dataset& dataset, const BestReport& report) {
  const Policy& policy = report.findings.chosen;
  return policy_table(policy, report.augmented.best.edits) + settings_line(policy) + "\n" +
         score_header(dataset, report.run) + score_row("majority", report.majority) +
         (report.edgeless ? score_row("no edges", *report.edgeless) : "") + score_row("plain", report.plain) +
         score_row("tuned", report.tuned) + score_row("augmented", report.augmented) + "\n" + verdict(report) +
         fmt::format("The search {} {:.1f} trainings. All took {:.1f} s on {}.\n",
                     report.interrupted ? "was interrupted after" : "cost", report.trainings, report.run.seconds,
                     report.run.device);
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
