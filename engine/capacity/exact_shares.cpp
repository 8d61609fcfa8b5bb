#include "engine/capacity/exact_shares.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/multiprecision/cpp_int.hpp>
#include <cmath>
#include <map>

#include "core/text.hpp"

namespace capsched {
namespace {

namespace mp = boost::multiprecision;
using Integer = mp::number<mp::cpp_int_backend<>, mp::et_off>;
using Rational = mp::number<mp::cpp_rational_backend, mp::et_off>;

/// The decimal that was typed: a double keeps 15 digits of it.
Rational as_typed(double number) {
  if (!std::isfinite(number)) return 0;
  const std::string text = fmt::format("{:.14e}", number);
  const std::size_t e = text.find('e');
  const Integer digits(std::stoll(replace_all(text.substr(0, e), ".", "")));
  const int exponent = std::stoi(text.substr(e + 1)) - 14;
  const Integer scale = mp::pow(Integer(10), static_cast<unsigned>(std::abs(exponent)));
  return exponent < 0 ? Rational(digits, scale) : Rational(digits * scale);
}

bool was_cut(const Derivation& why) {
  return why.without_memory || why.cut_to_maximum || why.cut_to_remainder;
}

/// Hadoop's steps without its rounding. A family is worked out when one of its members is first asked for.
class ExactResolver {
 public:
  struct Figures {
    Rational min;
    Rational max;
  };

  ExactResolver(const QueueTree& tree, const Resolution& resolution, LabelId label, std::size_t type)
      : tree_(tree), resolution_(resolution), label_(label), type_(type) {}

  Figures of(QueueId id) {
    if (tree_[id].is_root() || !why(id).configured) return actual(id);
    if (!known_.contains(id)) resolve_children(tree_[id].parent);
    return known_.try_emplace(id, actual(id)).first->second;
  }

  [[nodiscard]] Figures actual(QueueId id) const {
    const Partition& partition = resolution_.at(id, label_);
    return {partition.min[type_], partition.max[type_]};
  }

  [[nodiscard]] const Derivation& why(QueueId id) const { return resolution_.why(id, label_, type_); }

 private:
  void resolve_children(QueueId parent) {
    const Figures above = of(parent);
    const bool legacy = tree_.settings.legacy_mode;
    Rational left = above.min;
    for (const CapacityKind kind : {CapacityKind::kAbsolute, CapacityKind::kPercent, CapacityKind::kWeight}) {
      std::vector<QueueId> members = tree_[parent].children;
      std::erase_if(members, [&](QueueId id) { return !why(id).configured || why(id).asked.kind != kind; });
      const Rational unit = worth_of_unit(kind, members, legacy ? above.min : left);
      for (const QueueId id : members) {
        Figures own{as_typed(why(id).asked.typed) * unit, maximum(id, above.max)};
        if (why(id).without_memory || (why(id).cut_to_remainder && actual(id).min == 0 &&
                                       tree_[parent].kind == QueueKind::kManagedParent))
          own.min = 0;
        if (!legacy) own.min = std::min({own.min, own.max, left});
        left -= own.min;
        known_[id] = std::move(own);
      }
    }
  }

  /// What each of `members` gets for one of what it has typed, out of `pool`.
  [[nodiscard]] Rational worth_of_unit(CapacityKind kind, const std::vector<QueueId>& members,
                                       const Rational& pool) const {
    if (kind == CapacityKind::kPercent) return pool / 100;
    Rational sum = 0;
    for (const QueueId id : members) sum += as_typed(why(id).asked.typed);
    if (sum == 0) return 0;
    const bool fits = tree_.settings.legacy_mode ? !why(members.front()).downscaled : sum <= pool;
    return kind == CapacityKind::kAbsolute && fits ? Rational(1) : pool / sum;
  }

  [[nodiscard]] Rational maximum(QueueId id, const Rational& of_parent) const {
    if (why(id).maximum == Derivation::Maximum::kInherited) return of_parent;
    const Rational asked = as_typed(why(id).max_asked);
    return std::min(of_parent,
                    why(id).maximum == Derivation::Maximum::kPercent ? of_parent * asked / 100 : asked);
  }

  const QueueTree& tree_;
  const Resolution& resolution_;
  LabelId label_;
  std::size_t type_;
  std::map<QueueId, Figures> known_;
};

constexpr int kWidestDenominator = 10'000;

std::string describe_amount(const Rational& amount) {
  const Integer denominator = mp::denominator(amount);
  const auto approximate = amount.convert_to<double>();
  if (kWidestDenominator % denominator == 0) return decimal(approximate, 4);
  if (denominator > kWidestDenominator) return "about " + decimal(approximate, 4);
  const Integer whole = mp::numerator(amount) / denominator;
  return fmt::format("{}{}/{}", whole == 0 ? "" : whole.str() + " ",
                     (mp::numerator(amount) % denominator).str(), denominator.str());
}

}  // namespace

struct ExactShares::State {
  ExactResolver resolver;
  Amount total;
};

ExactShares::ExactShares(const QueueTree& tree, const Resolution& resolution, LabelId label, std::size_t type)
    : state_(std::make_shared<State>(
          State{{tree, resolution, label, type}, resolution.labels[index_of(label)].total[type]})) {}

std::optional<ExactShare> ExactShares::of(QueueId queue) {
  auto& [resolver, total] = *state_;
  if (was_cut(resolver.why(queue))) return std::nullopt;
  const Rational exact = resolver.of(queue).min;
  const Rational actual = resolver.actual(queue).min;
  if (exact == actual || total == 0) return std::nullopt;
  const Rational share = exact / total;
  return ExactShare{describe_amount(exact), mp::denominator(share) <= kWidestDenominator ? share.str() : "",
                    share.convert_to<double>() * 100, (exact - actual).convert_to<double>()};
}

std::vector<double> unrounded_minimums(const QueueTree& tree, const Resolution& resolution, LabelId label,
                                       std::size_t type) {
  ExactResolver resolver(tree, resolution, label, type);
  // A float has 24 bits, and each step down the tree takes a few products of them.
  const double float_error = 1e-6 * static_cast<double>(resolution.labels[index_of(label)].total[type]);
  std::vector<double> minimums(tree.queues.size());
  std::vector<double> rounding(tree.queues.size());  // the most that it can have moved each figure
  for (std::size_t index = 0; index < tree.queues.size(); ++index) {
    const auto id = id_at<QueueId>(index);
    const Derivation& why = resolution.why(id, label, type);
    const QueueId parent = tree[id].parent;
    // Outside legacy mode a queue also gets what its siblings' rounding leaves.
    const auto units = static_cast<double>(tree.settings.legacy_mode ? 1 : tree[parent].children.size());
    const bool as_asked = why.asked.kind == CapacityKind::kAbsolute && !why.downscaled && !was_cut(why);
    rounding[index] = float_error + (as_asked ? 0 : rounding[index_of(parent)] + units);
    const auto exact = resolver.of(id).min.convert_to<double>();
    const auto actual = static_cast<double>(resolution.at(id, label).min[type]);
    minimums[index] = std::abs(exact - actual) <= rounding[index] ? exact : actual;
  }
  return minimums;
}

}  // namespace capsched
