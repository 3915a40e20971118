// Which graphs of a TU set were made by swapping: a heading, and then each graph's two parents, or zeros. Graphs are
// numbered from 1, as in the other files.
#include "datasets/collections/formats.hpp"

namespace gda {
namespace {

constexpr std::string_view kHeading = "gda-parents version 1";

}  // namespace

std::string parents_text(const Collection& collection) {
  std::string text = fmt::format("{}\n", kHeading);
  for (const auto& parents : collection.parents) {
    const auto [host, donor] = parents.value_or(Parents{-1, -1});
    text += fmt::format("{}, {}\n", host + 1, donor + 1);
  }
  return text;
}

void read_parents(std::string text, const std::string& origin, Collection& collection) {
  const std::size_t heading = text.find(kHeading);
  if (heading == std::string::npos)
    refuse(origin, "does not begin with {}, which is what this gda reads", excerpt(kHeading));
  NumberLines lines(origin, std::move(text.erase(heading, kHeading.size())), collection.notes);
  int listed = 0;
  for (; lines.next() && listed < collection.size(); ++listed) {
    if (lines.whole(0, "a parent", 0, collection.size()) == 0) continue;
    collection.parents[listed] = {lines.whole(0, "a parent", 1, collection.size()) - 1,
                                  lines.whole(1, "a parent", 1, collection.size()) - 1};
  }
  if (listed < collection.size() || lines.size() > 0)
    refuse(origin, "does not list {}; was the set edited after it was swapped?", counted(collection.size(), "graph"));
  for (int graph = 0; graph < collection.size(); ++graph) {
    const auto& parents = collection.parents[graph];
    const auto is_fit = [&](int parent) {
      return !collection.parents[parent] && collection.labels[parent] == collection.labels[graph];
    };
    if (parents && !std::ranges::all_of(*parents, is_fit))
      refuse(origin, "the parents of graph {} are not two originals of its class", graph + 1);
  }
}

}  // namespace gda
