#include "api/attack_folder.hpp"

#include "datasets/csv.hpp"
#include "datasets/input.hpp"
#include "datasets/json.hpp"
#include "datasets/npz_graph.hpp"

namespace gda {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr int kVersion = 1;
constexpr const char* kLog = "attack.json";
constexpr const char* kFlips = "flips.csv";
constexpr const char* kGraph = "graph.npz";

Json identity_of(const Dataset& dataset, const AttackOptions& options) {
  std::string digests;
  for (const auto& [name, bytes] : graph_arrays(dataset)) digests += sha256(bytes);
  return {{"format", "gda-attack"},
          {"version", kVersion},
          {"method", kAttackNames[static_cast<int>(options.method)]},
          {"seed", options.seed},
          {"degree_test", options.method == AttackMethod::kMetattack && options.tests_degrees},
          {"data", sha256(digests)}};
}

std::string flips_csv(const Dataset& dataset, const AttackReport& report) {
  std::string text = "source,target,edit\n";
  for (std::size_t index = 0; index < report.flips.size(); ++index) {
    text += fmt::format("{},{},{}\n", csv_text(dataset.node_id(report.flips[index].source)),
                        csv_text(dataset.node_id(report.flips[index].target)), report.adds[index] ? "add" : "remove");
  }
  return text;
}

}  // namespace

AttackFolder::AttackFolder(AttackPlace place, const Dataset& dataset, const AttackOptions& options)
    : place_(std::move(place)), dataset_(dataset), options_(options), identity_(identity_of(dataset, options)) {
  std::error_code error;
  const std::string out = place_.out.string();
  if (fs::equivalent(place_.out, place_.data, error) || fs::equivalent(place_.out / kGraph, place_.data, error))
    refuse(out, "is the data to attack; choose another --out");
  const bool holds_attack = fs::exists(place_.out / kLog, error);
  if (holds_attack && !place_.resume && !place_.overwrite)
    refuse(out, "already holds an attack; choose another --out, or add --resume or --overwrite");
  const auto is_hidden = [](const fs::path& file) { return file.filename().string().starts_with('.'); };
  if (!holds_attack && fs::is_directory(place_.out, error) && !std::ranges::all_of(files_in(place_.out), is_hidden))
    refuse(out, "holds files that are no attack's; choose a new or an empty folder");
  const bool resumes = holds_attack && place_.resume;
  if (resumes || !place_.from.empty()) known_ = read_flips((resumes ? place_.out : place_.from) / kLog);
  folder_.emplace(place_.out);
}

std::vector<Edge> AttackFolder::read_flips(const fs::path& file) const {
  const Json log = parse_json(read_file(file), file.string());
  const auto require = [&](bool holds) {
    if (!holds) refuse(file.string(), "is damaged, or not an attack that this gda reads");
  };
  require(log.is_object() && log.value("flips", Json()).is_array());
  for (const auto& [key, wanted] : identity_.items()) {
    const Json found = log.value(key, Json());
    if (found == wanted) continue;
    require(key != "format" && key != "version" && found.is_primitive());
    if (key == "data") refuse(file.string(), "is of another graph or split; give the same DATA and options as then");
    refuse(file.string(), "has the {} {}, and this attack {}; give the same options as then", key, found.dump(),
           wanted.dump());
  }
  std::vector<Edge> flips;
  for (const Json& ends : log.at("flips")) {
    require(ends.is_array() && ends.size() == 2 && ends[0].is_number_unsigned() && ends[1].is_number_unsigned());
    const auto [low, high] = ends.get<std::array<std::uint64_t, 2>>();
    require(low < high && high < static_cast<std::uint64_t>(dataset_.graph.node_count()));
    flips.push_back({static_cast<int>(low), static_cast<int>(high)});
  }
  return flips;
}

std::string AttackFolder::log_of(const std::vector<Edge>& flips) const {
  Json log = identity_;
  Json& pairs = log["flips"] = Json::array();
  for (const auto [source, target] : flips) pairs.push_back({source, target});
  return log.dump() + "\n";
}

AttackReport AttackFolder::run(Device& device, Progress& progress) const {
  AttackReport report = attack(device, dataset_, options_, progress, known_, [&](const std::vector<Edge>& flips) {
    // Or after a kill, an earlier attack's graph would pass for this one's.
    for (const char* name : {kGraph, kFlips}) fs::remove(place_.out / name);
    write_files(place_.out, {{kLog, log_of(flips)}});
  });
  Dataset attacked = dataset_;
  attacked.graph = report.graph;
  write_files(place_.out, {{kLog, log_of(known_.size() > report.flips.size() ? known_ : report.flips)},
                           {kFlips, flips_csv(dataset_, report)},
                           {kGraph, npz_bytes(graph_arrays(attacked))}});
  return report;
}

}  // namespace gda
