#include "api/reports.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "api/policy_file.hpp"
#include "api/report_parts.hpp"

namespace gda {
namespace {

constexpr int kColumnsVersion = 1;
constexpr int kJournalVersion = 1;

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

Json values_json(const Method& method, const std::vector<double>& values) {
  Json object = Json::object();
  for (std::size_t dial = 0; dial < values.size(); ++dial) object[std::string(method.dials[dial].name)] = values[dial];
  return object;
}

Json magnitudes_json(const std::vector<Magnitudes>& communities, const Magnitudes& between) {
  Json rows = Json::array();
  for (const Magnitudes& own : communities)
    rows.push_back({own["drop_edge"], own["attr_mask"], own["add"], own["remove"]});
  return {{"communities", rows}, {"between", {between["drop_edge"], between["remove"]}}};
}

// One set of magnitudes stands for all communities if they are alike.
Json decisions_json(const Policy& policy) {
  Json rows = Json::array();
  for (const Magnitudes& own : std::span(policy.magnitudes).first(policy.is_global() ? 1 : policy.communities.count))
    rows.emplace_back(own.used());
  return {{"settings", Json::parse(settings_json(policy.settings))},
          {"communities", rows},
          {"between", policy.between.used()}};
}

Json search_json(const char* recipe, const Dataset& dataset, const RunSummary& run, const SearchOptions& options,
                 const Policy& policy) {
  Json object = run_json("search", dataset.name, run);
  Json operations = Json::array();
  for (const Operation& operation : options.operations) operations.push_back(operation.name);
  object["settings"].update(
      {{"recipe", recipe},
       {"searcher", kSearcherNames[static_cast<int>(options.searcher.value_or(SearcherKind::kPpo))]},
       {"operations", operations},
       {"partitioner", kPartitionerNames[static_cast<int>(options.partitioner)]},
       {"communities", policy.communities.count},
       {"between", options.between_communities},
       {"budget", or_null(options.budget)},
       {"time", or_null(options.seconds)}});
  return object;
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
  Json object = run_json("train", dataset.name, report.run);
  object.update(scores_json(report.evaluation));
  object["ms_per_epoch"] = report.evaluation.ms_per_epoch;
  if (report.method == nullptr) return line(object);
  object["settings"].update(
      {{"method", report.method->name}, {"method_settings", values_json(*report.method, report.tuned.values)}});
  object["trials"] = Json::array();
  for (const auto& [values, val] : report.tuned.trials)
    object["trials"].push_back({{"method_settings", values_json(*report.method, values)}, {"val", val}});
  return line(object);
}

std::string report_json(const Dataset& dataset, const SearchReport& report) {
  const SearchResult& search = report.search;
  Json object = search_json("paper", dataset, report.run, report.options, report.policy);
  std::vector<double> rewards(search.rollouts.size());
  std::ranges::transform(search.rollouts, rewards.begin(), &Rollout::mean_val);
  Json finalists = Json::array();
  for (const Finalist& finalist : search.finalists) {
    finalists.push_back({{"kind", name_of(finalist.kind)}, {"val", finalist.val}});
    finalists.back().update(magnitudes_json(finalist.policy.magnitudes, finalist.policy.between));
  }
  object.update({{"plain", scores_json(report.plain)},
                 {"augmented", scores_json(report.augmented)},
                 {"trainings", search.trainings},
                 {"fine_tunes", search.fine_tunes},
                 {"modularity", report.modularity},
                 {"finalists", finalists},
                 {"winner", search.winner},
                 {"rewards", rewards}});
  return line(object);
}

std::string report_json(const Dataset& dataset, const BestReport& report) {
  const Findings& findings = report.findings;
  Json object = search_json("best", dataset, report.run, report.options, findings.chosen);
  const auto row = [](const Evaluation& evaluation, const Policy& policy) {
    Json scores = scores_json(evaluation);
    scores["policy"] = decisions_json(policy);
    return scores;
  };
  object.update(
      {{"majority", scores_json(report.majority)},
       {"edgeless", report.edgeless && findings.edgeless ? row(*report.edgeless, *findings.edgeless) : Json()},
       {"plain", scores_json(report.plain)},
       {"tuned", row(report.tuned, findings.tuned)},
       {"augmented", row(report.augmented, findings.chosen)},
       {"augments", augments(findings.chosen)},
       {"gain", interval_json(report.gain)},
       {"trainings", report.trainings},
       {"search_seconds", report.search_seconds},
       {"interrupted", report.interrupted}});
  return line(object);
}

std::string report_json(const Dataset& dataset, const AttackReport& report) {
  const AttackOptions& options = report.options;
  return line({{"data", dataset.name},
               {"method", kAttackNames[static_cast<int>(options.method)]},
               {"rate", options.rate},
               {"seed", options.seed},
               {"flips", report.flips.size()},
               {"added", std::ranges::count(report.adds, true)},
               {"removed", std::ranges::count(report.adds, false)},
               {"reused", report.reused},
               {"edges", report.graph.edge_count()},
               {"seconds", report.seconds},
               {"device", report.device}});
}

std::string report_json(const Diagnosis& diagnosis) {
  Json object{{"cpu", diagnosis.cpu}, {"healthy", diagnosis.healthy}};
  object.update(diagnosis.gpu.empty() ? Json{{"gpu", nullptr}, {"gpu_absent", diagnosis.gpu_absent}}
                                      : Json{{"gpu", diagnosis.gpu}, {"gpu_difference", diagnosis.gpu_difference}});
  return line(object);
}

std::string report_json(const std::filesystem::path& fetched_folder) {
  return line({{"folder", fetched_folder.string()}});
}

std::string columns_json(const Dataset& dataset, const RunSummary& run) {
  Json classes = Json::array();
  for (const int label : run.classes) classes.push_back(dataset.class_names[label]);
  return line({{"format", "gda-columns"},
               {"version", kColumnsVersion},
               {"features", dataset.feature_names},
               {"classes", classes}});
}

std::string journal_jsonl(const Findings& findings) {
  constexpr const char* kEnds[]{"finished", "stopped early", "diverged"};
  std::string text = line({{"format", "gda-trials"}, {"version", kJournalVersion}, {"recipe", "best"}});
  for (const auto& [stage, policy, seed, end, val, signal] : findings.journal) {
    Json object{
        {"stage", stage}, {"seed", seed}, {"end", kEnds[static_cast<int>(end)]}, {"val", val}, {"signal", signal}};
    object.update(decisions_json(policy));
    text += line(object);
  }
  return text;
}

std::string journal_jsonl(const SearchResult& search) {
  std::string text = line({{"format", "gda-trials"}, {"version", kJournalVersion}});
  for (std::size_t index = 0; index < search.rollouts.size(); ++index) {
    for (const EpisodeRecord& episode : search.rollouts[index].episodes) {
      Json object{{"rollout", index}, {"entropy", or_null(search.rollouts[index].entropy)}, {"val", episode.val}};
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
