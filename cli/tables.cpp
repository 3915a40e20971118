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

std::string score_header(const Dataset& dataset, int seeds) {
  return fmt::format("GCN on {}: accuracy in %, {}\n", dataset.name,
                     seeds == 1 ? "one seed" : fmt::format("mean ± standard deviation of {} seeds", seeds)) +
         score_row("", "validation", "test");
}

std::string policy_table(const SearchReport& report) {
  const Policy& policy = report.augmented.policy;
  const auto row = [](const auto&... cells) { return fmt::format("{:<11}{:>8}{:>12}{:>12}{:>8}{:>10}\n", cells...); };
  std::string text = row("community", "nodes", "drop edge %", "attr mask %", "add %", "remove %");
  for (int community = 0; community < policy.communities.count; ++community) {
    const Magnitudes& own = policy.magnitudes[community];
    text += row(community, std::ranges::count(policy.communities.of_node, community), own.drop_edge, own.attr_mask,
                own.add, own.remove);
  }
  if (policy.between != Magnitudes{})
    text += row("between", "", policy.between.drop_edge, "", "", policy.between.remove);
  const EdgeEdits& edits = report.augmented.edits;
  return text + fmt::format("{} added, {} removed.\n", counted(std::ssize(edits.added), "edge"), edits.removed.size());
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
  const Evaluation& evaluation = report.trained.evaluation;
  return score_header(dataset, report.settings.seeds) +
         score_row(changes_nothing(report.trained.policy) ? "plain" : "augmented", evaluation) +
         fmt::format("\n{:.2f} s, {:.3f} ms per epoch, on {}.\n", report.seconds, evaluation.ms_per_epoch,
                     report.device);
}

std::string table(const Dataset& dataset, const SearchReport& report) {
  const SearchResult& search = report.search;
  const std::string policy = changes_nothing(report.augmented.policy)
                                 ? "No policy beat plain training on validation, so the model is the plain one.\n"
                                 : policy_table(report);
  return policy + "\n" + score_header(dataset, report.options.evaluation.seeds) + score_row("plain", report.plain) +
         score_row("augmented", report.augmented.evaluation) +
         fmt::format("\nThe search made {} and cost {:.1f} trainings. All took {:.1f} s on {}.\n",
                     counted(search.fine_tunes, "fine-tune"), search.trainings, report.seconds, report.device);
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
