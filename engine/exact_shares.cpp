#include "engine/exact_shares.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/multiprecision/cpp_int.hpp>
#include <cmath>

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

class ExactResolver {
 public:
  ExactResolver(const QueueTree& tree, const Resolution& resolution, LabelId label, std::size_t type)
      : tree_(tree), resolution_(resolution), label_(label), type_(type) {}

  [[nodiscard]] Rational minimum(QueueId id) const {
    const Derivation& why = resolution_.why(id, label_, type_);
    if (tree_[id].is_root() || !why.configured || was_cut(why)) return actual(id);
    const Queue& parent = tree_[tree_[id].parent];
    const Rational whole = minimum(tree_[id].parent);
    const Rational asked = as_typed(why.asked.typed);

    const Rational amounts = sum(parent, CapacityKind::kAbsolute, false);
    const Rational scale =
        amounts != 0 && (why.downscaled || (!tree_.settings.legacy_mode && amounts > whole)) ? whole / amounts
                                                                                             : Rational(1);
    if (why.asked.kind == CapacityKind::kAbsolute) return asked * scale;
    const Rational after_amounts =
        tree_.settings.legacy_mode ? whole : left_after(parent, CapacityKind::kAbsolute, whole, scale);
    if (why.asked.kind == CapacityKind::kPercent) return after_amounts * asked / 100;
    const Rational weights = sum(parent, CapacityKind::kWeight, false);
    if (weights == 0) return 0;
    return left_after(parent, CapacityKind::kPercent, after_amounts, after_amounts / 100) * asked / weights;
  }

  [[nodiscard]] Rational actual(QueueId id) const { return resolution_.at(id, label_).min[type_]; }

 private:
  [[nodiscard]] Rational sum(const Queue& parent, CapacityKind kind, bool uncut_only) const {
    Rational total = 0;
    for (const QueueId child : parent.children) {
      const Derivation& why = resolution_.why(child, label_, type_);
      if (why.asked.kind == kind && !(uncut_only && was_cut(why))) total += as_typed(why.asked.typed);
    }
    return total;
  }

  /// A sibling that was cut down takes what it really got.
  [[nodiscard]] Rational left_after(const Queue& parent, CapacityKind kind, const Rational& pool,
                                    const Rational& per_unit) const {
    Rational left = pool - sum(parent, kind, true) * per_unit;
    for (const QueueId child : parent.children) {
      const Derivation& why = resolution_.why(child, label_, type_);
      if (why.asked.kind == kind && was_cut(why)) left -= actual(child);
    }
    return left < 0 ? Rational(0) : left;
  }

  const QueueTree& tree_;
  const Resolution& resolution_;
  LabelId label_;
  std::size_t type_;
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

std::optional<ExactShare> exact_share(const QueueTree& tree, const Resolution& resolution, QueueId queue,
                                      LabelId label, std::size_t type) {
  const ExactResolver resolver(tree, resolution, label, type);
  const Rational exact = resolver.minimum(queue);
  const Amount total = resolution.labels[index_of(label)].total[type];
  if (exact == resolver.actual(queue) || total == 0) return std::nullopt;
  const Rational share = exact / total;
  return ExactShare{describe_amount(exact), mp::denominator(share) <= kWidestDenominator ? share.str() : "",
                    share.convert_to<double>() * 100, (exact - resolver.actual(queue)).convert_to<double>()};
}

}  // namespace capsched
