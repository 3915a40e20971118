#include "datasets/label_table.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "datasets/csv.hpp"

namespace gda {
namespace {

struct Row {
  std::vector<std::string> cells;
  std::string place;
};

// "Label kind" names a column, but "Labelled people" starts a title.
bool names_labels(const std::string& name) {
  const std::string lower = lower_case(name);
  return lower.starts_with(lower.find(' ') == std::string::npos ? "label" : "label ");
}

bool is_header(const std::vector<std::string>& cells) {
  const auto names_other = [](const std::string& name) { return !name.empty() && !names_labels(name); };
  return std::ranges::any_of(cells, names_labels) && std::ranges::any_of(cells, names_other);
}

std::string_view without_brackets(std::string_view cell) {
  return cell.starts_with('<') && cell.ends_with('>') ? cell.substr(1, cell.size() - 2) : cell;
}

std::optional<int> find_node(std::span<const std::string> node_ids, std::string_view cell) {
  const std::string_view id = without_brackets(cell);
  const auto found = std::ranges::lower_bound(node_ids, id);
  if (found == node_ids.end() || *found != id) return std::nullopt;
  return static_cast<int>(found - node_ids.begin());
}

// Tables write one class as 1 here and as 1.0, 1,0 or 1E+00 there. Codes such as 007, 2E1 and 1,000 stay as they are.
std::string class_name(std::string_view cell) {
  constexpr double kLargestExact = 1e15;
  const bool has_comma = cell.ends_with(",0") || cell.ends_with(",00");
  if (has_comma || cell.find_first_of(".+-", 1) != std::string_view::npos) {
    const auto number = parse_number(cell, has_comma ? ',' : '.');
    if (number && std::abs(*number) < kLargestExact && *number == std::trunc(*number)) {
      return std::to_string(std::llround(*number));
    }
  }
  return std::string(without_brackets(cell));
}

int find_label_column(const CsvReader& csv) {
  const std::vector<std::string>& header = csv.header();
  if (std::ranges::count_if(header, names_labels) > 1) {
    refuse(csv.place(), "has several columns whose names start with \"label\"; keep one");
  }
  return static_cast<int>(std::ranges::find_if(header, names_labels) - header.begin());
}

// The column with the most nodes, so that a mistyped one is blamed on its own line. Labels can be nodes too.
int find_node_column(const std::string& origin, const std::vector<std::string>& header, const std::vector<Row>& rows,
                     std::span<const std::string> node_ids) {
  std::vector<int> nodes_in(header.size());
  for (const Row& row : rows) {
    for (std::size_t column = 0; column < header.size(); ++column) {
      if (!names_labels(header[column]) && find_node(node_ids, row.cells[column])) ++nodes_in[column];
    }
  }
  const auto most = std::ranges::max_element(nodes_in);
  if (*most == 0) {
    refuse(origin, "has no column of the graph's nodes; its first row is {}, and nodes have ids such as {}",
           listed(rows.front().cells), excerpt(node_ids.back()));
  }
  if (const auto rival = std::find(most + 1, nodes_in.end(), *most); rival != nodes_in.end()) {
    refuse(origin, "has nodes in both {} and {}; keep the column that the labels belong to",
           excerpt(header[most - nodes_in.begin()]), excerpt(header[rival - nodes_in.begin()]));
  }
  return static_cast<int>(most - nodes_in.begin());
}

}  // namespace

std::vector<LabelRow> read_label_table(const std::filesystem::path& file, std::span<const std::string> node_ids,
                                       Notes& notes) {
  CsvReader csv(file, is_header, "a column of nodes and one whose name starts with \"label\"", notes);
  const int label_column = find_label_column(csv);
  std::vector<Row> rows;
  while (csv.next()) rows.push_back({csv.cells(), csv.place()});
  if (rows.empty()) return {};

  const int node_column = find_node_column(file.string(), csv.header(), rows, node_ids);
  std::vector<LabelRow> labelled;
  for (const auto& [cells, place] : rows) {
    if (cells[node_column].empty()) refuse(place, "has no node; add its id or remove the row");
    const auto node = find_node(node_ids, cells[node_column]);
    if (!node) refuse(place, "{} is in no triple; correct it or remove the row", excerpt(cells[node_column]));
    labelled.push_back({*node, class_name(cells[label_column]), place});
  }
  return labelled;
}

}  // namespace gda
