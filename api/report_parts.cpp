#include "api/report_parts.hpp"

#include <fmt/core.h>

namespace gda {
namespace {

constexpr int kRunVersion = 1;

Json score_json(const Score& score) {
  if (score.runs.empty()) return nullptr;
  return {{"mean", score.mean()}, {"std", score.deviation()}, {"runs", score.runs}};
}

}  // namespace

// A data set is named after its file, whose name may be any bytes.
std::string line(const Json& object) { return object.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n"; }

Json interval_json(const std::optional<Interval>& interval) {
  return interval ? Json{{"mean", interval->mean}, {"low", interval->low}, {"high", interval->high}} : Json();
}

Json scores_json(const Evaluation& evaluation) {
  return {{"val", score_json(evaluation.val)}, {"test", score_json(evaluation.test)}};
}

Json run_json(const char* command, const std::string& data, const RunSummary& run) {
  const TrainingSettings& training = run.training;
  // Through text, so that 0.01F is written as 0.01.
  const auto number = [](float value) { return Json::parse(fmt::format("{}", value)); };
  return {{"format", "gda-run"},
          {"version", kRunVersion},
          {"command", command},
          {"data", data},
          {"settings",
           {{"model", kBackboneNames[static_cast<int>(training.backbone)]},
            {"metric", kMetricNames[static_cast<int>(run.metric)]},
            {"layers", training.layers},
            {"hidden", training.hidden},
            {"heads", training.heads},
            {"bases", training.bases},
            {"epochs", training.epochs},
            {"learning_rate", number(training.learning_rate)},
            {"weight_decay", number(training.weight_decay)},
            {"dropout", number(training.dropout)},
            {"seed", run.seed},
            {"seeds", run.seeds}}},
          {"seconds", run.seconds},
          {"device", run.device}};
}

}  // namespace gda
