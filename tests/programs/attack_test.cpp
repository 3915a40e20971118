#include "datasets/load.hpp"
#include "tests/programs/shell.hpp"

namespace gda::test {
namespace {

TEST_CASE("an attacked graph keeps all but its edges, and every command reads it") {
  const Shell shell;
  shell.write("nodes.csv",
              "id,label,split,age\n007,cat,train,1\n=A1,dog,train,2\neve,cat,val,3\nzoë,dog,test,4\nal,,,5\n");
  shell.write("edges.csv", "source,target\n007,eve\n=A1,zoë\nal,eve\nal,zoë\n");
  CHECK(shell.json("gdarun attack . --method dice --rate 1 --out a").at("flips") == 4);
  const Dataset clean = load_dataset({shell.folder()}), attacked = load_dataset({shell.folder() + "/a"});
  CHECK((attacked.graph != clean.graph));
  CHECK((std::tie(attacked.node_ids, attacked.class_names, attacked.feature_names, attacked.features, attacked.labels,
                  attacked.split) ==
         std::tie(clean.node_ids, clean.class_names, clean.feature_names, clean.features, clean.labels, clean.split)));
  CHECK(shell.read("a/flips.csv").find("'=A1") != std::string::npos);
  shell.check_refusal("gdarun attack . --method dice --rate 1 --out . --overwrite", "is the data");
  shell.check_refusal("gdarun attack a/graph.npz --method dice --rate 1 --out a --overwrite", "is the data");
  shell.check_refusal("gdarun attack a --method dice --rate 1 --out . --overwrite", "empty folder");
  shell.json("gdarun train a --method elastic --epochs 2 --out r");
  CHECK(shell.read("r/predictions.csv").find("\n007,") != std::string::npos);
}

TEST_CASE("an attack goes on from its flips or another folder's, and only from those of the same attack") {
  const Shell shell;
  const std::string command = "gdarun attack demo --method metattack --rate ";
  shell.json(command + "0.002 --out whole");
  CHECK(shell.json(command + "0.001 --out part --from whole").at("reused") == 4);
  shell.check_refusal(command + "0.002 --out part", "--resume");
  shell.check_refusal(command + "0.002 --out part --resume --seed 1", "seed");
  shell.check_refusal(command + "0.002 --out part --resume --no-degree-test", "degree_test");
  shell.check_refusal("gdarun attack whole --method metattack --rate 0.002 --out other --from part", "another graph");

  // As a kill leaves it.
  auto log = nlohmann::json::parse(shell.read("whole/attack.json"));
  log["flips"] = {log["flips"][0], log["flips"][1]};
  shell.write("part/attack.json", log.dump());
  CHECK(shell.json(command + "0.002 --out part --resume").at("reused") == 2);
  for (const std::string name : {"/attack.json", "/flips.csv", "/graph.npz"})
    CHECK((shell.read("part" + name) == shell.read("whole" + name)));

  log["flips"][0][1] = 1200;
  shell.write("part/attack.json", log.dump());
  shell.check_refusal(command + "0.002 --out part --resume", "damaged");
  shell.write("part/attack.json", R"({"flips":)" + std::string(100'000, '[') + std::string(100'000, ']') + "}");
  shell.check_refusal(command + "0.002 --out part --resume", "nested");
  shell.check_refusal(command + "30 --out other", "from 0 to 1");
  shell.check_refusal(command + "0 --out other", "less than one flip");
  CHECK(!shell.has("other"));
}

}  // namespace
}  // namespace gda::test
