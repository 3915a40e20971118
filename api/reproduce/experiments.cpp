#include "api/reproduce/experiments.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

namespace gda {
namespace {

using Json = nlohmann::json;

constexpr std::string_view kFiles[]{
#include "reproduce/autogda.toml.inc"
    ,
#include "reproduce/attacks.toml.inc"
    ,
#include "reproduce/best.toml.inc"
    ,
#include "reproduce/gams.toml.inc"
};

Json parse_toml(std::string_view text) {
  std::stringstream stream;
  stream << toml::json_formatter(toml::parse(text));
  return Json::parse(stream);
}

// A condition is a value, or a list of them.
bool meets(const Json& options, const Json& conditions) {
  return std::ranges::all_of(conditions.get<Json::object_t>(), [&](const auto& condition) {
    const Json allowed = condition.second.is_array() ? condition.second : Json::array({condition.second});
    return std::count(allowed.begin(), allowed.end(), options.value(condition.first, Json())) > 0;
  });
}

void apply_rules(Json& options, const Json& rules) {
  for (const Json& rule : rules) {
    if (meets(options, rule.value("where", Json::object()))) options.update(rule.at("use"));
  }
}

Cell cell_at(const Json& file, const Json& exhibit, const Json& row, std::size_t column, bool quick) {
  Cell cell{exhibit.value("use", Json::object())};
  cell.options.update(row);
  cell.options.update(exhibit.at("columns")[column]);
  for (const char* key : {"label", "published", "minutes", "shows"}) cell.options.erase(key);
  apply_rules(cell.options, file.at("rules"));
  if (quick) apply_rules(cell.options, file.at("quick"));
  if (row.contains("published")) cell.published = row.at("published").at(column).get<std::vector<double>>();
  if (row.contains("minutes")) cell.published_minutes = row.at("minutes").get<double>();
  cell.shows = row.value("shows", cell.shows);
  return cell;
}

void add_exhibits(const Json& file, bool quick, std::vector<Exhibit>& exhibits) {
  Json earlier;
  for (const Json& own : file.at("exhibits")) {
    const std::string name = own.at("name");
    Json& source = earlier[name] = own.contains("like") ? earlier.at(own.value("like", "")) : Json::object();
    source.update(own);
    Exhibit& exhibit = exhibits.emplace_back(Exhibit{source.value("experiment", name), name, source.at("title"),
                                                     source.value("note", ""), source.value("chart", ""),
                                                     source.value("verdicts", false)});
    for (const Json& column : source.at("columns")) exhibit.columns.push_back(column.at("label"));
    for (const Json& row : source.at("rows")) {
      exhibit.rows.push_back({row.at("label")});
      for (std::size_t column = 0; column < exhibit.columns.size(); ++column)
        exhibit.rows.back().cells.push_back(cell_at(file, source, row, column, quick));
    }
  }
}

}  // namespace

std::vector<Exhibit> all_exhibits(bool quick) {
  std::vector<Exhibit> exhibits;
  for (const std::string_view text : kFiles) add_exhibits(parse_toml(text), quick, exhibits);
  return exhibits;
}

}  // namespace gda
