#include "api/collections/reports.hpp"

#include "api/report_parts.hpp"
#include "datasets/csv.hpp"

namespace gda {
namespace {

Json row_json(const FoldEvaluation& evaluation) {
  Json row = scores_json(evaluation);
  row["policy"] = decisions_json(evaluation.policy());
  for (const GraphPolicy& policy : evaluation.policies) row["fold_policies"].push_back(decisions_json(policy));
  return row;
}

Json run_json(const char* command, const Collection& collection, const CollectionRun& run) {
  Json object = run_json(command, collection.name, run.summary);
  Json& settings = object["settings"];
  for (const char* unused : {"heads", "bases"}) settings.erase(unused);
  settings.update({{"batch_size", run.choices.batch_size.value_or(0)},
                   {"folds", run.choices.folds.value_or(0)},
                   {"first_folds", run.splits.size()},
                   {"last_epoch", run.choices.last_epoch},
                   {"attributes", !run.choices.ignores_attributes}});
  object["least_growth"] = run.least_growth;
  return object;
}

}  // namespace

CollectionCounts::CollectionCounts(const Collection& collection) : features(fit_encoding(collection, true).columns()) {
  for (const SmallGraph& graph : collection.graphs) {
    nodes += graph.graph.node_count();
    edges += graph.graph.edge_count();
  }
}

// Through text, so that 100 is not written as 100.0.
Json decisions_json(const GraphPolicy& policy) {
  Json object = Json::object();
  for (const auto& [name, value] : policy) object[name] = Json::parse(fmt::format("{}", value));
  return object;
}

std::string report_json(const Collection& collection) {
  const CollectionCounts counts(collection);
  return line({{"data", collection.name},
               {"graphs", collection.size()},
               {"originals", collection.originals().size()},
               {"nodes", counts.nodes},
               {"edges", counts.edges},
               {"features", counts.features},
               {"classes", collection.class_names.size()},
               {"notes", collection.notes}});
}

std::string report_json(const Collection& collection, const CollectionTrainReport& report) {
  Json object = run_json("train", collection, report.run);
  if (!report.method.empty()) object["settings"]["method"] = report.method;
  object.update(row_json(report.evaluation));
  object["ms_per_epoch"] = report.evaluation.ms_per_epoch;
  if (!report.evaluation.curve.empty()) object["curve"] = report.evaluation.curve;
  return line(object);
}

std::string report_json(const Collection& collection, const CollectionSearchReport& report) {
  Json object = run_json("search", collection, report.run);
  object.update({{"majority", scores_json(report.majority)},
                 {"edgeless", row_json(report.edgeless)},
                 {"plain", scores_json(report.plain)},
                 {"tuned", row_json(report.tuned)},
                 {"augmented", row_json(report.augmented)},
                 {"augments", report.augmented.policies != report.tuned.policies},
                 {"gain", interval_json(report.gain)},
                 {"trainings", report.trainings},
                 {"search_seconds", report.search_seconds},
                 {"interrupted", report.interrupted}});
  return line(object);
}

std::string report_json(const Collection& collection, const SwapReport& report) {
  return line({{"data", collection.name},
               {"graphs", collection.size()},
               {"wanted", report.wanted},
               {"made", report.made},
               {"swap_seconds", report.swap_seconds},
               {"seconds", report.seconds}});
}

std::string report_json(const GraphLabels& labels) {
  return line({{"labels", labels.classes}, {"confidences", labels.confidences}});
}

std::string predictions_csv(const GraphLabels& labels) {
  std::string text = "id,label,confidence\n";
  for (std::size_t graph = 0; graph < labels.classes.size(); ++graph)
    text += fmt::format("{},{},{:.4f}\n", graph + 1, csv_text(labels.classes[graph]), labels.confidences[graph]);
  return text;
}

std::string journal_jsonl(const std::vector<GraphJournalEntry>& journal) {
  std::string text = line({{"format", "gda-graph-trials"}, {"version", 1}});
  for (const auto& [stage, order, signal] : journal) {
    text += line({{"stage", stage},
                  {"fold", order.fold},
                  {"seed", order.seed},
                  {"signal", signal},
                  {"policy", decisions_json(order.policy)}});
  }
  return text;
}

}  // namespace gda
