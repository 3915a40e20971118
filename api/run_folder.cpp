#include "api/run_folder.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "api/collections/model_files.hpp"
#include "api/collections/reports.hpp"
#include "api/policy_file.hpp"
#include "api/reports.hpp"
#include "datasets/csv.hpp"
#include "datasets/npz.hpp"
#include "datasets/split.hpp"

namespace gda {
namespace {

namespace fs = std::filesystem;

constexpr float kWeightsVersion = 2;  // the first has no feature_power, which is then 1
constexpr const char* kFileNames[]{"run.json",    "columns.json", "policy.json",  "predictions.csv", "edits.csv",
                                   "weights.npz", "split.json",   "trials.jsonl", "graph-model.json"};

std::string predictions_csv(const Dataset& dataset, const Model& model) {
  std::string text = "id,label,confidence\n";
  for (int node = 0; node < dataset.graph.node_count(); ++node) {
    fmt::format_to(std::back_inserter(text), "{},{},{:.4f}\n", csv_text(dataset.node_id(node)),
                   csv_text(dataset.class_names[model.classes[node]]), model.confidences[node]);
  }
  return text;
}

std::string edits_csv(const Dataset& dataset, const EdgeEdits& edits) {
  std::string text = "source,target,edit\n";
  for (const auto& [edit, edges] : {std::pair{"add", &edits.added}, {"remove", &edits.removed}}) {
    for (const auto [source, target] : *edges) {
      fmt::format_to(std::back_inserter(text), "{},{},{}\n", csv_text(dataset.node_id(source)),
                     csv_text(dataset.node_id(target)), edit);
    }
  }
  return text;
}

std::string weights_npz(const FeatureScaling& scaling, const Model& model) {
  const auto row = [](const std::vector<float>& values) {
    return npy_bytes(Matrix{1, static_cast<int>(values.size()), values});
  };
  NpyArrays arrays{{"version", row({kWeightsVersion})},
                   {"feature_power", row({scaling.power})},
                   {"feature_centres", row(scaling.centres)},
                   {"feature_factors", row(scaling.factors)},
                   {"feature_row_length", row({scaling.row_length})}};
  for (const auto& [name, matrix] : model.weights) arrays.emplace_back(name, npy_bytes(matrix));
  return npz_bytes(arrays);
}

Files files_of(const Dataset& dataset, const RunSummary& run, const Model& model, std::string report) {
  return {{"run.json", std::move(report)},
          {"columns.json", columns_json(dataset, run)},
          {"predictions.csv", predictions_csv(dataset, model)},
          {"edits.csv", edits_csv(dataset, model.edits)},
          {"weights.npz", weights_npz(run.scaling, model)},
          {"split.json", split_json(dataset.split)}};
}

Files files_of(const CollectionRun& run, const FoldEvaluation& evaluation, std::string report) {
  Files files = model_files(evaluation.model);
  files.insert({{"run.json", std::move(report)},
                {"policy.json", policy_json(evaluation.policy())},
                {"predictions.csv", predictions_csv(evaluation.labels)},
                {"split.json", split_json(run.splits[evaluation.kept_fold])}});
  if (!run.journal.empty()) files["trials.jsonl"] = journal_jsonl(run.journal);
  return files;
}

}  // namespace

RunFolder::RunFolder(fs::path folder, bool overwrite)
    : folder_(std::move(folder)), overwrite_(overwrite), prepared_(folder_) {
  refuse_to_lose_files();
}

fs::path RunFolder::fresh_path(const std::string& name) {
  fs::path folder = fs::path("runs") / name;
  std::error_code error;
  for (int number = 2; fs::exists(folder, error); ++number)
    folder = fs::path("runs") / fmt::format("{}-{}", name, number);
  return folder;
}

void RunFolder::refuse_to_lose_files() const {
  for (const char* name : kFileNames) {
    if (!overwrite_ && fs::exists(folder_ / name)) {
      refuse(folder_.string(), "already holds {}; choose another --out, or add --overwrite", name);
    }
  }
}

void RunFolder::write(const Dataset& dataset, const TrainReport& report) const {
  Files files = files_of(dataset, report.run, report.evaluation.best, report_json(dataset, report));
  if (report.policy) files["policy.json"] = policy_json(*report.policy, dataset);
  commit(files);
}

void RunFolder::write(const Dataset& dataset, const SearchReport& report) const {
  Files files = files_of(dataset, report.run, report.augmented.best, report_json(dataset, report));
  files["policy.json"] = policy_json(report.policy, dataset);
  files["trials.jsonl"] = journal_jsonl(report.search);
  commit(files);
}

void RunFolder::write(const Dataset& dataset, const BestReport& report) const {
  Files files = files_of(dataset, report.run, report.augmented.best, report_json(dataset, report));
  files["policy.json"] = policy_json(report.findings.chosen, dataset);
  files["trials.jsonl"] = journal_jsonl(report.findings);
  commit(files);
}

void RunFolder::write(const Collection& collection, const CollectionTrainReport& report) const {
  commit(files_of(report.run, report.evaluation, report_json(collection, report)));
}

void RunFolder::write(const Collection& collection, const CollectionSearchReport& report) const {
  commit(files_of(report.run, report.augmented, report_json(collection, report)));
}

void RunFolder::commit(const Files& files) const {
  refuse_to_lose_files();
  write_files(folder_, files);
  for (const char* name : kFileNames) {
    if (!files.contains(name)) fs::remove(folder_ / name);
  }
}

}  // namespace gda
