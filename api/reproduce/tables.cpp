#include <fmt/format.h>

#include <set>

#include "api/reproduce/cells.hpp"
#include "api/reproduce/render.hpp"
#include "augment/collections/graph_policy.hpp"
#include "datasets/csv.hpp"

namespace gda {
namespace {

using Json = nlohmann::json;

constexpr std::size_t kUsualSeeds = 20;

bool has_score(const Cell& cell) { return scores_of(cell).contains("test"); }

// The processor time, of all threads together, does not grow when other programs compete for the cores.
struct Cost {
  void add(const Cell& cell) {
    if (cell.result.is_null() || cell.shows != kAugmentedRow) return;
    seconds += cell.result.at("seconds").get<double>();
    cpu_seconds += cell.result.at("cpu_seconds").get<double>();
  }
  double seconds = 0;
  double cpu_seconds = 0;
};

std::string duration(double seconds) {
  if (seconds == 0) return "–";
  return seconds < 100 ? fmt::format("{:.{}f} s", seconds, seconds < 10 ? 1 : 0)
                       : fmt::format("{:.1f} min", seconds / 60);
}

bool chose_nothing(const Cell& cell) {
  return !cell.result.is_null() && cell.shows == kAugmentedRow &&
         (cell.result.value("winner", -1) == 0 || !cell.result.value("augments", true));
}

std::string our_score(const Cell& cell) {
  if (!has_score(cell)) return "–";
  const Json test = scores_of(cell).at("test");
  const std::size_t seeds = test.at("runs").size();
  const double growth = cell.result.value("least_growth", 1.0);
  return fmt::format("{:.1f}{}{}{}{}", 100 * test.at("mean").get<double>(),
                     seeds == 1 ? "" : fmt::format(" ± {:.1f}", 100 * test.at("std").get<double>()),
                     seeds == kUsualSeeds ? "" : fmt::format(" (n={})", seeds), chose_nothing(cell) ? " †" : "",
                     growth < 1 ? fmt::format(" ({:.0f}% made)", std::floor(100 * growth)) : "");
}

std::string line(const std::vector<std::string>& cells) { return fmt::format("| {} |\n", fmt::join(cells, " | ")); }

std::string markdown_table(const Exhibit& exhibit) {
  const Cell& first = exhibit.rows.front().cells.front();
  std::vector<std::string> header{""};
  for (const std::string& column : exhibit.columns) {
    header.push_back(column);
    if (!first.published.empty()) header.emplace_back("Paper");
  }
  header.insert(header.end(), {"CPU time", "Time"});
  if (first.published_minutes) header.emplace_back("Paper");
  std::string text = line(header) + line(std::vector<std::string>(header.size(), "---"));
  for (const Exhibit::Row& row : exhibit.rows) {
    std::vector<std::string> cells{row.label};
    Cost cost;
    for (const Cell& cell : row.cells) {
      cells.push_back(our_score(cell));
      if (!first.published.empty())
        cells.push_back(cell.published.empty() ? "" : fmt::format("{:.1f}", fmt::join(cell.published, " ± ")));
      cost.add(cell);
    }
    for (const double seconds : {cost.cpu_seconds, cost.seconds})
      cells.push_back(row.cells.front().shows == kAugmentedRow ? duration(seconds) : "");
    if (const auto minutes = row.cells.front().published_minutes) cells.push_back(fmt::format("{} min", *minutes));
    text += line(cells);
  }
  return text;
}

std::vector<std::string> verdict_of(const Cell& cell) {
  const Json& result = cell.result;
  std::vector<std::string> cells;
  for (const char* row : {"majority", "edgeless", "plain", "tuned"})
    cells.push_back(fmt::format("{:.1f}", 100 * result.at(row).at("test").at("mean").get<double>()));
  const Json& gain = result.at("gain");
  std::set<std::string> operations;
  const Json& augmented = result.at("augmented");
  const bool has_folds = augmented.contains("fold_policies");
  for (const Json& part : has_folds ? augmented.at("fold_policies") : augmented.at("policy").at("communities")) {
    for (const auto& amount : part.items()) {
      if (std::ranges::count(graph_settings(), amount.key(), &Dial::name) == 0)
        operations.insert('`' + amount.key() + '`');
    }
  }
  cells.insert(cells.end(), {our_score(cell),
                             chose_nothing(cell) || gain.is_null()
                                 ? ""
                                 : fmt::format("{:.1f} to {:.1f}", 100 * gain.at("low").get<double>(),
                                               100 * gain.at("high").get<double>()),
                             duration(result.at("cpu_seconds")), fmt::format("{}", fmt::join(operations, " "))});
  return cells;
}

std::string verdict_table(const Exhibit& exhibit) {
  const std::vector<std::string> header{"",      "",          "Majority",   "No edges", "Plain",
                                        "Tuned", "Augmented", "Gain (95%)", "CPU time", "Operations"};
  std::string text = line(header) + line(std::vector<std::string>(header.size(), "---"));
  for (const Exhibit::Row& row : exhibit.rows) {
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
      std::vector<std::string> cells{column == 0 ? row.label : "", exhibit.columns[column]};
      if (has_score(row.cells[column])) std::ranges::move(verdict_of(row.cells[column]), std::back_inserter(cells));
      cells.resize(header.size(), "–");
      text += line(cells);
    }
  }
  return text;
}

std::string footer(const Exhibit& exhibit) {
  Cost cost;
  std::set<std::string> devices;
  const char* mark = "";
  for (const Exhibit::Row& row : exhibit.rows) {
    for (const Cell& cell : row.cells) {
      cost.add(cell);
      if (chose_nothing(cell)) mark = " † No augmentation beat training without it on validation.";
      if (cell.result.contains("device")) devices.insert(cell.result.at("device").get<std::string>());
    }
  }
  return devices.empty() ? ""
                         : fmt::format("\nIts cells took {}, and {} of CPU time, on {}.{}\n", duration(cost.seconds),
                                       duration(cost.cpu_seconds), fmt::join(devices, " and "), mark);
}

}  // namespace

std::string exhibit_markdown(const Exhibit& exhibit) {
  std::string text = fmt::format("## {}\n", exhibit.title);
  if (!exhibit.note.empty()) text += fmt::format("\n{}\n", exhibit.note);
  if (!exhibit.chart.empty()) text += fmt::format("\n![{}]({}.svg)\n", exhibit.title, exhibit.name);
  if (exhibit.rows.size() > 1)
    text += fmt::format("\n{}{}", exhibit.verdicts ? verdict_table(exhibit) : markdown_table(exhibit), footer(exhibit));
  return text;
}

std::string exhibit_csv(const Exhibit& exhibit) {
  std::string text = "row,column,test_mean,test_std,val_mean,seeds,seconds,published_mean,published_std\n";
  for (const Exhibit::Row& row : exhibit.rows) {
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
      const Cell& cell = row.cells[column];
      const Json scores = scores_of(cell);
      const auto percent = [&](const char* part, const char* key) {
        return scores.at(part).is_null() ? "" : fmt::format("{:.2f}", 100 * scores.at(part).at(key).get<double>());
      };
      const auto published = [&](std::size_t at) {
        return at < cell.published.size() ? fmt::format("{}", cell.published[at]) : "";
      };
      const std::string ours = has_score(cell)
                                   ? fmt::format("{},{},{},{},{:.2f}", percent("test", "mean"), percent("test", "std"),
                                                 percent("val", "mean"), scores.at("test").at("runs").size(),
                                                 cell.result.at("seconds").get<double>())
                                   : ",,,,";
      text += fmt::format("{},{},{},{}\n", csv_text(row.label), csv_text(exhibit.columns[column]), ours,
                          fmt::format("{},{}", published(0), published(1)));
    }
  }
  return text;
}

Json exhibit_json(const Exhibit& exhibit) {
  Json cells = Json::array();
  for (const Exhibit::Row& row : exhibit.rows) {
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
      const Cell& cell = row.cells[column];
      cells.push_back({{"row", row.label},
                       {"column", exhibit.columns[column]},
                       {"options", cell.options},
                       {"result", cell.result}});
      for (std::size_t at = 0; at < cell.published.size(); ++at)
        cells.back()["published"][at == 0 ? "mean" : "std"] = cell.published[at] / 100;
      if (cell.published_minutes) cells.back()["published"]["seconds"] = 60 * *cell.published_minutes;
    }
  }
  return {{"format", "gda-table"}, {"version", 1}, {"name", exhibit.name}, {"title", exhibit.title}, {"cells", cells}};
}

}  // namespace gda
