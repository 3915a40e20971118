#include "datasets/pickle.hpp"

#include <array>
#include <bit>
#include <cstdint>
#include <set>
#include <unordered_map>
#include <utility>

namespace gda {
namespace {

using Kind = Pickle::Kind;
using Value = Pickle::Value;

// The names are those of Python's pickletools.
enum class Opcode : std::uint8_t {
  kMark = '(',
  kEmptyTuple = ')',
  kStop = '.',
  kBinBytes = 'B',
  kShortBinBytes = 'C',
  kBinInt = 'J',
  kBinInt1 = 'K',
  kBinInt2 = 'M',
  kNone = 'N',
  kReduce = 'R',
  kBinString = 'T',
  kShortBinString = 'U',
  kBinUnicode = 'X',
  kEmptyList = ']',
  kAppend = 'a',
  kBuild = 'b',
  kGlobal = 'c',
  kAppends = 'e',
  kBinGet = 'h',
  kLongBinGet = 'j',
  kBinPut = 'q',
  kLongBinPut = 'r',
  kSetItem = 's',
  kTuple = 't',
  kSetItems = 'u',
  kEmptyDict = '}',
  kProto = 0x80,
  kNewObj = 0x81,
  kTuple1 = 0x85,
  kTuple2 = 0x86,
  kTuple3 = 0x87,
  kNewTrue = 0x88,
  kNewFalse = 0x89,
  kShortBinUnicode = 0x8c,
  kStackGlobal = 0x93,
  kMemoize = 0x94,
  kFrame = 0x95,
};

bool is_known_global(std::string_view module, std::string_view name) {
  static const std::set<std::pair<std::string_view, std::string_view>> known{
      {"__builtin__", "list"},
      {"builtins", "list"},
      {"collections", "defaultdict"},
      {"numpy", "dtype"},
      {"numpy", "ndarray"},
      {"numpy._core.multiarray", "_reconstruct"},
      {"numpy.core.multiarray", "_reconstruct"},
      {"scipy.sparse._csr", "csr_matrix"},
      {"scipy.sparse.csr", "csr_matrix"},
  };
  return known.contains({module, name});
}

class StackMachine {
 public:
  StackMachine(std::string_view origin, std::string_view bytes, std::deque<Value>& values)
      : origin_(origin), bytes_(bytes), values_(values) {}

  const Value* run() {
    for (auto opcode = read<Opcode>(); opcode != Opcode::kStop; opcode = read<Opcode>()) step(opcode);
    return top();
  }

 private:
  void step(Opcode opcode) {
    switch (opcode) {
      case Opcode::kProto:
        take(1);
        break;
      case Opcode::kFrame:
        take(8);
        break;
      case Opcode::kMark:
        marks_.push_back(stack_.size());
        break;
      case Opcode::kNone:
        push({});
        break;
      case Opcode::kNewFalse:
        push({Kind::kInteger, 0});
        break;
      case Opcode::kNewTrue:
        push({Kind::kInteger, 1});
        break;
      case Opcode::kBinInt:
        push({Kind::kInteger, read<std::int32_t>()});
        break;
      case Opcode::kBinInt1:
        push({Kind::kInteger, read<std::uint8_t>()});
        break;
      case Opcode::kBinInt2:
        push({Kind::kInteger, read<std::uint16_t>()});
        break;
      case Opcode::kShortBinBytes:
      case Opcode::kShortBinString:
      case Opcode::kShortBinUnicode:
        push({.kind = Kind::kText, .text = take(read<std::uint8_t>())});
        break;
      case Opcode::kBinBytes:
      case Opcode::kBinString:
      case Opcode::kBinUnicode:
        push({.kind = Kind::kText, .text = take(read<std::uint32_t>())});
        break;
      case Opcode::kEmptyDict:
        push({Kind::kDict});
        break;
      case Opcode::kEmptyList:
      case Opcode::kEmptyTuple:
        push_sequence(0);
        break;
      case Opcode::kTuple1:
        push_sequence(1);
        break;
      case Opcode::kTuple2:
        push_sequence(2);
        break;
      case Opcode::kTuple3:
        push_sequence(3);
        break;
      case Opcode::kTuple:
        push_sequence(count_since_mark());
        break;
      case Opcode::kAppend:
        extend(Kind::kSequence, 1);
        break;
      case Opcode::kAppends:
        extend(Kind::kSequence, count_since_mark());
        break;
      case Opcode::kSetItem:
        extend(Kind::kDict, 2);
        break;
      case Opcode::kSetItems:
        extend(Kind::kDict, count_since_mark());
        break;
      case Opcode::kBinPut:
        remember(read<std::uint8_t>());
        break;
      case Opcode::kLongBinPut:
        remember(read<std::uint32_t>());
        break;
      case Opcode::kMemoize:
        remember(memo_.size());
        break;
      case Opcode::kBinGet:
        recall(read<std::uint8_t>());
        break;
      case Opcode::kLongBinGet:
        recall(read<std::uint32_t>());
        break;
      case Opcode::kGlobal: {
        const auto module = line();
        push_global(module, line());
        break;
      }
      case Opcode::kStackGlobal: {
        const auto names = pop(2);
        push_global(names[0]->text, names[1]->text);
        break;
      }
      case Opcode::kNewObj:
      case Opcode::kReduce:
        record_call();
        break;
      case Opcode::kBuild: {
        const Value* state = pop(1).front();
        top()->state = state;
        break;
      }
      default:
        refuse(origin_, "byte {} holds the opcode {:#04x}, which is not read; use an intact pickle of protocol 4",
               position_ - 1, static_cast<int>(opcode));
    }
  }

  void require(bool holds) const {
    if (!holds) refuse(origin_, "is a damaged pickle (before byte {}); get a fresh copy", position_);
  }

  std::string_view take(std::size_t size) {
    if (size > bytes_.size() - position_) refuse(origin_, "is cut short or damaged; get a fresh copy");
    return bytes_.substr(std::exchange(position_, position_ + size), size);
  }

  template <typename Number>
  Number read() {
    std::array<char, sizeof(Number)> bytes{};
    take(bytes.size()).copy(bytes.data(), bytes.size());
    return std::bit_cast<Number>(bytes);
  }

  std::string_view line() {
    const auto text = take(bytes_.substr(position_).find('\n'));
    take(1);
    return text;
  }

  Value* top() const {
    require(!stack_.empty());
    return stack_.back();
  }

  void push(Value value) { stack_.push_back(&values_.emplace_back(std::move(value))); }

  std::vector<const Value*> pop(std::size_t count) {
    require(count <= stack_.size());
    std::vector<const Value*> popped(stack_.end() - count, stack_.end());
    stack_.resize(stack_.size() - count);
    return popped;
  }

  std::size_t count_since_mark() {
    require(!marks_.empty() && marks_.back() <= stack_.size());
    const std::size_t count = stack_.size() - marks_.back();
    marks_.pop_back();
    return count;
  }

  void push_sequence(std::size_t count) { push({.kind = Kind::kSequence, .items = pop(count)}); }

  void extend(Kind kind, std::size_t count) {
    const auto added = pop(count);
    require(top()->kind == kind && (kind != Kind::kDict || count % 2 == 0));
    top()->items.insert(top()->items.end(), added.begin(), added.end());
  }

  void remember(std::size_t key) { memo_[key] = top(); }

  void recall(std::size_t key) {
    require(memo_.contains(key));
    stack_.push_back(memo_[key]);
  }

  void push_global(std::string_view module, std::string_view name) {
    if (!is_known_global(module, name)) {
      refuse(origin_,
             "names the Python global {}; only NumPy arrays, SciPy CSR matrices, lists and dicts are read, as Python 3 "
             "writes them with protocol 4",
             excerpt(fmt::format("{}.{}", module, name)));
    }
    push({.kind = Kind::kGlobal, .text = name});
  }

  void record_call() {
    const auto call = pop(2);
    require(call[0]->kind == Kind::kGlobal && call[1]->kind == Kind::kSequence);
    if (call[0]->text == "defaultdict") return push({Kind::kDict});
    push({.kind = Kind::kObject, .text = call[0]->text, .items = {call[1]}});
  }

  std::string_view origin_;
  std::string_view bytes_;
  std::size_t position_ = 0;
  std::deque<Value>& values_;
  std::vector<Value*> stack_;
  std::vector<std::size_t> marks_;
  std::unordered_map<std::size_t, Value*> memo_;
};

}  // namespace

Pickle::Pickle(const std::filesystem::path& file)
    : origin_(file.string()), bytes_(read_file(file)), root_(StackMachine(origin_, bytes_, values_).run()) {}

void Pickle::expect(bool holds, std::string_view what) const {
  if (!holds) refuse(origin_, "holds something else where {} should be; check the file, or get a fresh copy", what);
}

const Value& Pickle::state(const Value& value, std::string_view maker, std::string_view what) const {
  expect(value.kind == Kind::kObject && value.text == maker && value.state != nullptr, what);
  return *value.state;
}

int Pickle::integer(const Value& value) const {
  expect(value.kind == Kind::kInteger, "an integer");
  return value.integer;
}

std::span<const Value* const> Pickle::sequence(const Value& value, int least_size) const {
  expect(value.kind == Kind::kSequence, "a list");
  expect(std::ssize(value.items) >= least_size, "a longer list");
  return value.items;
}

std::span<const Value* const> Pickle::dict(const Value& value) const {
  expect(value.kind == Kind::kDict, "a dict");
  return value.items;
}

Array Pickle::array(const Value& value) const {
  // An array's state is (version, shape, dtype, is Fortran order, bytes), and a dtype's is (version, byte order, ...).
  const auto fields = sequence(state(value, "_reconstruct", "a NumPy array"), 5);
  const Value& dtype = *fields[2];
  const std::string_view byte_order = sequence(state(dtype, "dtype", "a NumPy dtype"), 2)[1]->text;
  Array result{.origin = origin_,
               .type = fmt::format("{}{}", byte_order, sequence(*dtype.items.front(), 1).front()->text),
               .column_major = integer(*fields[3]) != 0,
               .bytes = fields[4]->text};
  for (const Value* extent : sequence(*fields[1])) result.shape.push_back(integer(*extent));
  return result;
}

Csr Pickle::csr(const Value& value, Notes& notes) const {
  const auto fields = dict(state(value, "csr_matrix", "a SciPy CSR matrix"));
  const auto field = [&](std::string_view name) {
    for (std::size_t key = 0; key < fields.size(); key += 2) {
      if (fields[key]->text == name) return fields[key + 1];
    }
    refuse(origin_, "holds a CSR matrix without {}; get a fresh copy", name);
  };
  std::vector<int> shape;
  for (const Value* extent : sequence(*field("_shape"))) shape.push_back(integer(*extent));
  return checked_csr(origin_, shape, array(*field("indptr")), array(*field("indices")), array(*field("data")), notes);
}

}  // namespace gda
