#include "datasets/collections/number_lines.hpp"

#include <algorithm>
#include <cmath>

namespace gda {
namespace {

constexpr std::string_view kBlank = " \t\r\n\",;";

bool is_gap(char letter) {
  return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n' || letter == ';';
}

// Of a line without blanks at its ends: whether it has a gap with no comma beside it.
bool parts_without_commas(std::string line) {
  std::erase(line, '"');
  for (auto gap = line.begin(); (gap = std::find_if(gap, line.end(), is_gap)) != line.end();) {
    const auto after = std::find_if_not(gap, line.end(), is_gap);
    if (gap[-1] != ',' && *after != ',') return true;
    gap = after;
  }
  return false;
}

}  // namespace

NumberLines::NumberLines(std::string origin, std::string text, Notes& notes)
    : origin_(std::move(origin)),
      text_(std::move(text)),
      offset_(text_.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0) {
  constexpr int kLongestHeading = 5;
  for (int headings = 0; offset_ < text_.size();) {
    const std::size_t start = offset_;
    std::string_view line = take_line();
    if (line.find_first_not_of(kBlank) == std::string_view::npos) continue;
    line = line.substr(0, line.find_last_not_of(kBlank) + 1).substr(line.find_first_not_of(kBlank));
    if (!parse_number(line.substr(0, line.find_first_of(kBlank))) && headings++ < kLongestHeading) {
      notes.push_back(fmt::format("Skipped {} as a heading: {}.", place(), excerpt(line)));
      heading_ = fmt::format("; line {}, {}, is no number and was taken for a heading", line_, excerpt(line));
      continue;
    }
    commas_part_ = !parts_without_commas(std::string(line));
    offset_ = start;
    --line_;
    break;
  }
}

std::string_view NumberLines::take_line() {
  const std::string_view line = first_line(std::string_view(text_).substr(offset_));
  offset_ += line.size();
  ++line_;
  return line;
}

bool NumberLines::next() {
  const auto parts = [&](char letter) { return is_gap(letter) || (letter == ',' && commas_part_); };
  values_.clear();
  while (values_.empty() && offset_ < text_.size()) {
    const std::string_view line = take_line();
    for (auto first = line.begin(); (first = std::find_if_not(first, line.end(), parts)) != line.end();) {
      // A quoted cell may hold a comma.
      const bool is_quoted = *first == '"';
      const auto last = is_quoted ? std::find(++first, line.end(), '"') : std::find_if(first, line.end(), parts);
      const std::string_view cell(std::find_if_not(first, last, is_gap), last);
      auto value = parse_number(cell);
      if (!value) value = parse_number(cell, ',');
      if (!value) refuse(place(), "{} is not a finite number", excerpt(cell));
      values_.push_back(*value);
      first = last + static_cast<int>(is_quoted && last != line.end());
    }
  }
  return !values_.empty();
}

int NumberLines::whole(int index, std::string_view what, std::int64_t least, std::int64_t most) const {
  if (index >= size()) refuse(place(), "ends before {}", what);
  const double value = values_[index];
  if (value != std::floor(value) || value < static_cast<double>(least) || value > static_cast<double>(most))
    refuse(place(), "{} is {}, and must be a whole number from {} to {}", what, value, least, most);
  return static_cast<int>(value);
}

float NumberLines::label(int index) const {
  constexpr int kLargestExact = 1 << std::numeric_limits<float>::digits;
  return static_cast<float>(whole(index, "a label", -kLargestExact, kLargestExact));
}

float NumberLines::attribute(int index) const {
  if (std::abs(values_[index]) > std::numeric_limits<float>::max())
    refuse(place(), "{} does not fit a 32-bit float; scale that attribute down", values_[index]);
  return static_cast<float>(values_[index]);
}

}  // namespace gda
