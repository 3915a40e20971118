#include "api/run_folder.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <fstream>

#include "api/policy_file.hpp"
#include "api/reports.hpp"
#include "datasets/csv.hpp"
#include "datasets/npz.hpp"
#include "datasets/split.hpp"

namespace gda {
namespace {

namespace fs = std::filesystem;

constexpr float kWeightsVersion = 1;
constexpr const char* kFileNames[]{"run.json",  "columns.json", "policy.json", "predictions.csv",
                                   "edits.csv", "weights.npz",  "split.json",  "trials.jsonl"};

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

std::string weights_npz(const TrainedPolicy& trained) {
  const auto row = [](const std::vector<float>& values) { return Matrix{1, static_cast<int>(values.size()), values}; };
  Weights arrays{{"version", row({kWeightsVersion})},
                 {"feature_centres", row(trained.scaling.centres)},
                 {"feature_factors", row(trained.scaling.factors)},
                 {"feature_row_length", row({trained.scaling.row_length})}};
  std::ranges::copy(trained.evaluation.best.weights, std::back_inserter(arrays));
  return npz_bytes(arrays);
}

std::map<std::string, std::string> files_of(const Dataset& dataset, const TrainedPolicy& trained, std::string report) {
  return {{"run.json", std::move(report)},
          {"columns.json", columns_json(dataset)},
          {"policy.json", policy_json(trained.policy, dataset)},
          {"predictions.csv", predictions_csv(dataset, trained.evaluation.best)},
          {"edits.csv", edits_csv(dataset, trained.edits)},
          {"weights.npz", weights_npz(trained)},
          {"split.json", split_json(dataset.split)}};
}

}  // namespace

RunFolder::RunFolder(fs::path folder, bool overwrite) : folder_(std::move(folder)), overwrite_(overwrite) {
  std::error_code error;
  created_ = fs::create_directories(folder_, error);
  if (!error && access(folder_.c_str(), W_OK) != 0) error = {errno, std::generic_category()};
  if (error) refuse(folder_.string(), "cannot be a run folder ({}); choose another --out", error.message());
  refuse_to_lose_files();
}

RunFolder RunFolder::fresh(const std::string& name) {
  fs::path folder = fs::path("runs") / name;
  std::error_code error;
  for (int number = 2; fs::exists(folder, error); ++number)
    folder = fs::path("runs") / fmt::format("{}-{}", name, number);
  return {folder, false};
}

RunFolder::~RunFolder() {
  if (created_) rmdir(folder_.c_str());
}

void RunFolder::refuse_to_lose_files() const {
  for (const char* name : kFileNames) {
    if (!overwrite_ && fs::exists(folder_ / name)) {
      refuse(folder_.string(), "already holds {}; choose another --out, or add --overwrite", name);
    }
  }
}

void RunFolder::write(const Dataset& dataset, const TrainReport& report) const {
  commit(files_of(dataset, report.trained, report_json(dataset, report)));
}

void RunFolder::write(const Dataset& dataset, const SearchReport& report) const {
  Files files = files_of(dataset, report.augmented, report_json(dataset, report));
  files["trials.jsonl"] = journal_jsonl(report.search);
  commit(files);
}

// Every file is written whole before any takes its name, so a full disk leaves an earlier run as it was.
void RunFolder::commit(const Files& files) const {
  refuse_to_lose_files();
  const auto draft = [&](const std::string& name) { return folder_ / fmt::format(".{}.{}", name, getpid()); };
  for (const auto& [name, bytes] : files) {
    std::ofstream stream(draft(name), std::ios::binary);
    stream << bytes;
    stream.close();
    if (stream) continue;
    const std::error_code cause(errno, std::generic_category());
    for (const auto& file : files) unlink(draft(file.first).c_str());
    throw std::system_error(cause, fmt::format("{} cannot be written", (folder_ / name).string()));
  }
  for (const char* name : kFileNames) {
    if (files.contains(name))
      fs::rename(draft(name), folder_ / name);
    else
      fs::remove(folder_ / name);
  }
}

}  // namespace gda
