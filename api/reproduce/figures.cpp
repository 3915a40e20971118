// The kinds of chart that an experiment file may ask for.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "api/reproduce/cells.hpp"
#include "api/reproduce/render.hpp"
#include "api/reproduce/svg.hpp"
#include "augment/operations/operation.hpp"

namespace gda {
namespace {

using Json = nlohmann::json;

double test_mean(const Cell& cell) {
  return cell.result.is_null() ? NAN : scores_of(cell).at("test").at("mean").get<double>();
}

// Of the first cell.
Json list_at(const Exhibit& exhibit, const char* pointer) {
  const Json& result = exhibit.rows.front().cells.front().result;
  return result.is_null() ? Json::array() : result.at(Json::json_pointer(pointer));
}

// A series over the communities, whose entries in `list` each have `key`.
void add_by_community(Chart& chart, const std::string& name, const Json& list, const auto& key) {
  chart.axis = "Community, largest first";
  chart.categories.clear();
  Series& series = chart.series.emplace_back(Series{name});
  for (const Json& entry : list) {
    chart.categories.push_back(std::to_string(series.values.size()));
    series.values.push_back(entry.at(key));
  }
}

std::vector<Chart> profile_charts(const Exhibit& exhibit) {
  std::vector<Chart> charts;
  for (const auto& [key, title] : {std::pair{"degree", "Mean degree"},
                                   {"triangles", "Mean triangles"},
                                   {"closeness", "Mean harmonic closeness"},
                                   {"homophily", "Homophily"}}) {
    add_by_community(charts.emplace_back(Chart{title}), key, list_at(exhibit, "/profiles"), key);
  }
  return charts;
}

// The second finalist is PPO's likeliest policy.
std::vector<Chart> policy_charts(const Exhibit& exhibit) {
  Chart chart{"Magnitude, %"};
  for (std::size_t index = 0; index < paper_operations().size(); ++index)
    add_by_community(chart, std::string(paper_operations()[index].name), list_at(exhibit, "/finalists/1/communities"),
                     index);
  return {chart};
}

// Each model's rows begin with its plain one, and all models have the same methods.
std::vector<Chart> gain_charts(const Exhibit& exhibit) {
  std::vector<Chart> charts;
  for (std::size_t column = 0; column < exhibit.columns.size(); ++column) {
    Chart& chart = charts.emplace_back(Chart{exhibit.columns[column] + ": relative gain, %", "Backbone"});
    double plain = NAN;
    for (const Exhibit::Row& row : exhibit.rows) {
      const Cell& cell = row.cells[column];
      const std::string method = cell.options.at("method");
      if (method == "none") {
        plain = test_mean(cell);
        chart.categories.push_back(row.label);
        continue;
      }
      if (chart.categories.size() == 1) chart.series.push_back({method});
      std::ranges::find(chart.series, method, &Series::name)->values.push_back(100 * (test_mean(cell) / plain - 1));
    }
  }
  return charts;
}

std::vector<Chart> sensitivity_charts(const Exhibit& exhibit) {
  Chart scores{.title = "Test accuracy, %", .axis = "Communities", .categories = exhibit.columns, .lines = true};
  Chart modularity = scores;
  modularity.title = "Modularity";
  for (const Exhibit::Row& row : exhibit.rows) {
    scores.series.push_back({row.label});
    modularity.series.push_back({row.label});
    for (const Cell& cell : row.cells) {
      scores.series.back().values.push_back(100 * test_mean(cell));
      modularity.series.back().values.push_back(cell.result.is_null() ? NAN
                                                                      : cell.result.at("modularity").get<double>());
    }
  }
  return {scores, modularity};
}

std::vector<Chart> time_charts(const Exhibit& exhibit) {
  std::vector<Chart> charts;
  for (const Exhibit::Row& row : exhibit.rows) {
    Chart& chart = charts.emplace_back(Chart{.title = row.label + ": test accuracy, %",
                                             .axis = "Search time",
                                             .series = {{"augmented"}, {"tuned"}, {"plain"}},
                                             .lines = true});
    for (const Cell& cell : row.cells) {
      if (cell.result.is_null()) continue;
      chart.categories.push_back(fmt::format("{:.0f} s", cell.result.at("search_seconds").get<double>()));
      for (Series& series : chart.series)
        series.values.push_back(100 * cell.result.at(series.name).at("test").at("mean").get<double>());
    }
  }
  return charts;
}

// The first row, and every third of the others back from the last. A point is the mean of ten epochs.
std::vector<Chart> curve_charts(const Exhibit& exhibit) {
  constexpr std::size_t kWindow = 10;
  std::vector<Chart> charts;
  for (std::size_t column = 0; column < exhibit.columns.size(); ++column) {
    Chart& chart = charts.emplace_back(
        Chart{.title = exhibit.columns[column] + ": test accuracy, %", .axis = "Epoch", .lines = true});
    for (std::size_t row = 0; row < exhibit.rows.size(); ++row) {
      if (row > 0 && (exhibit.rows.size() - 1 - row) % 3 != 0) continue;
      std::vector<double>& means = chart.series.emplace_back(Series{exhibit.rows[row].label}).values;
      const Json& result = exhibit.rows[row].cells[column].result;
      const auto curve = result.is_null() ? std::vector<double>() : result.at("curve").get<std::vector<double>>();
      for (std::size_t first = 0; first < curve.size(); first += kWindow) {
        const auto window = std::span(curve).subspan(first, std::min(kWindow, curve.size() - first));
        means.push_back(100 * std::accumulate(window.begin(), window.end(), 0.0) / static_cast<double>(window.size()));
        if (chart.categories.size() < means.size())
          chart.categories.push_back(means.size() % 2 == 0 ? std::to_string(first + window.size()) : "");
      }
    }
  }
  return charts;
}

}  // namespace

std::string exhibit_svg(const Exhibit& exhibit) {
  const std::map<std::string, std::vector<Chart> (*)(const Exhibit&)> kinds{
      {"profiles", profile_charts}, {"policy", policy_charts}, {"gains", gain_charts},
      {"time", time_charts},        {"curves", curve_charts},  {"sensitivity", sensitivity_charts}};
  return charts_svg(exhibit.title, kinds.at(exhibit.chart)(exhibit));
}

}  // namespace gda
