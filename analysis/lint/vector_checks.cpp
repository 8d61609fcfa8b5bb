// Capacities that Hadoop reads as something other than what was typed: vectors' entries, and zeros.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "analysis/lint/checks.hpp"
#include "config/java_values.hpp"
#include "config/key_reader.hpp"
#include "core/text.hpp"
#include "core/units.hpp"

namespace capsched::lint {
namespace {

/// One capacity or maximum-capacity key.
class CapacityAudit {
 public:
  CapacityAudit(const Subject& subject, QueueId id, const LabelSettings& label,
                const CapacitySetting& setting, Findings& findings)
      : subject_(subject),
        settings_(subject.tree.settings),
        id_(id),
        queue_(subject.tree[id]),
        label_(label.label),
        setting_(setting),
        is_maximum_(&setting == &label.max),
        findings_(findings) {}

  void run() {
    if (is_maximum_ && check_maximum_is_read()) return;
    if (queue_.is_root()) return;
    if (trim(setting_.text).starts_with('[')) return check_vector();
    if (!is_maximum_ && setting_.weight == 0) check_zero_weight();
    if (is_maximum_ && setting_.typed == 0) check_zero_maximum(kMemory);
  }

 private:
  /// Returns whether Hadoop ignores it.
  bool check_maximum_is_read() {
    const std::string_view text = trim(setting_.text);
    const std::optional<double> percent = java::parse_double(text);
    if (percent && !(*percent > 0 && *percent < 100)) return false;
    const bool has_amounts = queue_.settings_for(label_)->min.is_absolute;
    if (queue_.is_root()) {
      const bool is_whole =
          label_.empty() ? !settings_.legacy_mode : settings_.has(Trait::kRootHasWholeLabel);
      return is_whole && percent &&
             ignored("here the root's maximum is all the nodes", "set it on the root's children");
    }
    if (text.ends_with('w'))
      return ignored("a maximum cannot be a weight", "write a percentage of the parent's maximum");
    if (!settings_.legacy_mode) {
      return setting_.vector.empty() && !text.starts_with('[') &&
             ignored("outside legacy mode it must be plain digits, on one line with the tags", "write it so");
    }
    if (has_amounts && percent)
      return ignored("a queue whose capacity is absolute reads only an absolute maximum",
                     "write it like [memory=4096,vcores=2]");
    return !has_amounts && !setting_.amounts.is_zero() &&
           ignored("a queue whose capacity is a share reads only a percentage as its maximum",
                   "write a percentage of the parent's maximum, or run capsched convert --to absolute");
  }

  bool ignored(std::string_view why, std::string_view fix) {
    findings_.add({code::kMaximumIgnored, why, queue_.path, setting_.source}, [&] {
      return Advice{fmt::format("Hadoop ignores {}: {}", short_key(setting_.source->key), why),
                    std::string(fix),
                    {},
                    label_};
    });
    return true;
  }

  void check_vector() {
    std::string packed = replace_all(trim(setting_.text), " ", "");
    std::erase_if(packed, [](char c) { return c == '[' || c == ']'; });
    if (settings_.legacy_mode && !setting_.is_absolute) {
      return misread(
          "legacy", "has percentages, which legacy mode does not read in a vector",
          fmt::format("write amounts or one plain percentage, or set {}.{} to false (Hadoop 3.4 and later)",
                      kSchedulerPrefix, name_of(Key::kLegacyQueueMode)));
    }
    bool names_memory = false;
    for (const std::string_view entry : split_list(packed)) names_memory |= check_entry(entry) == kMemory;
    if (names_memory || is_misread_ || (is_maximum_ && !settings_.legacy_mode)) return;
    misread("memory",
            fmt::format("names no memory, so {}",
                        is_maximum_ ? "Hadoop ignores all of it" : "the queue is guaranteed nothing at all"),
            "add an entry for memory");
  }

  /// Returns the resource that it names.
  std::optional<std::size_t> check_entry(std::string_view entry) {
    const std::vector<std::string_view> sides = java::split(entry, '=');
    if (sides.size() != 2) {
      misread("shape", fmt::format("has {}, which is not one NAME=VALUE entry", quote(entry)),
              "write it like [memory=4096,vcores=2], with commas only between entries");
      return std::nullopt;
    }
    const std::optional<std::size_t> type = sides[0] == "memory" ? kMemory : settings_.types.find(sides[0]);
    if (!type) {
      unknown_resource(sides[0]);
      return std::nullopt;
    }
    const std::string_view number = sides[1].substr(0, sides[1].find_first_not_of("0123456789.-"));
    const std::string_view unit = sides[1].substr(number.size());
    if (java::parse_double(number) == 0.0) {
      if (is_maximum_) check_zero_maximum(*type);
      if (!is_maximum_ && unit == "w" && *type == kMemory) check_zero_weight();
    } else {
      check_unit(sides[0], *type, number, unit);
      if (!settings_.calculator.counts(*type)) not_counted(sides[0]);
    }
    return type;
  }

  void unknown_resource(std::string_view name) {
    const std::vector<std::string> types = settings_.types.names();
    std::vector<std::string_view> names{"memory"};
    names.insert(names.end(), types.begin(), types.end());
    std::optional<std::string_view> meant = likely_meant(name, names);
    for (const std::string_view known : names) {
      if (known.ends_with(fmt::format("/{}", name))) meant = known;
    }
    const std::string word = to_lower(name);
    if (word == "mem" || word == "ram") meant = "memory";
    if (word == "cpu" || word == "cpus" || word == "cores") meant = "vcores";
    misread(name,
            fmt::format("names {}, which is not a declared resource type, so Hadoop drops that entry",
                        quote(name)),
            meant ? fmt::format("write {}", *meant)
                  : fmt::format("{}declare it in resource-types.xml, and give capsched the whole folder",
                                word == "gpu" ? "write yarn.io/gpu, " : ""));
  }

  void check_unit(std::string_view name, std::size_t type, std::string_view number, std::string_view unit) {
    if (unit.empty() || unit == "%" || (unit == "w" && !settings_.legacy_mode)) return;
    const bool in_mebibytes = settings_.types[type].unit == "Mi";
    const bool whole = number.find('.') == std::string_view::npos;
    if (in_mebibytes && whole && is_unit(unit) && unit.ends_with('i')) return;
    const double read = settings_.legacy_mode     ? static_cast<double>(setting_.amounts[type])
                        : setting_.vector.empty() ? 0
                                                  : setting_.vector[type].typed;
    misread(fmt::format("{}={}", name, unit),
            fmt::format("has {}={}{}, which Hadoop {}", name, number, unit,
                        read == 0 ? "takes for nothing"
                                  : "reads as " + settings_.types.describe_exactly(
                                                      type, static_cast<Amount>(std::min(read, 9e18)))),
            unit == "w"    ? fmt::format("write an amount, or set {}.{} to false", kSchedulerPrefix,
                                         name_of(Key::kLegacyQueueMode))
            : in_mebibytes ? fmt::format("write {}={}", name, in_binary_unit(number, unit))
                           : fmt::format("write {} as a plain number: any unit is converted to Mi", name));
  }

  /// "4Gi" for 4G or 4gb, and "1536" for 1.5Gi.
  static std::string in_binary_unit(std::string_view number, std::string_view unit) {
    constexpr std::array<std::string_view, 5> kUnits{"Ki", "Mi", "Gi", "Ti", "Pi"};
    for (const std::string_view binary : kUnits) {
      if (to_lower(binary).front() != to_lower(unit).front()) continue;
      std::string text = fmt::format("{}{}", number, binary);
      if (number.find('.') == std::string_view::npos) return text;
      if (const Result<Amount> amount = parse_amount(text, "Mi")) return std::to_string(*amount);
    }
    return "a whole number of MB, or of Gi or Ti";
  }

  void not_counted(std::string_view name) {
    findings_.add({code::kResourceNotCounted, name, queue_.path, setting_.source}, [&] {
      return Advice{
          fmt::format("{} sets {}, but the resource calculator counts only memory, so that neither "
                      "guarantees nor limits any",
                      short_key(setting_.source->key), name),
          fmt::format(
              "set {}.{} to org.apache.hadoop.yarn.util.resource.DominantResourceCalculator and restart",
              kSchedulerPrefix, name_of(Key::kResourceCalculator))};
    });
  }

  /// The queue's maximum on this label, if it is known and the queue is open.
  [[nodiscard]] Amount open_maximum(std::size_t type) const {
    if (subject_.figures == nullptr || queue_.state == QueueState::kStopped) return 0;
    const LabelTotals& labels = subject_.figures->labels;
    const auto position = std::ranges::find(labels, label_, &LabelTotal::name) - labels.begin();
    if (position == std::ssize(labels) || !queue_.can_access(label_)) return 0;
    return subject_.figures->at(id_, id_at<LabelId>(static_cast<std::size_t>(position))).max[type];
  }

  void check_zero_weight() {
    if (open_maximum(kMemory) == 0) return;
    // A queue that has a share on another label is plainly meant to run.
    const bool runs_elsewhere = std::ranges::any_of(queue_.labels, [&](const LabelSettings& other) {
      return other.label != label_ && (other.min.typed > 0 || other.min.is_absolute);
    });
    if (runs_elsewhere) return;
    const bool refuses = queue_.is_leaf() && subject_.figures->max_applications[index_of(id_)].per_queue == 0;
    not_disabled(
        "weight",
        fmt::format(
            "a weight is a share, not a limit, so what runs there can borrow up to the maximum{}",
            refuses ? "; it refuses new applications only while its maximum-applications comes to 0" : ""),
        "set its state to STOPPED to close it, or give it a weight above 0");
  }

  /// Any queue may borrow a non-exclusive label, whatever its list of labels.
  [[nodiscard]] bool is_lent() const {
    if (subject_.cluster == nullptr) return false;
    const std::optional<LabelId> id = subject_.cluster->find_label(label_);
    return id && !subject_.cluster->labels[index_of(*id)].exclusive;
  }

  void check_zero_maximum(std::size_t type) {
    if (open_maximum(type) == 0 || !settings_.calculator.counts(type)) return;
    not_disabled(
        "maximum",
        fmt::format("Hadoop takes a maximum of 0 {} for the parent's", settings_.types.short_name(type)),
        !label_.empty()
            ? (is_lent() ? "make the label exclusive, and take it out of the queue's accessible-node-labels"
                         : "take the label out of its accessible-node-labels")
        : type > kVcores ? "set that resource to 0 in its maximum-allocation, which refuses requests for it"
                         : "write a maximum above 0, or set its state to STOPPED to close it");
  }

  void not_disabled(std::string_view cause, std::string_view why, std::string_view fix) {
    findings_.add({code::kQueueNotDisabled, cause, queue_.path, setting_.source}, [&] {
      return Advice{fmt::format("{} does not hold {} back{}: {}", quote(trim(setting_.text)), queue_.path,
                                on_label(label_), why),
                    std::string(fix),
                    {},
                    label_};
    });
  }

  void misread(std::string_view cause, std::string_view complaint, std::string_view fix) {
    is_misread_ = true;
    const bool has_figures = complaint.starts_with("has ") && cause != "legacy";
    findings_.add({code::kVectorMisread, cause, queue_.path, setting_.source}, [&] {
      return Advice{fmt::format("{} {}", short_key(setting_.source->key), complaint),
                    std::string(fix),
                    {},
                    label_,
                    has_figures};
    });
  }

  const Subject& subject_;
  const SchedulerSettings& settings_;
  QueueId id_;
  const Queue& queue_;
  const std::string& label_;
  const CapacitySetting& setting_;
  bool is_maximum_;
  Findings& findings_;
  bool is_misread_ = false;
};

}  // namespace

void check_vectors(const Subject& subject, Findings& findings) {
  for (std::size_t index = 0; index < subject.tree.queues.size(); ++index) {
    const Queue& queue = subject.tree.queues[index];
    if (queue.shadowed) continue;
    for (const LabelSettings& label : queue.labels) {
      for (const CapacitySetting* setting : {&label.min, &label.max}) {
        if (setting->source != nullptr && !setting->refused)
          CapacityAudit(subject, id_at<QueueId>(index), label, *setting, findings).run();
      }
    }
  }
}

}  // namespace capsched::lint
