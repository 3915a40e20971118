#pragma once

#include <string>

#include "datasets/csv.hpp"

namespace gda {

// Reads the numbers of one file, whose decimal mark is a point or a comma. A cell such as 1,234 could also have a
// thousands separator, so it counts only when another cell, such as 0,5, shows what the mark means.
class CsvNumbers {
 public:
  explicit CsvNumbers(const CsvReader& csv) : csv_(csv) {}

  // From the reader's current row.
  float read(int column);
  // Call after the last row: refuses a file whose cells left the mark's meaning open.
  void finish() const;

 private:
  struct Mark {
    std::string first_place;  // empty until a cell has this mark
    std::string first_cell;
    bool is_decimal = false;
  };

  const CsvReader& csv_;
  Mark point_;
  Mark comma_;
};

}  // namespace gda
