#include "datasets/split.hpp"

#include <algorithm>
#include <utility>

#include "core/random.hpp"
#include "datasets/input.hpp"
#include "datasets/json.hpp"

namespace gda {
namespace {

constexpr int kVersion = 1;

std::vector<int> node_list(const std::string& origin, const nlohmann::ordered_json& root, const char* key) {
  const auto list = root.find(key);
  if (list == root.end() || !list->is_array()) {
    refuse(origin, "has no list {}; a split needs idx_train, idx_val and idx_test", key);
  }
  std::vector<int> nodes;
  for (const auto& item : *list) {
    if (!item.is_number_unsigned() || item.get<std::uint64_t>() > kMaxCount) {
      refuse(origin, "item {} of {} is not a node number (a whole number from 0)", nodes.size() + 1, key);
    }
    nodes.push_back(item.get<int>());
  }
  return nodes;
}

}  // namespace

Split sorted_split(std::vector<int> train, std::vector<int> val, std::vector<int> test) {
  for (auto* part : {&train, &val, &test}) std::ranges::sort(*part);
  return {std::move(train), std::move(val), std::move(test)};
}

Split stratified_split(std::span<const int> labels, int classes, std::uint64_t seed) {
  std::vector<std::vector<int>> members(classes);
  for (int node = 0; node < std::ssize(labels); ++node) {
    if (labels[node] != kUnlabelled) members[labels[node]].push_back(node);
  }
  Random random(seed, Stream::kSplit);
  Split split;
  for (auto& nodes : members) {
    random.shuffle(nodes);
    const auto fifth = (std::ssize(nodes) + 2) / 5;  // to the nearest, which leaves every class a training node
    split.val.insert(split.val.end(), nodes.begin(), nodes.begin() + fifth);
    split.test.insert(split.test.end(), nodes.begin() + fifth, nodes.begin() + 2 * fifth);
    split.train.insert(split.train.end(), nodes.begin() + 2 * fifth, nodes.end());
  }
  return sorted_split(std::move(split.train), std::move(split.val), std::move(split.test));
}

std::vector<Split> stratified_folds(std::span<const int> items, std::span<const int> labels, int folds,
                                    std::uint64_t seed) {
  constexpr int kValidationEvery = 10;
  Random random(seed, Stream::kSplit);
  std::vector<int> order(items.begin(), items.end());
  const auto shuffle_within_classes = [&](std::vector<int>& list) {
    random.shuffle(list);
    std::ranges::stable_sort(list, {}, [&](int item) { return labels[item]; });
  };
  shuffle_within_classes(order);
  std::vector<Split> splits;
  for (int fold = 0; fold < folds; ++fold) {
    Split split;
    std::vector<int> rest;
    for (int dealt = 0; dealt < std::ssize(order); ++dealt)
      (dealt % folds == fold ? split.test : rest).push_back(order[dealt]);
    shuffle_within_classes(rest);
    // A class's first trains, and its second validates.
    for (int index = 0, rank = 0; index < std::ssize(rest); ++index) {
      rank = index > 0 && labels[rest[index]] == labels[rest[index - 1]] ? rank + 1 : 0;
      (rank % kValidationEvery == 1 ? split.val : split.train).push_back(rest[index]);
    }
    splits.push_back(sorted_split(std::move(split.train), std::move(split.val), std::move(split.test)));
  }
  return splits;
}

Split read_split(const std::filesystem::path& file) {
  const std::string origin = file.string();
  const auto root = parse_json(read_file(file), origin);
  if (const auto version = root.find("version"); version != root.end() && *version != kVersion) {
    refuse(origin, "is not a split of version {}; read it with the newer gda that wrote it", kVersion);
  }
  return sorted_split(node_list(origin, root, "idx_train"), node_list(origin, root, "idx_val"),
                      node_list(origin, root, "idx_test"));
}

std::string split_json(const Split& split) {
  const nlohmann::json root{
      {"version", kVersion}, {"idx_train", split.train}, {"idx_val", split.val}, {"idx_test", split.test}};
  return root.dump() + '\n';
}

}  // namespace gda
