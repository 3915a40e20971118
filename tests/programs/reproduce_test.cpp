#include <algorithm>

#include "tests/programs/shell.hpp"
#include "tests/support/real_data.hpp"

namespace gda::test {
namespace {

TEST_CASE("reproduce refuses what it does not know before it reads any data") {
  const Shell shell;
  shell.check_refusal("gdarun reproduce", "TABLE");
  shell.check_refusal("gdarun reproduce autogda-9", "autogda-figures");
  shell.check_refusal("gdarun reproduce autogda-7 --data cora", "mutag-rdf");
  shell.check_refusal("gdarun fetch absent", "citeseer");
  CHECK(!shell.has("runs"));
}

TEST_SUITE("real_data") {
  TEST_CASE("a quick reproduction fills every cell and draws every figure") {
    const Shell shell;
    const nlohmann::json report = shell.json(
        "gdarun reproduce autogda-1 autogda-2 autogda-3 autogda-6 autogda-7 autogda-figures best gams-2 gams-3 "
        "gams-search --quick");
    REQUIRE(report.at("tables").size() == 22);
    for (const nlohmann::json& table : report.at("tables")) {
      const std::string name = table.at("name");
      for (const nlohmann::json& cell : table.at("cells")) CHECK_MESSAGE(cell.at("result").at("seconds") > 0, name);
      const std::string stem = "runs/reproduce-quick/" + name;
      CHECK(nlohmann::json::parse(shell.read(stem + ".json")) == table);
      CHECK(shell.read(stem + ".md").find("–") == std::string::npos);
      if (table.at("cells").size() > 1)
        CHECK(std::ranges::count(shell.read(stem + ".csv"), '\n') == table.at("cells").size() + 1);
      if (name.find("figure") == std::string::npos && !name.starts_with("gams-2")) continue;
      const std::string figure = shell.read(stem + ".svg");
      CHECK(figure.find("fill=\"#0072b2\"") != std::string::npos);
      CHECK(figure.find("nan") == std::string::npos);
    }
  }

  TEST_CASE("a reproduction runs the cells that pass its filters, and goes on from the last that it finished") {
    const Shell shell;
    const std::string command = "gdarun reproduce autogda-7 --quick --out r --data AIFB";
    const auto results = [](const nlohmann::json& report) {
      std::vector<nlohmann::json> done;
      for (const nlohmann::json& cell : report.at("tables").at(0).at("cells")) {
        if (!cell.at("result").is_null()) done.push_back(cell.at("result"));
      }
      return done;
    };
    const auto first = results(shell.json(command + " --method none,adaedge"));
    REQUIRE(first.size() == 2);
    const auto all = results(shell.json(command));
    REQUIRE(all.size() == 4);
    CHECK(all[0] == first[0]);  // even its time
    CHECK(all[1] == first[1]);
    CHECK(all[0].at("test") ==
          shell.json(fmt::format("gdarun train '{}' --epochs 1", real_data("aifb").string())).at("test"));
  }
}

}  // namespace
}  // namespace gda::test
