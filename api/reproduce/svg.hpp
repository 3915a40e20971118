// Bar and line charts as SVG.
#pragma once

#include <string>
#include <vector>

namespace gda {

struct Series {
  std::string name;
  std::vector<double> values;  // one for each category; NaN for none
};

struct Chart {
  std::string title;
  std::string axis;  // what the categories are
  std::vector<std::string> categories;
  std::vector<Series> series;
  bool lines = false;  // bars start at zero, and lines need not
};

// Two to a row.
std::string charts_svg(const std::string& title, const std::vector<Chart>& charts);

}  // namespace gda
