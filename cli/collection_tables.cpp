#include "cli/collection_tables.hpp"

#include "cli/score_rows.hpp"
#include "datasets/input.hpp"

namespace gda::cli {
namespace {

std::string header(const Collection& collection, const CollectionRun& run, const Evaluation& evaluation) {
  const Score& score = evaluation.test.runs.empty() ? evaluation.val : evaluation.test;
  return score_header(collection.name, run.summary, static_cast<int>(score.runs.size()),
                      run.summary.seeds == 1 ? "fold" : "run");
}

std::string policy_lines(const FoldEvaluation& evaluation) {
  std::map<GraphPolicy, int> folds;
  for (const GraphPolicy& policy : evaluation.policies) ++folds[policy];
  if (folds.size() == 1 && evaluation.policy().empty()) return {};
  std::string text;
  for (const auto& [policy, count] : folds) {
    text += fmt::format("{:<9}", counted(count, "fold") + ":");
    for (const auto& [name, value] : policy) text += fmt::format(" {}={}", name, value);
    text += fmt::format("{}{}\n", policy.empty() ? " plain" : "",
                        folds.size() > 1 && policy == evaluation.policy() ? " (the model kept)" : "");
  }
  return text + "\n";
}

}  // namespace

std::string table(const Collection& collection) {
  const CollectionCounts counts(collection);
  std::string text =
      fmt::format("{}\ngraphs    {}\nnodes     {}\nedges     {}\nfeatures  {}\nclasses   {}\n", collection.name,
                  collection.size(), counts.nodes, counts.edges, counts.features, collection.class_names.size());
  for (const std::string& note : collection.notes) text += note + "\n";
  return text;
}

std::string table(const Collection& collection, const CollectionTrainReport& report) {
  const std::string name = report.method.empty() ? "policy" : report.method == "none" ? "plain" : report.method;
  return policy_lines(report.evaluation) + header(collection, report.run, report.evaluation) +
         score_row(name, report.evaluation) + training_cost(report.evaluation, report.run.summary);
}

std::string table(const Collection& collection, const CollectionSearchReport& report) {
  return policy_lines(report.augmented) + header(collection, report.run, report.augmented) +
         score_row("majority", report.majority) + score_row("no edges", report.edgeless) +
         score_row("plain", report.plain) + score_row("tuned", report.tuned) +
         score_row("augmented", report.augmented) + "\n" +
         verdict(report.augmented.policies != report.tuned.policies, report.gain, "graphs") +
         search_cost(report.interrupted, report.trainings, report.run.summary);
}

std::string table(const Collection& collection, const SwapReport& report) {
  const std::string shortfall = report.made == report.wanted
                                    ? ""
                                    : fmt::format(
                                          "That is short of the {} asked for: further swaps only repeated graphs, or a "
                                          "class ran out of pairs that are large enough.\n",
                                          report.wanted);
  return fmt::format("{} grew from {} to {}: {} made in {:.1f} s.\n{}", collection.name, report.before,
                     counted(collection.size(), "graph"), report.made, report.seconds, shortfall);
}

}  // namespace gda::cli
