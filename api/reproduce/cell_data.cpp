#include "api/reproduce/cell_data.hpp"

#include <fmt/format.h>

#include "api/attack_folder.hpp"
#include "datasets/locate.hpp"

namespace gda {

DataSource source_of(const nlohmann::json& options, Progress& progress) {
  DataSource source{.data = options.at("data"),
                    .largest_component = options.value("largest_component", false),
                    .progress = [&progress](std::string_view text) { progress.note(text); }};
  const auto path_of = [&](const char* key) {
    const std::filesystem::path name =
        fmt::format(fmt::runtime(options.value(key, "")), fmt::arg("data", options.value("data", "")),
                    fmt::arg("rate", options.value("rate", 0.0)));
    return name.empty() ? name : locate(name.parent_path(), catalogue(), source.progress) / name.filename();
  };
  source.adjacency = path_of("adjacency");
  source.split = path_of("split");
  if (options.contains("file")) source.data = path_of("file");
  return source;
}

// The published attacks were made without the degree test.
Dataset attacked(Device& device, Dataset dataset, const nlohmann::json& options, const std::filesystem::path& folder,
                 Progress& progress) {
  if (!options.contains("attack")) return dataset;
  const std::string method = options.at("attack");
  const AttackOptions chosen{
      .method = static_cast<AttackMethod>(std::ranges::find(kAttackNames, method) - kAttackNames.begin()),
      .rate = options.at("rate"),
      .tests_degrees = false};
  const std::string name =
      fmt::format("{}{}-{}", options.value("data", ""), options.contains("split") ? "-resplit" : "", method);
  dataset.graph = AttackFolder({.out = folder / name, .resume = true}, dataset, chosen).run(device, progress).graph;
  return dataset;
}

}  // namespace gda
