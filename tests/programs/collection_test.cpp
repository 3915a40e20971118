#include "datasets/collections/formats.hpp"
#include "tests/programs/shell.hpp"
#include "tests/support/collections.hpp"

namespace gda::test {
namespace {

void write_set(const Shell& shell, const std::string& name, const Collection& collection) {
  write_tu_text(collection, shell.write(name + "/README.txt", "").parent_path(), name);
}

TEST_CASE("swap writes a set that every command reads, says what it could not make, and loses no file") {
  const Shell shell;
  write_set(shell, "set", awkward_collection(30, 3, true));
  const std::string swap = "gdarun swap set --grow ";
  shell.write("more/.raw.2000000000/more_A.txt", "");  // no process has that number
  CHECK(shell.json(swap + "100 --out more").at("made") == 30);
  CHECK(!shell.has("more/.raw.2000000000"));
  const nlohmann::json info = shell.json("gdarun info more");
  CHECK((info.at("graphs") == 60 && info.at("originals") == 30 && info.at("features") == 4 && info.at("classes") == 3));
  CHECK(shell.has("more/raw/more_edge_labels.txt"));
  CHECK(shell.json("gdarun train more --epochs 1 --folds 3").at("test").at("runs").size() == 3);

  shell.check_refusal(swap + "100 --out more", "--overwrite");
  shell.check_refusal(swap + "100 --out set --overwrite", "is the data");
  shell.check_refusal("gdarun swap more --grow 1 --out set --overwrite", "no swapped set's");
  CHECK(shell.run(swap + "5000 --out more --overwrite").out.find("short of the 1500") != std::string::npos);
  shell.write("more/raw/more_notes.txt", "");
  shell.check_refusal(swap + "100 --out more --overwrite", "no swapped set's");
  std::filesystem::remove(shell.folder() + "/more/raw/more_notes.txt");
  shell.write("more/processed/data.pt", "");
  shell.check_refusal(swap + "100 --out more --overwrite", "go on loading");
  shell.check_refusal("gdarun swap demo --grow 100 --out other", "one graph");
  CHECK(!shell.has("other"));
}

TEST_CASE("a collection's run folder predicts, and its policy trains, as the run did") {
  const Shell shell;
  write_set(shell, "set", awkward_collection(40, 2, true));
  write_set(shell, "bare", awkward_collection(4, 2, false));
  const std::string brief = " --epochs 2 --folds 2 --hidden 8";
  for (const std::string command : {"train set --method graphcl --set pretrain=3", "search set --budget 1",
                                    "train set --model gcn --method gams --set grow=50"}) {
    const nlohmann::json report = shell.json(fmt::format("gdarun {}{} --out run --overwrite", command, brief));
    CHECK_MESSAGE(shell.run("gdarun predict run set").out == shell.read("run/predictions.csv"), command);
    if (command.ends_with("grow=50"))
      CHECK(shell.json("gdarun train set --model gcn --policy run" + brief).at("test") == report.at("test"));
  }
  shell.check_refusal("gdarun predict run bare", "the model needs 1 and 1");
  std::filesystem::remove(shell.folder() + "/set/set_graph_labels.txt");
  CHECK(shell.json("gdarun predict run set").at("labels").size() == 40);
  shell.check_refusal("gdarun train set", "no labels");

  shell.check_refusal("gdarun train bare", "fewer --folds");
  Collection lopsided = awkward_collection(60, 2, false);
  for (int graph = 0; graph < lopsided.size(); ++graph) lopsided.labels[graph] = static_cast<int>(graph < 5);
  write_set(shell, "lopsided", lopsided);
  shell.check_refusal("gdarun train lopsided", "in every fold");
  shell.check_refusal("gdarun train bare --model gat --folds 2", "classifies nodes");
  shell.check_refusal("gdarun train bare --method dropedge", "gams or graphcl");
  shell.check_refusal("gdarun search bare --communities 2", "for one graph");
  shell.check_refusal("gdarun train demo --method gams", "for a collection");
  shell.check_refusal("gdarun train demo --model gin", "a collection");
  shell.check_refusal("gdarun train demo --folds 3", "for a collection");
  shell.write("run/policy.json", R"({"format":"gda-graph-policy","version":1,"policy":{"grow":1.5}})");
  shell.check_refusal("gdarun train bare --policy run", "grow must be a whole number");
  nlohmann::json model = nlohmann::json::parse(shell.read("run/graph-model.json"));
  model["hidden"] = 9;
  shell.write("run/graph-model.json", model.dump());
  shell.check_refusal("gdarun predict run set", "does not fit");
}

}  // namespace
}  // namespace gda::test
