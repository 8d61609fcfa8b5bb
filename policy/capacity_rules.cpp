// Rules on guarantees and maximums.
#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "core/units.hpp"
#include "engine/capacity/resolve.hpp"
#include "plan/remedies.hpp"
#include "policy/judges.hpp"

namespace capsched::policy {
namespace {

/// In percent of the label: what Hadoop's floats can do to a share.
constexpr double kFloatSlack = 1e-4;
constexpr double kLargestGrowth = 1'000;

std::optional<LabelId> label_in(const Resolution& figures, std::string_view name) {
  const auto found = std::ranges::find(figures.labels, name, &LabelTotal::name);
  if (found == figures.labels.end()) return std::nullopt;
  return id_at<LabelId>(static_cast<std::size_t>(found - figures.labels.begin()));
}

/// One tree's figures. `amounts` is null without a cluster.
class CapacityJudge {
 public:
  CapacityJudge(const CapacityRule& form, const Case& at, const QueueTree& tree, const Shares& shares,
                const Resolution* amounts)
      : form_(form),
        at_(at),
        tree_(tree),
        types_(tree.settings.types),
        shares_(shares),
        amounts_(amounts),
        share_label_(label_in(shares.resolution(), form.label)),
        label_(amounts != nullptr ? label_in(*amounts, form.label) : std::nullopt) {
    if (share_label_ || label_) return;
    at.policy.refuse(at.rule.line, fmt::format("there is no label {}", quote(form.label)),
                     "name one that a queue's keys or the cluster has");
  }

  [[nodiscard]] std::optional<Breach> breach_in(const std::string& path) const {
    const QueueId queue = tree_.by_path.at(path);
    for (const Bound& bound : form_.bounds) {
      for (const std::size_t type : types_of(bound)) {
        const Reading reading =
            bound.percent ? in_percent(queue, type, bound) : in_amounts(queue, type, bound);
        const double excess = bound.is_least ? reading.bound - reading.value : reading.value - reading.bound;
        if (excess > reading.slack) return breach_of(tree_[queue], type, bound, reading);
      }
    }
    return std::nullopt;
  }

 private:
  struct Reading {
    double value = 0;
    double bound = 0;
    double slack = 0;
    std::string words;
    std::string bound_words;
  };

  [[nodiscard]] Amount total_of(std::size_t type) const {
    return label_ ? amounts_->labels[index_of(*label_)].total[type] : 0;
  }

  /// A bare percentage is of each resource that the calculator counts, and that the label's nodes have.
  [[nodiscard]] std::vector<std::size_t> types_of(const Bound& bound) const {
    std::vector<std::size_t> types;
    std::vector<std::string> names;
    for (std::size_t type = 0; type < types_.size(); ++type) {
      const std::string& name = names.emplace_back(types_.short_name(type));
      if (bound.resource.empty()
              ? tree_.settings.calculator.counts(type) && (type <= kVcores || total_of(type) > 0)
              : bound.resource == name || bound.resource == types_[type].name)
        types.push_back(type);
    }
    if (!types.empty()) return types;
    at_.policy.refuse(bound.line, "there is no resource type " + quote(bound.resource),
                      "the configuration has " + list_of(names));
  }

  [[nodiscard]] Basis basis_of(QueueId queue, std::size_t type) const {
    if (!share_label_) return Basis::kMixed;
    return form_.of_maximum ? shares_.max_basis(queue, *share_label_, type)
                            : shares_.min_basis(queue, *share_label_, type);
  }

  [[nodiscard]] Amount figure(const Resolution& figures, LabelId label, QueueId queue,
                              std::size_t type) const {
    const Partition& partition = figures.at(queue, label);
    return (form_.of_maximum ? partition.max : partition.min)[type];
  }

  /// On the cluster, or else on any that is large enough if the figure has that basis.
  [[nodiscard]] Amount amount_of(QueueId queue, std::size_t type, Basis needed) const {
    if (amounts_ != nullptr) return label_ ? figure(*amounts_, *label_, queue, type) : 0;
    const Amount nominal = figure(shares_.resolution(), share_label_.value_or(kNoLabel), queue, type);
    if (basis_of(queue, type) == needed || (nominal == 0 && basis_of(queue, type) != Basis::kMixed))
      return nominal;
    at_.policy.refuse(
        at_.rule.line,
        fmt::format("whether {} keeps this rule depends on the cluster's size", tree_[queue].path),
        "add --cluster FILE, or nodes such as --nodes 40x256Gi/64");
  }

  /// A queue of 70% keeps "at least 70%", although Hadoop rounds its amounts down.
  [[nodiscard]] Reading in_percent(QueueId queue, std::size_t type, const Bound& bound) const {
    Reading reading{.bound = bound.percent.value_or(0), .slack = kFloatSlack};
    if (share_label_ && (amounts_ == nullptr || basis_of(queue, type) == Basis::kShare)) {
      if (amounts_ == nullptr) std::ignore = amount_of(queue, type, Basis::kShare);
      reading.value =
          Shares::percent(static_cast<double>(figure(shares_.resolution(), *share_label_, queue, type)));
    } else if (const auto total = static_cast<double>(total_of(type)); total > 0) {
      reading.value = 100 * static_cast<double>(amount_of(queue, type, Basis::kShare)) / total;
      if (bound.is_least) reading.slack += 100 / total * (1 - 1e-3);
    }
    reading.words = fmt::format("{}% of the {}", decimal(reading.value, 3), types_.short_name(type));
    reading.bound_words = decimal(reading.bound, 4) + "%";
    return reading;
  }

  [[nodiscard]] Reading in_amounts(QueueId queue, std::size_t type, const Bound& bound) const {
    const Result<Amount> wanted = parse_amount(bound.amount, types_[type].unit);
    if (!wanted) at_.policy.refuse(bound.line, wanted.error().message, wanted.error().fix);
    const Amount amount = amount_of(queue, type, Basis::kAmount);
    const bool look_alike = types_.describe(type, amount) == types_.describe(type, *wanted);
    const auto words = [&](Amount one) {
      return look_alike ? types_.describe_exactly(type, one) : types_.describe(type, one);
    };
    return {static_cast<double>(amount), static_cast<double>(*wanted), 0, words(amount), words(*wanted)};
  }

  [[nodiscard]] std::string key_at_fault(const Queue& queue, std::size_t type, double growth) const {
    if (form_.of_maximum) {
      const std::string binding = growth > 1 ? remedy::maximum(tree_, queue, form_.label, type) : "";
      return binding.empty() ? remedy::own(tree_, queue, Key::kMaximumCapacity, form_.label) : binding;
    }
    const std::vector keys =
        growth > 1 ? remedy::guarantee(tree_, queue, form_.label, growth) : std::vector<std::string>();
    return keys.empty() ? remedy::own(tree_, queue, Key::kCapacity, form_.label) : keys.front();
  }

  [[nodiscard]] Breach breach_of(const Queue& queue, std::size_t type, const Bound& bound,
                                 const Reading& reading) const {
    const double growth =
        reading.value > 0 ? std::min(reading.bound / reading.value, kLargestGrowth) : kLargestGrowth;
    const std::string key = key_at_fault(queue, type, growth);
    return {queue.path,
            fmt::format("{}{} {} {}{}, and the policy wants at {} {}", queue.path,
                        queue.created_from ? ", once it is auto-created," : "",
                        form_.of_maximum ? "may grow to" : "is guaranteed", reading.words,
                        on_label(form_.label), bound.is_least ? "least" : "most", reading.bound_words),
            fmt::format("{} {}", bound.is_least ? "raise" : "lower", short_key(key)), locate_key(tree_, key),
            growth};
  }

  const CapacityRule& form_;
  const Case& at_;
  const QueueTree& tree_;
  const ResourceTypes& types_;
  const Shares& shares_;
  const Resolution* amounts_;
  std::optional<LabelId> share_label_;  ///< none if only the cluster has it
  std::optional<LabelId> label_;
};

/// As the first of its kind: each further one can only take from it.
std::optional<Breach> breach_in_created(const CapacityRule& form, const Case& at, const std::string& path) {
  const QueueTree tree = with_leaf(at.tree(), path).value();
  const std::optional<Cluster>& cluster = at.checked.cluster;
  const std::optional amounts = cluster ? std::optional(resolve(tree, label_totals(*cluster))) : std::nullopt;
  return CapacityJudge(form, at, tree, Shares(tree), amounts ? &*amounts : nullptr).breach_in(path);
}

}  // namespace

std::vector<Breach> judge(const CapacityRule& form, const Case& at) {
  const std::optional<Resolution>& amounts = at.checked.resolution;
  const CapacityJudge existing(form, at, at.tree(), at.shares ? *at.shares : at.shares.emplace(at.tree()),
                               amounts ? &*amounts : nullptr);
  std::vector<Breach> breaches;
  for (const ScopedQueue& queue : at.scope(at.rule.queue).matched()) {
    std::optional breach =
        queue.exists ? existing.breach_in(queue.path) : breach_in_created(form, at, queue.path);
    if (breach) breaches.push_back(std::move(*breach));
  }
  return breaches;
}

}  // namespace capsched::policy
