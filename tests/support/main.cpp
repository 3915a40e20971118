#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <cstdio>
#include <cstdlib>
#include <string_view>

int main(int argc, char** argv) {
  constexpr int kSkipped = 77;  // CTest's SKIP_RETURN_CODE
  for (int index = 1; index < argc; ++index) {
    if (std::string_view(argv[index]) == "--test-suite=real_data" && std::getenv("GDA_DATA") == nullptr) {
      std::puts("skipped: GDA_DATA does not name the folder of real data sets");
      return kSkipped;
    }
  }
  return doctest::Context(argc, argv).run();
}
