#pragma once

#include <doctest/doctest.h>

#include <cstdlib>
#include <filesystem>
#include <string_view>

namespace gda::test {

// For cases in TEST_SUITE("real_data").
inline std::filesystem::path real_data(std::string_view name) {
  const char* folder = std::getenv("GDA_DATA");
  REQUIRE_MESSAGE(folder != nullptr, "set GDA_DATA, or leave these cases out with --test-suite-exclude=real_data");
  return std::filesystem::path(folder) / name;
}

}  // namespace gda::test
