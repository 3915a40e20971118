#include "datasets/ntriples.hpp"

#include <serd/serd.h>
#include <tsl/robin_map.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <memory>
#include <optional>
#include <utility>

#include "datasets/gzip.hpp"

namespace gda {
namespace {

using Triple = std::array<std::string, 3>;

std::string_view text_of(const SerdNode& node) { return {reinterpret_cast<const char*>(node.buf), node.n_bytes}; }

// One spelling for all the ways to escape a literal, and one that stays on a line.
std::string literal_id(const SerdNode& literal, const SerdNode* datatype, const SerdNode* language) {
  constexpr std::string_view kEscaped = "\"\\\n\r";
  constexpr std::string_view kEscapes = "\"\\nr";
  std::string id = "\"";
  for (const char byte : text_of(literal)) {
    const auto escape = kEscaped.find(byte);
    id += escape == std::string_view::npos ? std::string{byte} : std::string{'\\', kEscapes[escape]};
  }
  id += '"';
  if (datatype != nullptr) id += fmt::format("^^<{}>", text_of(*datatype));
  if (language != nullptr) id += fmt::format("@{}", lower_case(text_of(*language)));
  return id;
}

// An IRI starts with a letter, so the three kinds of node never share an id.
std::string node_id(const SerdNode& node, const SerdNode* datatype = nullptr, const SerdNode* language = nullptr) {
  if (node.type == SERD_LITERAL) return literal_id(node, datatype, language);
  return fmt::format("{}{}", node.type == SERD_BLANK ? "_:" : "", text_of(node));
}

// Feeds serd one line at a time, so that every fault has a line and none can swallow the lines after it.
class LineParser {
 public:
  explicit LineParser(std::string origin) : origin_(std::move(origin)) {}

  // Nothing for a blank line or a comment.
  std::optional<Triple> parse_next(std::string_view line) {
    ++line_number_;
    const auto start = line.find_first_not_of(" \t");
    if (start == std::string_view::npos || line[start] == '#') return std::nullopt;
    if (valid_utf8_length(line) < line.size() || line.find('\0') != std::string_view::npos) {
      refuse(place(), "is not UTF-8 text; save the file as UTF-8");
    }
    // As a subject, serd would take Turtle's nested lists, and recurse once for each.
    if (line[start] != '<' && line[start] != '_') {
      refuse(place(), "is not a triple (it starts with neither <IRI> nor _:name): {}", excerpt(line));
    }
    triples_.clear();
    // serd's N-Triples mode lets some Turtle through; its N-Quads mode reads strictly by statement.
    const std::unique_ptr<SerdReader, decltype(&serd_reader_free)> reader(
        serd_reader_new(SERD_NQUADS, this, nullptr, nullptr, nullptr, on_statement, nullptr), serd_reader_free);
    serd_reader_set_strict(reader.get(), true);
    serd_reader_set_error_sink(reader.get(), on_error, this);
    const std::string text = fmt::format("{}\n", line);
    const SerdStatus status = serd_reader_read_string(reader.get(), reinterpret_cast<const uint8_t*>(text.c_str()));
    if (status != SERD_SUCCESS || triples_.size() != 1)
      fail("expected a subject, a predicate, an object and a full stop");
    if (!fault_.empty()) refuse(place(), "is not a triple ({}): {}", fault_, excerpt(line));
    for (const std::string& term : triples_.front()) {
      if (valid_utf8_length(term) < term.size()) {
        refuse(place(), R"(escapes half of a surrogate pair; write the character itself, or as \UXXXXXXXX)");
      }
    }
    return std::move(triples_.front());
  }

 private:
  std::string place() const { return fmt::format("{}, line {}", origin_, line_number_); }

  SerdStatus fail(std::string_view cause) {
    if (fault_.empty()) fault_ = cause;
    return SERD_ERR_BAD_SYNTAX;
  }

  static SerdStatus on_error(void* parser, const SerdError* error) {
    std::array<char, 200> message{};
    std::vsnprintf(message.data(), message.size(), error->fmt, *error->args);
    // serd quotes single bytes, which can be control codes or part of a character.
    std::string cause = message.data();
    std::erase_if(cause, [](unsigned char byte) { return byte < ' ' || byte > '~'; });
    return static_cast<LineParser*>(parser)->fail(cause);
  }

  static SerdStatus on_statement(void* handle, SerdStatementFlags /*flags*/, const SerdNode* graph,
                                 const SerdNode* subject, const SerdNode* predicate, const SerdNode* object,
                                 const SerdNode* datatype, const SerdNode* language) {
    auto& parser = *static_cast<LineParser*>(handle);
    if (graph != nullptr) return parser.fail("it has a fourth term");
    const auto is_prefixed = [](const SerdNode* node) { return node != nullptr && node->type == SERD_CURIE; };
    if (std::ranges::any_of(std::array{subject, predicate, object, datatype}, is_prefixed)) {
      return parser.fail("it has a name outside angle brackets");
    }
    parser.triples_.push_back({node_id(*subject), node_id(*predicate), node_id(*object, datatype, language)});
    return SERD_SUCCESS;
  }

  std::string origin_;
  int line_number_ = 0;
  std::vector<Triple> triples_;
  std::string fault_;
};

// Numbers names as they come, and then by their sorted order.
class Numbering {
 public:
  int arrival(const std::string& name) { return arrivals_.try_emplace(name, arrivals_.size()).first->second; }

  // Fills `names` in ascending order, and returns the place there of each arrival.
  std::vector<int> sort_into(std::vector<std::string>& names) const {
    for (const auto& entry : arrivals_) names.push_back(entry.first);
    std::ranges::sort(names);
    std::vector<int> places(names.size());
    for (int place = 0; place < std::ssize(names); ++place) places[arrivals_.at(names[place])] = place;
    return places;
  }

 private:
  tsl::robin_map<std::string, int> arrivals_;
};

std::string_view take_line_text(std::string_view& text) {
  const std::string_view line = first_line(text);
  text.remove_prefix(line.size());
  return line.substr(0, line.find_last_not_of("\r\n") + 1);
}

}  // namespace

Triples read_ntriples(const std::filesystem::path& file, Notes& notes) {
  const std::string text = read_gzip(file);  // its limit on bytes keeps the counts below within theirs
  std::string_view rest = text;
  if (rest.starts_with(kByteOrderMark)) rest.remove_prefix(kByteOrderMark.size());

  Triples triples;
  std::vector<TypedEdge>& edges = triples.relations.edges;
  Numbering nodes;
  Numbering relations;
  for (LineParser parser(file.string()); !rest.empty();) {
    if (const auto triple = parser.parse_next(take_line_text(rest))) {
      const auto& [subject, predicate, object] = *triple;
      edges.push_back({nodes.arrival(subject), relations.arrival(predicate), nodes.arrival(object)});
    }
  }
  if (edges.empty()) refuse(file.string(), "has no triples");

  const std::vector<int> node_of = nodes.sort_into(triples.node_ids);
  const std::vector<int> relation_of = relations.sort_into(triples.relations.names);
  for (TypedEdge& edge : edges) edge = {node_of[edge.source], relation_of[edge.relation], node_of[edge.target]};
  std::ranges::sort(edges);
  if (const auto repeats = std::ranges::unique(edges); !repeats.empty()) {
    notes.push_back(fmt::format("Merged {}.", counted(std::ssize(repeats), "repeated triple")));
    edges.erase(repeats.begin(), repeats.end());
  }
  return triples;
}

}  // namespace gda
