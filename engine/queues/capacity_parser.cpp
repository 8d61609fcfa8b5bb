#include "engine/queues/capacity_parser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "config/java_values.hpp"
#include "core/hadoop_math.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "engine/queues/codes.hpp"

namespace capsched {
namespace {

constexpr std::string_view kNumeric = "0123456789.";
constexpr float kMostWeight = 10'000;

bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

bool is_vector_character(char c) {
  return is_letter(c) || std::string_view("0123456789._,-= /%").find(c) != std::string_view::npos;
}

/// What stands between the brackets. A Java pattern's $ also matches before one last line end.
std::optional<std::string_view> bracketed(std::string_view text) {
  if (text.ends_with('\n')) text.remove_suffix(1);
  if (text.size() < 3 || text.front() != '[' || text.back() != ']') return std::nullopt;
  text = text.substr(1, text.size() - 2);
  return std::ranges::all_of(text, is_vector_character) ? std::optional(text) : std::nullopt;
}

/// Whether it is NAME=VALUE once or more, each side of each "=" with a character of its own.
bool has_vector_shape(std::string_view entries) {
  const std::vector<std::string_view> pieces = split(entries, '=');
  if (pieces.size() < 2 || pieces.front().empty() || pieces.back().empty()) return false;
  return std::all_of(pieces.begin() + 1, pieces.end() - 1,
                     [](std::string_view piece) { return piece.size() > 1; });
}

class CapacityParser {
 public:
  CapacityParser(const KeyReader& reader, CapacityRole role, const ResourceTypes& types)
      : reader_(reader),
        role_(role),
        types_(types),
        value_(reader.value(role.is_maximum ? Key::kMaximumCapacity : Key::kCapacity)) {}

  CapacitySetting parse() {
    const bool is_whole = role_.of_root && (!role_.has_label || reader_.has(Trait::kRootHasWholeLabel));
    setting_.fraction = role_.is_maximum || is_whole ? 1 : 0;
    setting_.typed = setting_.fraction * 100;
    if (!value_) return std::move(setting_);
    setting_.source = value_.source;
    setting_.text = value_.text;

    const std::string packed = replace_all(value_.text, " ", "");
    const std::optional<std::string_view> absolute = bracketed(value_.text);
    std::optional<std::string_view> entries = bracketed(packed);
    if (entries && !has_vector_shape(*entries)) entries.reset();
    const bool root_ignores_it = is_whole && (!role_.is_maximum || role_.has_label);
    setting_.is_absolute = absolute && absolute->find('%') == std::string_view::npos;

    if (setting_.is_absolute && role_.has_label && !reader_.has(Trait::kAmountsOnLabels)) {
      refuse_in_release("is an amount on a label", "write a percentage");
    } else if (setting_.is_absolute) {
      read_amounts(*absolute);
    } else if (!reader_.has(Trait::kWeights)) {
      if (!root_ignores_it) read_plain_percentage(entries.has_value());
    } else if (!entries && value_.text.ends_with('w') && (!role_.is_maximum || role_.has_label)) {
      if (!role_.is_maximum) read_weight();
    } else if (!entries && !root_ignores_it) {
      read_percentage();
    }
    // Without vectors, Hadoop tells amounts from percentages by the memory that they name.
    if (!reader_.has(Trait::kWeights)) {
      setting_.is_absolute = !setting_.amounts.is_zero();
    } else if (!setting_.refused && !role_.of_root) {
      entries ? read_vector(*entries) : read_uniform(packed);
    }
    return std::move(setting_);
  }

 private:
  void read_plain_percentage(bool is_vector) {
    if (is_vector)
      return refuse_in_release("is a vector with percentages", "write a plain percentage, or only amounts");
    if (!value_.text.ends_with('w')) return read_percentage();
    refuse_in_release("is a weight",
                      "write percentages that total 100: capsched convert --to percentages does");
  }

  void read_weight() {
    const std::string_view number = std::string_view(value_.text).substr(0, value_.text.find('w'));
    const std::optional<float> weight = java::parse_float(number);
    if (!weight) {
      const Slip slip = find_number_slip(number, NumberForm::kDecimal);
      return refuse(fmt::format("is not a weight{}{}", slip.cause.empty() || number.empty() ? "" : ": ",
                                number.empty() ? "" : slip.cause),
                    slip.corrected.empty() ? "write a number before the w, such as 2w"
                                           : fmt::format("write {}w", slip.corrected));
    }
    if ((*weight < -1e-6 && std::abs(*weight + 1) > 1e-6) || *weight > kMostWeight) {
      return refuse("is not a weight from 0 to 10000",
                    "only the ratio between siblings matters: scale theirs into that range");
    }
    setting_.weight = *weight;
    setting_.typed = java::parse_double(number).value();
  }

  void read_percentage() {
    std::optional<float> percent = java::parse_float(value_.text);
    if (!percent) return refuse_number();
    const bool unchecked = role_.is_maximum && !role_.has_label;
    if (unchecked && *percent == -1) return;
    if (!unchecked && (*percent < 0 || *percent > 100)) {
      return refuse("is not a percentage from 0 to 100",
                    *percent != -1     ? "write the queue's share of its parent"
                    : role_.is_maximum ? "write 100: -1 means no limit only in the key without a label"
                                       : "write 0 for no guarantee, or remove the key");
    }
    setting_.fraction = *percent / 100;
    setting_.typed = java::parse_double(value_.text).value();
  }

  void refuse_number() {
    const std::string_view text = trim(value_.text);
    const std::string plain = to_plain_ascii(text);
    if (plain.find_first_of("[]=") != std::string::npos) return refuse_vector(plain);
    const std::string_view number = text.substr(0, text.empty() ? 0 : text.size() - 1);
    if ((text.ends_with('w') || text.ends_with('W')) && java::parse_float(number)) {
      if (role_.is_maximum)
        return refuse("is a weight, which a maximum cannot be",
                      "write a percentage of the parent's maximum, or a vector");
      if (!reader_.has(Trait::kWeights)) return refuse_in_release("is a weight", "write a percentage");
      return refuse_slip("is not a weight: it must end in a small w, with nothing after it",
                         fmt::format("{}w", trim(number)));
    }
    reader_.reject_number(value_, NumberForm::kDecimal);
    setting_.refused = true;
  }

  void refuse_vector(std::string_view plain) {
    std::string entries(plain);
    std::erase_if(entries, [](char c) {
      return static_cast<unsigned char>(c) <= ' ' || c == '[' || c == ']' || c == '"';
    });
    std::ranges::replace(entries, ';', ',');
    const bool mended = std::ranges::all_of(entries, is_vector_character) && has_vector_shape(entries);
    constexpr std::string_view kComplaint =
        "is not a vector: that is NAME=VALUE entries between commas, in one pair of brackets, on one line";
    const bool has_commas = std::ranges::count(entries, '=') == std::ranges::count(entries, ',') + 1;
    if (mended && has_commas) return refuse_slip(kComplaint, fmt::format("[{}]", entries));
    refuse(kComplaint, "write it like [memory=4096,vcores=2]");
  }

  /// The legacy reading passes over entries of unknown names or units, and over all if memory is 0.
  void read_amounts(std::string_view entries) {
    Resources amounts = Resources::filled(types_.size());
    for (const std::string_view entry : split(trim(entries), ',')) {
      const std::vector<std::string_view> sides = java::split(entry, '=');
      const std::optional<std::size_t> type = sides.size() < 2 ? std::nullopt : find_type(trim(sides[0]));
      if (!type ||
          !(reader_.has(Trait::kAmountsOfAnyResource) || sides[0] == "memory" || sides[0] == "vcores"))
        continue;
      std::string_view number = sides[1];
      while (!number.empty() && is_letter(number.back())) number.remove_suffix(1);
      const std::string_view unit = sides[1].substr(number.size());
      if (!is_unit(unit) && !reader_.has(Trait::kWeights))
        return refuse_in_release("has an entry in a weight or unit",
                                 "write it like memory=1536 or memory=4Gi");
      if (!is_unit(unit)) continue;
      std::optional<Amount> amount = java::parse_long(number);
      if (amount && !unit.empty()) amount = convert_units(*amount, unit, "Mi");
      if (!amount)
        return refuse_entry(entry, "a whole number that fits in 63 bits, with no spaces around it");
      amounts.set(*type, *type == kVcores ? static_cast<int>(*amount) : *amount);
    }
    if (amounts[kMemory] != 0) setting_.amounts = std::move(amounts);
  }

  void read_uniform(std::string_view packed) {
    const std::string_view number = packed.substr(0, packed.find_first_not_of(kNumeric));
    const std::string_view suffix =
        packed.substr(number.size(), packed.find_first_of("\r\n") - number.size());
    if (number.empty() || (!suffix.empty() && suffix != "w")) return;
    const std::optional<Capacity> capacity =
        parse_capacity(suffix.empty() ? CapacityKind::kPercent : CapacityKind::kWeight, number);
    if (!capacity) return refuse("is not a number", "write a percentage, or a vector");
    setting_.vector.assign(types_.size(), *capacity);
  }

  /// A resource that the vector does not name gets an absolute 0.
  void read_vector(std::string_view entries) {
    setting_.vector.assign(types_.size(), Capacity{});
    std::vector<Capacity> all_entries;
    for (const std::string_view entry : split(entries, ',')) {
      const std::vector<std::string_view> sides = java::split(entry, '=');
      if (sides.size() < 2) continue;
      const std::string_view number = sides[1].substr(0, sides[1].find_first_not_of(kNumeric));
      const std::string_view suffix = sides[1].substr(number.size());
      if (suffix.find_first_of(kNumeric) != std::string_view::npos) continue;
      const std::optional<Capacity> capacity = parse_entry(number, suffix);
      if (!capacity) return refuse_entry(entry, "an amount, a percentage or a weight");
      if (const std::optional<std::size_t> type = find_type(sides[0])) {
        setting_.vector[*type] = *capacity;
      } else {
        setting_.unknown_resources.emplace_back(sides[0]);
        all_entries.push_back(*capacity);
      }
    }
    if (reader_.has(Trait::kVectorNeedsMemory) && setting_.vector[kMemory].value == 0) {
      setting_.vector.clear();
      setting_.unknown_resources.clear();
      return;
    }
    all_entries.insert(all_entries.end(), setting_.vector.begin(), setting_.vector.end());
    const auto absolute = std::ranges::count(all_entries, CapacityKind::kAbsolute, &Capacity::kind);
    setting_.all_absolute = absolute == std::ssize(all_entries);
    setting_.any_absolute = absolute > 0;
    // The legacy reading takes one weight for every resource as that weight.
    const Capacity& first = all_entries.front();
    const auto is_that_weight = [&first](const Capacity& entry) {
      return entry.kind == CapacityKind::kWeight && entry.value == first.value;
    };
    if (!role_.is_maximum && std::ranges::all_of(all_entries, is_that_weight))
      setting_.weight = static_cast<float>(first.value);
  }

  static std::optional<Capacity> parse_capacity(CapacityKind kind, std::string_view number) {
    const std::optional<float> value = java::parse_float(number);
    if (!value) return std::nullopt;
    return Capacity{kind, *value, java::parse_double(number).value()};
  }

  /// Any unit is converted to Mi, whatever the resource, after the number has lost its fraction.
  static std::optional<Capacity> parse_entry(std::string_view number, std::string_view suffix) {
    if (suffix == "%") return parse_capacity(CapacityKind::kPercent, number);
    if (suffix == "w") return parse_capacity(CapacityKind::kWeight, number);
    const std::optional<Capacity> plain = parse_capacity(CapacityKind::kAbsolute, number);
    if (!plain || suffix.empty() || !is_unit(suffix)) return plain;
    const std::optional<Amount> converted = convert_units(hadoop::to_long(plain->value), suffix, "Mi");
    if (!converted) return std::nullopt;
    return Capacity{CapacityKind::kAbsolute, static_cast<float>(*converted), static_cast<double>(*converted)};
  }

  [[nodiscard]] std::optional<std::size_t> find_type(std::string_view name) const {
    return name == "memory" ? kMemory : types_.find(name);
  }

  void refuse_entry(std::string_view entry, std::string_view wanted) {
    const bool spaces = trim(entry).find(' ') != std::string_view::npos || entry.ends_with(' ');
    refuse(fmt::format("has the entry {}, whose value is not {}", quote(entry), wanted),
           spaces ? "write " + replace_all(value_.text, " ", "")
                  : "write it like memory=1536, memory=4Gi or vcores=2");
  }

  void refuse(std::string_view complaint, std::string fix) {
    reader_.reject(code::kBadCapacity, value_, complaint, std::move(fix));
    setting_.refused = true;
  }

  void refuse_slip(std::string_view complaint, const std::string& meant) {
    reader_.reject_slip(code::kBadCapacity, value_, complaint, meant);
    setting_.refused = true;
  }

  void refuse_in_release(std::string_view complaint, std::string fix) {
    reader_.reject_in_release(code::kBadCapacity, value_,
                              role_.is_maximum ? Key::kMaximumCapacity : Key::kCapacity, complaint,
                              std::move(fix));
    setting_.refused = true;
  }

  const KeyReader& reader_;
  CapacityRole role_;
  const ResourceTypes& types_;
  Value value_;
  CapacitySetting setting_;
};

}  // namespace

CapacitySetting read_capacity(const KeyReader& reader, CapacityRole role, const ResourceTypes& types) {
  return CapacityParser(reader, role, types).parse();
}

CapacitySetting percentage_setting(float percent, const ResourceTypes& types) {
  return {.typed = percent,
          .fraction = percent / 100,
          .vector = std::vector(types.size(), Capacity{CapacityKind::kPercent, percent, percent})};
}

}  // namespace capsched
