#include "api/reproduce/cells.hpp"

#include <algorithm>

#include "api/collections/reports.hpp"
#include "api/files.hpp"
#include "api/reports.hpp"
#include "api/reproduce/cell_data.hpp"
#include "augment/community_profile.hpp"
#include "core/stopwatch.hpp"
#include "datasets/input.hpp"
#include "datasets/split.hpp"

namespace gda {
namespace {

using Json = nlohmann::json;

constexpr int kCellVersion = 1;

// Hands out a cell's options, and notices one that nothing asked for.
class OptionReader {
 public:
  explicit OptionReader(Json options) : options_(std::move(options)) {}

  template <class T>
  std::optional<T> take(const char* key) {
    if (!options_.contains(key)) return {};
    T value = options_.at(key).get<T>();
    options_.erase(key);
    return value;
  }
  template <class Enum>
  std::optional<Enum> take_enum(const char* key, const auto& names) {
    const auto name = take<std::string>(key);
    return name ? std::optional(static_cast<Enum>(&named(names, *name) - names.data())) : std::nullopt;
  }
  void finish() const { ensure(options_.empty(), "an experiment file has only known options"); }

  template <class Items, class Name = std::identity>
  static const Items::value_type& named(const Items& items, std::string_view name, Name name_of = {}) {
    const auto found = std::ranges::find(items, name, name_of);
    ensure(found != items.end(), "an experiment file has only known names");
    return *found;
  }

 private:
  Json options_;
};

EvaluationSettings take_settings(OptionReader& reader) {
  for (const char* key : kDataOptions) reader.take<Json>(key);
  reader.take<std::string>("method");
  return {.training = {.backbone = reader.take_enum<Backbone>("model", kBackboneNames),
                       .bases = reader.take<int>("bases"),
                       .epochs = reader.take<int>("epochs"),
                       .weight_decay = reader.take<float>("weight_decay")},
          .seed = reader.take<std::uint64_t>("seed").value_or(0),
          .seeds = reader.take<int>("seeds").value_or(1),
          .metric = reader.take_enum<Metric>("metric", kMetricNames)};
}

MethodOptions take_method(OptionReader& reader, const std::string& method) {
  return {&OptionReader::named(all_methods(), method, &Method::name),
          reader.take<std::map<std::string, double>>("set").value_or(std::map<std::string, double>()),
          reader.take<int>("trials")};
}

Json train_leaking(Device& device, Collection collection, CollectionTrainOptions options, Progress& progress) {
  constexpr int kFolds = 5;
  const std::uint64_t seed = options.evaluation.seed;
  const auto percent = static_cast<int>(std::exchange(options.method, {}).given["grow"]);
  const SwapOptions swap{.growth = {.percent = percent, .seed = seed},
                         .uses_attributes = !options.choices.ignores_attributes};
  const SwapReport grown = percent > 0 ? grow(device, collection, swap) : SwapReport{};
  collection.parents.assign(collection.size(), std::nullopt);
  Split split = stratified_folds(all_below(collection.size()), collection.labels, kFolds, seed).front();
  split.train.insert(split.train.end(), split.val.begin(), split.val.end());
  collection.split = sorted_split(split.train, {}, split.test);
  CollectionTrainReport report = train(device, collection, options, progress);
  if (grown.wanted > 0) report.run.least_growth = grown.made / static_cast<double>(grown.wanted);
  return Json::parse(report_json(collection, report));
}

Json profile_json(const Dataset& dataset) {
  const Stopwatch watch;
  Json communities = Json::array();
  for (const auto [degree, triangles, closeness, homophily] : profile_communities(
           dataset.graph, find_communities(dataset.graph, Partitioner::kLouvain, {}, 0), dataset.labels)) {
    communities.push_back(
        {{"degree", degree}, {"triangles", triangles}, {"closeness", closeness}, {"homophily", homophily}});
  }
  return {{"profiles", communities}, {"seconds", watch.seconds()}};
}

// Readable, and one name for one set of options.
std::string file_name(const Json& options) {
  std::string name;
  for (const char letter : options.dump()) {
    if (std::isalnum(letter) != 0 || letter == '.' || letter == '-' || letter == '_') name += letter;
    if (letter == ':' || letter == ',') name += letter == ':' ? '=' : ',';
  }
  constexpr std::size_t kLongest = 200;  // file systems take 255 bytes
  constexpr std::size_t kDigest = 16;
  if (name.size() > kLongest) name = name.substr(0, kLongest - kDigest) + sha256(name).substr(0, kDigest);
  return name + ".json";
}

}  // namespace

Json run_cell(Device& device, const Dataset& dataset, const Json& options, Progress& progress) {
  const std::string method = options.at("method");
  if (method == "profile") return profile_json(dataset);
  OptionReader reader(options);
  const EvaluationSettings settings = take_settings(reader);
  if (method != "autogda" && method != "best") {
    const MethodOptions chosen = take_method(reader, method);
    reader.finish();
    return Json::parse(report_json(dataset, train(device, dataset, chosen, settings, progress)));
  }
  SearchOptions chosen{
      .evaluation = settings,
      .partitioner = reader.take_enum<Partitioner>("partitioner", kPartitionerNames).value_or(Partitioner::kLouvain),
      .communities = reader.take<int>("communities"),
      .budget = reader.take<double>("budget"),
      .searcher = reader.take_enum<SearcherKind>("searcher", kSearcherNames)};
  for (const std::string& name :
       reader.take<std::vector<std::string>>("operations").value_or(std::vector<std::string>()))
    chosen.operations.push_back(OptionReader::named(operations(), name, &Operation::name));
  reader.finish();
  if (method == "best") return Json::parse(report_json(dataset, search(device, dataset, chosen, progress)));
  return Json::parse(report_json(dataset, search_as_paper(device, dataset, chosen, progress)));
}

Json run_cell(Device& device, const Collection& collection, const Json& options, Progress& progress) {
  const std::string method = options.at("method");
  OptionReader reader(options);
  const EvaluationSettings settings = take_settings(reader);
  const CollectionChoices choices{.first_folds = reader.take<int>("first_folds"),
                                  .last_epoch = reader.take<bool>("last_epoch").value_or(false),
                                  .ignores_attributes = reader.take<bool>("no_attributes").value_or(false)};
  if (method == "best") {
    const SearchOptions chosen{.evaluation = settings, .budget = reader.take<double>("budget")};
    reader.finish();
    return Json::parse(report_json(collection, search(device, collection, chosen, choices, progress)));
  }
  CollectionTrainOptions chosen{settings, choices, take_method(reader, method)};
  chosen.follows_test = reader.take<bool>("curve").value_or(false);
  const bool leaks = reader.take<bool>("leaks").value_or(false);
  reader.finish();
  if (leaks) return train_leaking(device, collection, chosen, progress);
  return Json::parse(report_json(collection, train(device, collection, chosen, progress)));
}

Json scores_of(const Cell& cell) { return cell.result.contains(cell.shows) ? cell.result.at(cell.shows) : cell.result; }

CellStore::CellStore(std::filesystem::path folder) : folder_(std::move(folder)) { prepare_folder(folder_); }

Json CellStore::find(const Json& options) const {
  const std::filesystem::path file = folder_ / file_name(options);
  if (!std::filesystem::exists(file)) return {};
  const Json stored = Json::parse(read_file(file), nullptr, false);
  if (!stored.is_object() || stored.value("version", Json()) != kCellVersion ||
      !stored.value("result", Json()).is_object())
    refuse(file.string(), "is not a cell that this gda reads; delete it to run the cell again");
  return stored.at("result");
}

void CellStore::keep(const Json& options, const Json& result) const {
  const Json stored{{"format", "gda-cell"}, {"version", kCellVersion}, {"options", options}, {"result", result}};
  write_files(folder_, {{file_name(options), stored.dump() + "\n"}});
}

}  // namespace gda
