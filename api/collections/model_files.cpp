#include "api/collections/model_files.hpp"

#include <fmt/format.h>

#include "api/collections/reports.hpp"
#include "api/report_parts.hpp"
#include "core/labelling.hpp"
#include "datasets/input.hpp"
#include "datasets/json.hpp"
#include "datasets/npz.hpp"

namespace gda {
namespace {

namespace fs = std::filesystem;

constexpr int kVersion = 1;

Json read_versioned(const fs::path& file, std::string_view format, std::string_view kind) {
  Json object = parse_json(read_file(file), file.string());
  if (!object.is_object() || object.value("format", Json()) != format) refuse(file.string(), "is not {}", kind);
  if (object.value("version", Json()) != kVersion)
    refuse(file.string(), "is not of version {}, which this gda reads; upgrade gda", kVersion);
  return object;
}

GraphModel model_from(const Json& object, const std::string& origin) {
  const auto require = [&](bool holds) {
    if (!holds) refuse(origin, "is damaged; train the model again");
  };
  const auto name = std::ranges::find(kBackboneNames, object.at("model").get<std::string>());
  const auto backbone = static_cast<Backbone>(name - kBackboneNames.begin());
  require(name != kBackboneNames.end() && classifies_graphs(backbone));
  GraphModel model{GraphSettings::of(backbone)};
  model.settings.layers = object.at("layers");
  model.settings.hidden = object.at("hidden");
  model.ignores_edges = object.at("remove_edges");
  object.at("classes").get_to(model.class_names);
  NodeEncoding& encoding = model.encoding;
  encoding.graphcl = backbone == Backbone::kResGcn;
  object.at("node_labels").get_to(encoding.label_values);
  object.at("attribute_centres").get_to(encoding.centres);
  object.at("attribute_factors").get_to(encoding.factors);
  require(model.settings.layers > 0 && model.settings.layers <= kMostLayers && model.settings.hidden > 0 &&
          model.settings.hidden <= kWidestHidden && !model.class_names.empty() &&
          encoding.centres.size() == encoding.factors.size() &&
          std::ranges::all_of(encoding.label_values, std::ranges::is_sorted));
  return model;
}

Weights read_weights(const fs::path& file, const GraphModel& model) {
  Parameters parameters;
  make_graph_network(model.settings, model.encoding.columns(), static_cast<int>(model.class_names.size()), parameters);
  Weights weights = parameters.unflatten(std::vector<float>(parameters.floats()));
  Npz npz(file);
  for (auto& [name, matrix] : weights) {
    Matrix stored = npz.matrix(name);
    if (stored.rows != matrix.rows || stored.columns != matrix.columns || !is_finite(stored))
      refuse(file.string(), "has a {} that does not fit the graph-model.json beside it; train the model again", name);
    matrix = std::move(stored);
  }
  return weights;
}

}  // namespace

Files model_files(const GraphModel& model) {
  NpyArrays arrays;
  for (const auto& [name, matrix] : model.weights) arrays.emplace_back(name, npy_bytes(matrix));
  const Json object{{"format", "gda-graph-model"},
                    {"version", kVersion},
                    {"model", kBackboneNames[static_cast<int>(model.settings.backbone)]},
                    {"layers", model.settings.layers},
                    {"hidden", model.settings.hidden},
                    {"remove_edges", model.ignores_edges},
                    {"classes", model.class_names},
                    {"node_labels", model.encoding.label_values},
                    {"attribute_centres", model.encoding.centres},
                    {"attribute_factors", model.encoding.factors}};
  return {{"graph-model.json", line(object)}, {"weights.npz", npz_bytes(arrays)}};
}

GraphModel read_model(const fs::path& run) {
  const fs::path file = run / "graph-model.json";
  if (std::error_code error; !fs::exists(file, error))
    refuse(run.string(), "has no graph-model.json; give the folder that train or search wrote for a collection");
  try {
    GraphModel model = model_from(read_versioned(file, "gda-graph-model", "a model that gda wrote"), file.string());
    model.weights = read_weights(run / "weights.npz", model);
    return model;
  } catch (const Json::exception& error) {
    refuse(file.string(), "is damaged: {}", error.what());
  }
}

std::string policy_json(const GraphPolicy& policy) {
  return Json{{"format", "gda-graph-policy"}, {"version", kVersion}, {"policy", decisions_json(policy)}}.dump(2) + "\n";
}

GraphPolicy read_graph_policy(fs::path path) {
  if (std::error_code error; fs::is_directory(path, error)) path /= "policy.json";
  const Json decisions = read_versioned(path, "gda-graph-policy", "the policy of a collection").value("policy", Json());
  if (!decisions.is_object()) refuse(path.string(), R"(needs a "policy" such as {{"grow": 100}})");
  std::vector<Dial> dials = graph_operations();
  dials.insert(dials.end(), graph_settings().begin(), graph_settings().end());
  GraphPolicy policy;
  for (const auto& [name, value] : decisions.items()) {
    const auto dial = std::ranges::find(dials, name, &Dial::name);
    if (dial == dials.end()) {
      std::vector<std::string_view> names(dials.size());
      std::ranges::transform(dials, names.begin(), &Dial::name);
      refuse(path.string(), "has the unknown {}; expected some of {}", excerpt(name), fmt::join(names, ", "));
    }
    const double number = value.is_number() ? value.get<double>() : NAN;
    if (!(number >= dial->least && number <= dial->most) || (dial->step > 0 && number != std::floor(number)))
      refuse(path.string(), "{} must be a {}number from {} to {}", name, dial->step > 0 ? "whole " : "", dial->least,
             dial->most);
    policy[name] = number;
  }
  return policy;
}

}  // namespace gda
