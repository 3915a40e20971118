#include "datasets/json.hpp"

#include "datasets/input.hpp"

namespace gda {

nlohmann::ordered_json parse_json(std::string_view text, std::string_view origin) {
  using Json = nlohmann::ordered_json;
  const auto refuse_deep_nesting = [&](int depth, Json::parse_event_t /*event*/, const Json& /*parsed*/) {
    constexpr int kDeepest = 16;
    if (depth > kDeepest) refuse(origin, "is nested more deeply than the limit of {}", kDeepest);
    return true;
  };
  try {
    return Json::parse(text, refuse_deep_nesting);
  } catch (const Json::exception& error) {
    refuse(origin, "is not valid JSON: {}", error.what());
  }
}

}  // namespace gda
