#pragma once

#include <span>

#include "datasets/input.hpp"

namespace gda {

// A text of numbers, a line at a time. Commas, semicolons, tabs or spaces part them; but where anything other than a
// comma parts the first two, a comma is a decimal mark. Empty lines are skipped, and so is a heading, with a note.
class NumberLines {
 public:
  NumberLines(std::string origin, std::string text, Notes& notes);

  bool next();
  int size() const { return static_cast<int>(values_.size()); }
  // These refuse what is out of range. `what` names it.
  int whole(int index, std::string_view what, std::int64_t least, std::int64_t most) const;
  float label(int index) const;
  float attribute(int index) const;

  const std::string& origin() const { return origin_; }
  std::string place() const { return fmt::format("{}, line {}", origin_, line_); }
  // The end of a message that lines are missing, if one was skipped.
  const std::string& heading() const { return heading_; }

 private:
  std::string_view take_line();

  std::string origin_;
  std::string text_;
  std::string heading_;
  std::size_t offset_ = 0;
  std::int64_t line_ = 0;
  bool commas_part_ = true;
  std::vector<double> values_;
};

}  // namespace gda
