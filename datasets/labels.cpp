#include "datasets/labels.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>
#include <utility>
#include <vector>

#include "datasets/input.hpp"

namespace gda {
namespace {

// "NA" may be a region and "a" may differ from "A", so such names stay classes, but not in silence.
void note_doubtful_names(Dataset& dataset) {
  std::map<std::string, std::string> name_of_spelling;
  for (const std::string& name : dataset.class_names) {
    const auto number = parse_number(name);
    const std::string spelling = number ? fmt::format("{}", *number) : lower_case(name);
    for (const char* word : {"na", "n/a", "#n/a", "nan", "null", "none", "?", "-"}) {
      if (spelling != word) continue;
      dataset.notes.push_back(fmt::format("Read {} as a class; leave a label blank if it is unknown.", excerpt(name)));
    }
    if (const auto [twin, is_new] = name_of_spelling.emplace(spelling, name); !is_new) {
      dataset.notes.push_back(
          fmt::format("Read {} and {} as different classes.", excerpt(twin->second), excerpt(name)));
    }
  }
}

}  // namespace

void set_labels(Dataset& dataset, std::span<const std::string> names) {
  std::unordered_map<std::string_view, int> label_of{{"", kUnlabelled}};
  std::vector<std::pair<double, std::string_view>> classes;
  for (const std::string& name : names) {
    if (label_of.try_emplace(name).second) classes.emplace_back(parse_number(name).value_or(INFINITY), name);
  }
  std::ranges::sort(classes);
  for (const auto& [value, name] : classes) {
    label_of[name] = static_cast<int>(dataset.class_names.size());
    dataset.class_names.emplace_back(name);
  }
  for (const std::string& name : names) dataset.labels.push_back(label_of[name]);
  note_doubtful_names(dataset);
}

void set_labels(Dataset& dataset, std::span<const int> numbers) {
  std::vector<std::string> names;
  names.reserve(numbers.size());
  for (const int number : numbers) names.push_back(number == -1 ? "" : std::to_string(number));
  set_labels(dataset, names);
  if (const auto unknown = std::ranges::count(numbers, -1); unknown > 0) {
    dataset.notes.push_back(fmt::format("Read the label -1 of {} as unknown.", counted(unknown, "node")));
  }
}

}  // namespace gda
