// An exhibit as text. Cells that have not run are left blank.
#pragma once

#include "api/reproduce/experiments.hpp"

namespace gda {

std::string exhibit_markdown(const Exhibit& exhibit);
// A line, or an object, for each cell.
std::string exhibit_csv(const Exhibit& exhibit);
nlohmann::json exhibit_json(const Exhibit& exhibit);
std::string exhibit_svg(const Exhibit& exhibit);

}  // namespace gda
