#include "datasets/csv_numbers.hpp"

#include <cmath>
#include <limits>

namespace gda {
namespace {

bool could_group_thousands(std::string_view number, std::size_t mark) {
  const std::size_t first_digit = number.find_first_not_of("+-");
  return mark > first_digit && mark - first_digit <= 3 && number[first_digit] != '0' && number.size() == mark + 4 &&
         number.find_first_of("eE") == std::string_view::npos;
}

}  // namespace

float CsvNumbers::read(int column) {
  const std::string& cell = csv_.cell(column);
  if (cell.empty())
    refuse(csv_.place(column), "is blank, but a feature needs a number; fill it in or remove the column");
  const std::size_t mark_at = cell.find_first_of(".,");
  const bool has_comma = mark_at != std::string::npos && cell[mark_at] == ',';
  const auto value = parse_number(cell, has_comma ? ',' : '.');
  if (!value || std::abs(*value) > std::numeric_limits<float>::max()) {
    refuse(csv_.place(column),
           "{} is not a plain number that fits a 32-bit float, such as -1234.5; every column but id, label and split "
           "is a feature, so rewrite it or remove the column",
           excerpt(cell));
  }
  if (mark_at != std::string::npos) {
    Mark& mark = has_comma ? comma_ : point_;
    const Mark& other = has_comma ? point_ : comma_;
    if (!other.first_place.empty()) {
      refuse(csv_.place(column), "{} has another mark than {} ({}); use one decimal mark and no thousands separators",
             excerpt(cell), excerpt(other.first_cell), other.first_place);
    }
    if (mark.first_place.empty()) mark = {csv_.place(column), cell};
    mark.is_decimal = mark.is_decimal || !could_group_thousands(cell, mark_at);
  }
  return static_cast<float>(*value);
}

void CsvNumbers::finish() const {
  // Only the locales that separate cells with semicolons group thousands with points.
  for (const Mark* mark : {&comma_, csv_.delimiter() == ';' ? &point_ : &comma_}) {
    if (mark->first_place.empty() || mark->is_decimal) continue;
    refuse(mark->first_place,
           "{} could have a decimal mark or a thousands separator; remove the separators, or add a fourth decimal",
           excerpt(mark->first_cell));
  }
}

}  // namespace gda
