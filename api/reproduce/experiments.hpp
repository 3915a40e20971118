// The tables and figures that the experiment files describe. Each is a grid of cells, and a cell is one command.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

namespace gda {

inline constexpr const char* kAugmentedRow = "augmented";

struct Cell {
  nlohmann::json options;
  std::vector<double> published;  // the mean and the deviation in percent, as far as they are known
  std::optional<double> published_minutes;
  std::string shows = kAugmentedRow;  // which of a search's rows
  nlohmann::json result;              // null until it has run
};

struct Exhibit {
  struct Row {
    std::string label;
    std::vector<Cell> cells;
  };

  std::string experiment;  // what a user asks for
  std::string name;        // of its files
  std::string title;
  std::string note;
  std::string chart;      // empty for none
  bool verdicts = false;  // whether its table has a line for each cell, which is a default search
  std::vector<std::string> columns;
  std::vector<Row> rows;
};

std::vector<Exhibit> all_exhibits(bool quick);

}  // namespace gda
