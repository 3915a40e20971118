#include "api/reports.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

namespace gda {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kRunVersion = 1;
constexpr int kColumnsVersion = 1;
constexpr int kJournalVersion = 1;

// A data set is named after its file, whose name may be any bytes.
std::string line(const Json& object) { return object.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n"; }

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

Json score_json(const Score& score) {
  if (score.runs.empty()) return nullptr;
  return {{"mean", score.mean()}, {"std", score.deviation()}, {"runs", score.runs}};
}

Json scores_json(const Evaluation& evaluation) {
  return {{"val", score_json(evaluation.val)}, {"test", score_json(evaluation.test)}};
}

Json run_json(const char* command, const Dataset& dataset, const EvaluationSettings& settings) {
  const TrainingSettings& training = settings.training;
  // Through text, so that 0.01F is written as 0.01.
  const auto number = [](float value) { return Json::parse(fmt::format("{}", value)); };
  return {{"format", "gda-run"},
          {"version", kRunVersion},
          {"command", command},
          {"data", dataset.name},
          {"settings",
           {{"model", "gcn"},
            {"metric", "accuracy"},
            {"hidden", training.hidden},
            {"epochs", training.epochs},
            {"learning_rate", number(training.learning_rate)},
            {"weight_decay", number(training.weight_decay)},
            {"dropout", number(training.dropout)},
            {"seed", settings.seed},
            {"seeds", settings.seeds}}}};
}

Json magnitudes_json(const std::vector<Magnitudes>& communities, const Magnitudes& between) {
  Json rows = Json::array();
  for (const Magnitudes& own : communities) rows.push_back({own.drop_edge, own.attr_mask, own.add, own.remove});
  return {{"communities", rows}, {"between", {between.drop_edge, between.remove}}};
}

}  // namespace

const char* name_of(Finalist::Kind kind) {
  return kind == Finalist::Kind::kNone ? "none" : kind == Finalist::Kind::kLikeliest ? "likeliest" : "sampled";
}

std::string report_json(const Dataset& dataset) {
  const Split& split = dataset.split;
  return line({{"data", dataset.name},
               {"nodes", dataset.graph.node_count()},
               {"edges", dataset.graph.edge_count()},
               {"features", column_count(dataset.features)},
               {"classes", dataset.class_names.size()},
               {"split", {{"train", split.train.size()}, {"val", split.val.size()}, {"test", split.test.size()}}},
               {"notes", dataset.notes}});
}

std::string report_json(const Dataset& dataset, const TrainReport& report) {
  Json object = run_json("train", dataset, report.settings);
  object.update(scores_json(report.trained.evaluation));
  object.update({{"ms_per_epoch", report.trained.evaluation.ms_per_epoch},
                 {"seconds", report.seconds},
                 {"device", report.device}});
  return line(object);
}

std::string report_json(const Dataset& dataset, const SearchReport& report) {
  const SearchOptions& options = report.options;
  const SearchResult& search = report.search;
  Json object = run_json("search", dataset, options.evaluation);
  object["settings"].update({{"recipe", "paper"},
                             {"searcher", "ppo"},
                             {"partitioner", options.partitioner == Partitioner::kLouvain ? "louvain" : "metis"},
                             {"communities", report.augmented.policy.communities.count},
                             {"between", options.between_communities},
                             {"budget", or_null(options.budget)},
                             {"time", or_null(options.seconds)}});
  std::vector<double> rewards(search.rollouts.size());
  std::ranges::transform(search.rollouts, rewards.begin(), &Rollout::mean_val);
  Json finalists = Json::array();
  for (const Finalist& finalist : search.finalists)
    finalists.push_back({{"kind", name_of(finalist.kind)}, {"val", finalist.val}});
  object.update({{"plain", scores_json(report.plain)},
                 {"augmented", scores_json(report.augmented.evaluation)},
                 {"trainings", search.trainings},
                 {"fine_tunes", search.fine_tunes},
                 {"seconds", report.seconds},
                 {"device", report.device},
                 {"finalists", finalists},
                 {"winner", search.winner},
                 {"rewards", rewards}});
  return line(object);
}

std::string report_json(const Diagnosis& diagnosis) {
  Json object{{"cpu", diagnosis.cpu}, {"healthy", diagnosis.healthy}};
  object.update(diagnosis.gpu.empty() ? Json{{"gpu", nullptr}, {"gpu_absent", diagnosis.gpu_absent}}
                                      : Json{{"gpu", diagnosis.gpu}, {"gpu_difference", diagnosis.gpu_difference}});
  return line(object);
}

std::string columns_json(const Dataset& dataset) {
  return line({{"format", "gda-columns"},
               {"version", kColumnsVersion},
               {"features", dataset.feature_names},
               {"classes", dataset.class_names}});
}

std::string journal_jsonl(const SearchResult& search) {
  std::string text = line({{"format", "gda-trials"}, {"version", kJournalVersion}});
  for (std::size_t index = 0; index < search.rollouts.size(); ++index) {
    for (const EpisodeRecord& episode : search.rollouts[index].episodes) {
      Json object{{"rollout", index}, {"entropy", search.rollouts[index].entropy}, {"val", episode.val}};
      object.update(magnitudes_json(episode.magnitudes, episode.between));
      text += line(object);
    }
  }
  for (const Finalist& finalist : search.finalists) {
    Json object{{"finalist", name_of(finalist.kind)}, {"val", finalist.val}};
    object.update(magnitudes_json(finalist.policy.magnitudes, finalist.policy.between));
    text += line(object);
  }
  return text;
}

}  // namespace gda
