#include "api/reproduce/reproduce.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <set>

#include "api/files.hpp"
#include "api/reproduce/cell_data.hpp"
#include "api/reproduce/cells.hpp"
#include "api/reproduce/render.hpp"
#include "datasets/input.hpp"
#include "datasets/load.hpp"

namespace gda {
namespace {

using Json = nlohmann::json;

std::vector<Exhibit> chosen_exhibits(const ReproduceOptions& options) {
  const std::vector<std::string> known = experiment_names();
  std::set<std::string> wanted;
  for (const std::string& name : options.experiments) {
    if (std::ranges::count(known, *wanted.insert(lower_case(name)).first) == 0)
      refuse(excerpt(name), "is no experiment; use {}", fmt::join(known, ", "));
  }
  std::vector<Exhibit> exhibits = all_exhibits(options.quick);
  std::erase_if(exhibits, [&](const Exhibit& exhibit) { return !wanted.contains(exhibit.experiment); });
  return exhibits;
}

void for_each_cell(std::vector<Exhibit>& exhibits, const std::function<void(Cell&, const std::string& name)>& visit) {
  for (Exhibit& exhibit : exhibits) {
    for (Exhibit::Row& row : exhibit.rows) {
      for (std::size_t column = 0; column < row.cells.size(); ++column)
        visit(row.cells[column], fmt::format("{}, {}, {}", exhibit.name, row.label, exhibit.columns[column]));
    }
  }
}

void check_filters(std::vector<Exhibit>& exhibits, const ReproduceOptions& options) {
  for (const auto& filter : options.filters) {
    std::set<std::string> present;
    for_each_cell(exhibits,
                  [&](const Cell& cell, const std::string&) { present.insert(cell.options.value(filter.first, "")); });
    present.erase("");
    for (const std::string& value : filter.second) {
      if (!present.contains(value))
        refuse("--" + filter.first, "no cell has {}; use {}", excerpt(value), fmt::join(present, ", "));
    }
  }
}

bool passes(const Json& cell_options, const ReproduceOptions& options) {
  return std::ranges::all_of(options.filters, [&](const auto& filter) {
    return std::ranges::count(filter.second, cell_options.value(filter.first, "")) > 0;
  });
}

// Cells that another process has finished meanwhile are taken up too.
Reproduction write_exhibits(std::vector<Exhibit>& exhibits, const CellStore& store,
                            const std::filesystem::path& folder) {
  for_each_cell(exhibits, [&](Cell& cell, const std::string&) {
    if (cell.result.is_null()) cell.result = store.find(cell.options);
  });
  std::vector<std::string> sections;
  Json tables = Json::array();
  Files files;
  for (const Exhibit& exhibit : exhibits) {
    files[exhibit.name + ".md"] = sections.emplace_back(exhibit_markdown(exhibit));
    files[exhibit.name + ".json"] = tables.emplace_back(exhibit_json(exhibit)).dump() + "\n";
    if (exhibit.rows.size() > 1) files[exhibit.name + ".csv"] = exhibit_csv(exhibit);
    if (!exhibit.chart.empty()) files[exhibit.name + ".svg"] = exhibit_svg(exhibit);
  }
  write_files(folder, files);
  return {fmt::format("{}", fmt::join(sections, "\n")), Json{{"tables", tables}}.dump() + "\n"};
}

}  // namespace

std::vector<std::string> experiment_names() {
  std::vector<std::string> names;
  for (const Exhibit& exhibit : all_exhibits(false)) {
    if (std::ranges::count(names, exhibit.experiment) == 0) names.push_back(exhibit.experiment);
  }
  return names;
}

Reproduction reproduce(Device& device, const ReproduceOptions& options, Progress& progress) {
  std::vector<Exhibit> exhibits = chosen_exhibits(options);
  check_filters(exhibits, options);
  const std::filesystem::path folder = !options.out.empty() ? options.out
                                       : options.quick      ? "runs/reproduce-quick"
                                                            : "runs/reproduce";
  const CellStore store(folder / "cells");

  // All the data is read first, so that a missing set stops the run now and not hours in.
  std::vector<std::pair<std::string, Json>> waiting;
  std::map<std::string, Data> datasets;
  const auto dataset_of = [&](const Json& cell_options) -> const Data& {
    const DataSource source = source_of(cell_options, progress);
    const auto [known, is_new] = datasets.try_emplace(source.data + source.adjacency.string() + source.split.string());
    if (is_new) known->second = load_data(source);
    return known->second;
  };
  for_each_cell(exhibits, [&](const Cell& cell, const std::string& name) {
    const bool is_listed = std::ranges::count(waiting, cell.options, &std::pair<std::string, Json>::second) > 0;
    if (is_listed || !passes(cell.options, options) || !store.find(cell.options).is_null()) return;
    waiting.emplace_back(name, cell.options);
    dataset_of(cell.options);
  });

  progress.note(fmt::format("device: {}; {} to run", device.name(), counted(std::ssize(waiting), "cell")));
  Reproduction reproduction = write_exhibits(exhibits, store, folder);
  int begun = 0;
  for (const auto& [name, cell_options] : waiting) {
    progress.note(fmt::format("cell {} of {}: {}", ++begun, waiting.size(), name));
    const Data& data = dataset_of(cell_options);
    std::optional<Dataset> dataset;
    if (const auto* graph = std::get_if<Dataset>(&data))
      dataset = attacked(device, *graph, cell_options, folder / "attacks", progress);
    const std::clock_t start = std::clock();
    Json result = dataset ? run_cell(device, *dataset, cell_options, progress)
                          : run_cell(device, std::get<Collection>(data), cell_options, progress);
    result["cpu_seconds"] = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    store.keep(cell_options, result);
    reproduction = write_exhibits(exhibits, store, folder);
  }
  progress.note("Wrote " + folder.string());
  return reproduction;
}

}  // namespace gda
