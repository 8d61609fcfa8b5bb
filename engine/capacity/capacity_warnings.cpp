#include "engine/capacity/capacity_warnings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "config/keys.hpp"
#include "core/diagnostic_list.hpp"
#include "core/hadoop_math.hpp"
#include "core/text.hpp"
#include "engine/capacity/capacity_limits.hpp"
#include "engine/capacity/finding_weight.hpp"
#include "engine/queues/codes.hpp"

namespace capsched {
namespace {

/// By FindingKind.
constexpr std::array kCodes{code::kQueueZeroResource,       code::kQueueOverutilized,
                            code::kQueueExceedsMaxResource, code::kQueueMaxResourceExceedsParent,
                            code::kBranchUnderutilized,     code::kBranchDownscaled};

auto group_of(const Finding& finding) { return std::tuple(finding.queue, finding.label, finding.kind); }

/// Words the findings of one kind about one queue and label.
class Wording {
 public:
  Wording(const QueueTree& tree, const Resolution& resolution, const Shares* shares,
          std::span<const Finding> findings)
      : tree_(tree),
        resolution_(resolution),
        shares_(shares),
        findings_(findings),
        first_(findings.front()),
        queue_(tree[first_.queue]),
        parent_(tree[queue_.parent]),
        label_(resolution.labels[index_of(first_.label)].name),
        why_(resolution.why(first_.queue, first_.label, first_.resource)),
        legacy_(tree.settings.legacy_mode) {}

  [[nodiscard]] Diagnostic diagnostic(std::string_view excuse) const {
    auto [message, fix] = words();
    if (!has_own_remedy(excuse)) fix.clear();
    Diagnostic made{excuse.empty() ? Severity::kWarning : Severity::kNote,
                    std::string(kCodes.at(static_cast<std::size_t>(first_.kind))),
                    std::move(message),
                    std::move(fix),
                    where(),
                    queue_.path,
                    label_,
                    true};
    made.gist = gist();
    if (!excuse.empty()) add_aside(made, excuse);
    return made;
  }

 private:
  struct Words {
    std::string message;
    std::string fix;
  };

  [[nodiscard]] std::string resource_names() const {
    std::vector<std::string> names;
    for (const Finding& finding : findings_)
      names.emplace_back(tree_.settings.types.short_name(finding.resource));
    return list_of(names);
  }

  [[nodiscard]] std::string gist() const {
    /// By FindingKind.
    constexpr std::array kGists{"is guaranteed no {}",
                                "asks for more {} than its siblings leave",
                                "has a capacity above its maximum in {}",
                                "has a maximum above its parent's in {}",
                                "has {} that its children are not guaranteed",
                                "has less {} than its children ask for"};
    return fmt::format(fmt::runtime(kGists.at(static_cast<std::size_t>(first_.kind))), resource_names());
  }

  [[nodiscard]] Words words() const {
    const std::string who = queue_.path + on_label(label_);
    const std::string wanted = amounts([](const Finding& f) { return f.wanted; });
    const std::string available = amounts([](const Finding& f) { return f.available; });
    const std::string gap = amounts([](const Finding& f) { return std::abs(f.wanted - f.available); });
    switch (first_.kind) {
      case FindingKind::kZeroResource:
        return with_no_room(zero_words(who));
      case FindingKind::kOverutilized:
        return {fmt::format("{} asks for {}, but its siblings leave {}; {}", who, wanted, available,
                            legacy_ ? "Hadoop promises more than there is" : "it gets only that"),
                fmt::format("lower the capacities of the children of {} by {}", parent_.path, gap)};
      case FindingKind::kExceedsMax: {
        const std::optional<LowMaximums> low = keys_below_wanted(first_.queue);
        return {fmt::format("the capacity of {} comes to {}, above its maximum of {}; it {} the maximum{}",
                            who, wanted, available, legacy_ ? "can use only" : "is guaranteed only",
                            low && low->omits ? ": " + low->cause : ""),
                fmt::format("{}lower its capacity by {}", low ? low->remedy + ", or " : "", gap)};
      }
      case FindingKind::kMaxExceedsParent:
        return {fmt::format("the maximum of {} is {}, above the {} of {}, which it can never pass", who,
                            wanted, available, parent_.path),
                lower_maximum(available)};
      case FindingKind::kUnderutilized:
        return with_children_in_the_way(
            {fmt::format("{} has {}, but its children are guaranteed only {}, which leaves {}", who,
                         available, wanted, gap),
             fmt::format("add {} to the children's capacities{}", gap,
                         legacy_ ? "" : ", or give one a weight so that it takes the rest")});
      case FindingKind::kDownscaled:
        return {
            fmt::format(
                "the children of {} ask for {}, but it has {}; each is scaled down to {}% of what it asks",
                who, wanted, available, decimal(100 * first_.available / first_.wanted, 1)),
            fmt::format("lower their amounts by {} in all{}", gap,
                        queue_.is_root()  ? ", or add nodes"
                        : was_held_back() ? ""
                                          : ", or raise its capacity")};
    }
    return {};
  }

  /// Whether the queue already gets less than it asks for, so that asking for more need not help.
  [[nodiscard]] bool was_held_back() const {
    return why_.downscaled || why_.cut_to_maximum || why_.cut_to_remainder;
  }

  [[nodiscard]] std::optional<LowMaximums> keys_below_wanted(QueueId queue) const {
    Resources wanted;
    for (const Finding& finding : findings_) wanted.set(finding.resource, hadoop::to_long(finding.wanted));
    return low_maximums(tree_, resolution_, queue, first_.label, wanted);
  }

  /// A percentage above 100 grows with the parent's maximum.
  [[nodiscard]] std::string lower_maximum(const std::string& available) const {
    if (why_.maximum == Derivation::Maximum::kPercent)
      return "lower it to 100% of the parent's, or remove the key";
    const std::optional<LowMaximums> low = keys_below_wanted(queue_.parent);
    return fmt::format("lower it to {}, or {}", available, low ? low->remedy : "remove the key");
  }

  /// More capacity is of no use to a child whose maximum has no room for it.
  [[nodiscard]] Words with_children_in_the_way(Words words) const {
    std::optional<LowMaximums> named;
    std::vector<std::string> blocked;  // the named one first
    for (const QueueId child : queue_.children) {
      Resources needed;
      for (const Finding& finding : findings_) {
        const Amount has = resolution_.at(child, first_.label).min[finding.resource];
        needed.set(finding.resource,
                   hadoop::to_long(static_cast<double>(has) + finding.available - finding.wanted));
      }
      std::optional<LowMaximums> low = low_maximums(tree_, resolution_, child, first_.label, needed);
      if (!low) continue;
      blocked.push_back(tree_[child].path);
      if (named && (named->omits || !low->omits)) continue;
      named = std::move(low);
      std::swap(blocked.front(), blocked.back());
    }
    if (!named) return words;
    if (named->omits) words.message += "; " + named->cause;
    words.fix += fmt::format("; for {}, also {}", blocked.front(), named->remedy);
    if (blocked.size() > 1)
      words.fix += fmt::format(" (likewise {})", list_of(std::span(blocked).subspan(1), 3));
    return words;
  }

  /// Neither a capacity nor a count of applications starts a container in a queue whose maximum holds none.
  [[nodiscard]] Words with_no_room(Words words) const {
    Resources needed;
    for (const Finding& finding : findings_) {
      // A percentage of a scarce resource can round to 0 without harm to containers that ask for none.
      if (finding.resource > kVcores && first_.resource <= kVcores) continue;
      needed.set(finding.resource,
                 finding.resource > kVcores ? 1 : smallest_container(tree_)[finding.resource]);
    }
    const std::optional<LowMaximums> low =
        low_maximums(tree_, resolution_, first_.queue, first_.label, needed);
    if (!low) return words;
    const bool has_none = resolution_.at(first_.queue, first_.label).max[first_.resource] == 0;
    return {
        fmt::format("{}; it cannot borrow either, as its maximum {}: {}", words.message,
                    has_none ? "is 0" : "holds no container", low->cause),
        fmt::format(
            "{}; then {}{}", low->remedy, words.fix,
            first_.resource == kMemory && label_.empty() ? ". To close it, set its state to STOPPED" : "")};
  }

  /// In legacy mode percentages must still total 100. Hadoop before 3.4 leaves a user of a queue without a
  /// guarantee only user-limit-factor times the smallest container.
  [[nodiscard]] std::string open_it() const {
    return fmt::format(
        "give it a capacity{}, or set its {}{} if it should only borrow",
        legacy_ && why_.asked.kind == CapacityKind::kPercent ? " out of its siblings'" : "",
        name_of(Key::kMaxApplications),
        tree_.settings.has(Trait::kUnlimitedUserFactor) ? "" : " and a large user-limit-factor");
  }

  [[nodiscard]] Words zero_words(const std::string& who) const {
    const bool closed = queue_.is_leaf() && queue_.max_applications < 0 && first_.resource == kMemory &&
                        resolution_.max_applications[index_of(first_.queue)].per_queue == 0;
    const std::string start = fmt::format("{} is guaranteed no {}{}", who, resource_names(),
                                          closed ? ", and so takes no applications" : "");
    const CapacitySetting& setting = queue_.settings_for(label_)->min;
    const std::string key = queue_.key(name_of(Key::kCapacity), label_);
    if (setting.source == nullptr) return {start + ": it has no capacity", "set " + key};
    const std::string typed = quote(trim(setting.text));
    if (why_.asked.value == 0) {
      return {fmt::format("{}: its capacity is {}", start, typed),
              closed ? open_it()
                     : fmt::format("give it some {}, unless it is meant to have no guarantee",
                                   tree_.settings.types.short_name(first_.resource))};
    }
    const Amount parent_min = resolution_.at(queue_.parent, first_.label).min[first_.resource];
    if (parent_min == 0)
      return {fmt::format("{}: {} has none", start, parent_.path),
              fmt::format("give {} some first", parent_.path)};
    if (why_.base == 0 || why_.cut_to_remainder) {
      return {fmt::format("{}: its siblings take all that {} has ({}) before {} is applied", start,
                          parent_.path, amount(first_, static_cast<double>(parent_min)), typed),
              "lower the siblings' capacities: amounts are served first, then percentages, then weights"};
    }
    return {fmt::format("{}: {} of the {} available under {} rounds to 0", start, typed,
                        amount(first_, why_.base), parent_.path),
            "raise its capacity, or its parent's"};
  }

  /// The root has no capacity of its own to point at.
  [[nodiscard]] SourceLocation where() const {
    const bool of_branch =
        first_.kind == FindingKind::kUnderutilized || first_.kind == FindingKind::kDownscaled;
    if (of_branch && queue_.is_root()) return tree_.locate(queue_, name_of(Key::kQueues));
    const bool of_maximum =
        first_.kind == FindingKind::kMaxExceedsParent ||
        (first_.kind == FindingKind::kExceedsMax && why_.maximum != Derivation::Maximum::kInherited);
    return tree_.locate(queue_, name_of(of_maximum ? Key::kMaximumCapacity : Key::kCapacity), label_);
  }

  [[nodiscard]] bool is_share(const Finding& finding) const {
    return shares_ != nullptr && shares_->basis_of(tree_, finding) == Basis::kShare;
  }

  [[nodiscard]] std::string amount(const Finding& finding, double figure) const {
    if (is_share(finding)) {
      return fmt::format("{}% of {}", decimal(Shares::percent(figure)),
                         label_.empty() ? "the cluster" : "the label");
    }
    return tree_.settings.types.describe_exactly(finding.resource, hadoop::to_long(figure));
  }

  [[nodiscard]] std::string amounts(double (*figure)(const Finding&)) const {
    std::vector<std::string> parts;
    for (const Finding& finding : findings_) parts.push_back(amount(finding, figure(finding)));
    // Shares are usually the same for every resource, and then one says it all.
    if (std::ranges::count(parts, parts.front()) == std::ssize(parts)) return parts.front();
    for (std::size_t index = 0; index < parts.size(); ++index) {
      if (is_share(findings_[index]))
        parts[index] += fmt::format("'s {}", tree_.settings.types.short_name(findings_[index].resource));
    }
    return list_of(parts);
  }

  const QueueTree& tree_;
  const Resolution& resolution_;
  const Shares* shares_;
  std::span<const Finding> findings_;
  const Finding& first_;
  const Queue& queue_;
  const Queue& parent_;
  const std::string& label_;
  const Derivation& why_;
  bool legacy_;
};

/// Outside legacy mode Hadoop skips a queue whose capacity it cannot read as a vector, and says nothing.
void warn_of_skipped_queues(const QueueTree& tree, Diagnostics& diagnostics) {
  for (const Queue& queue : tree.queues) {
    if (queue.is_root() || queue.shadowed) continue;
    const bool has_some = std::ranges::any_of(
        queue.labels, [](const LabelSettings& label) { return !label.min.vector.empty(); });
    for (const LabelSettings& label : queue.labels) {
      const bool typed = label.min.source != nullptr;
      const bool orphan = typed && tree[queue.parent].settings_for(label.label) == nullptr;
      if (!orphan && (!label.min.vector.empty() || (!typed && (has_some || !label.label.empty())))) continue;
      const std::string cause =
          orphan ? fmt::format("{} has no capacity on that label", tree[queue.parent].path)
          : typed
              ? fmt::format("outside legacy mode Hadoop cannot read its capacity {}", quote(label.min.text))
              : "it has no capacity";
      diagnostics.push_back(
          {Severity::kWarning, std::string(code::kQueueWithoutCapacity),
           fmt::format("{} can run nothing{}, its minimum and maximum are both 0: {}", queue.path,
                       on_label(label.label), cause),
           typed && !orphan
               ? (label.min.text.find('=') != std::string::npos
                      ? "write it like [memory=4096,vcores=2], with memory above 0, on one line with the tags"
                      : "write plain digits, on one line with the tags")
               : "set " + (orphan ? tree[queue.parent] : queue).key(name_of(Key::kCapacity), label.label),
           tree.locate(queue, name_of(Key::kCapacity), label.label), queue.path, label.label, true});
    }
  }
}

void note_class_path(const QueueTree& tree, const Resolution& resolution, Diagnostics& diagnostics) {
  if (!tree.settings.legacy_mode_on_class_path) return;
  std::vector<std::string> closed;
  for (std::size_t index = 0; index < tree.queues.size(); ++index) {
    const Queue& queue = tree.queues[index];
    const bool guaranteed = resolution.at(id_at<QueueId>(index), kNoLabel).min[kMemory] > 0;
    if (queue.is_leaf() && guaranteed && queue.max_applications < 0 &&
        resolution.max_applications[index].per_queue == 0)
      closed.push_back(queue.path);
  }
  if (closed.empty()) return;
  const Property& mode = *tree.typed(Key::kLegacyQueueMode);
  if (tree.settings.file_on_class_path) {
    diagnostics.push_back({Severity::kWarning, std::string(code::kModeOffClassPath),
                           fmt::format("{} will take no applications until a restart: Hadoop works out their "
                                       "shares in the queue mode that it started in",
                                       list_of(closed, 3)),
                           "restart the ResourceManager when you turn legacy mode off", mode.where()});
    diagnostics.back().covers = closed;
    return;
  }
  diagnostics.push_back(
      {Severity::kNote, std::string(code::kModeOffClassPath),
       fmt::format("{} will take no applications unless this key is on the ResourceManager's class path; the "
                   "site takes its queues from a mutable store or another provider",
                   list_of(closed, 3)),
       "set this key in yarn-site.xml too; if a capacity-scheduler.xml on the class path has it, pass "
       "--class-path",
       mode.where()});
}

Diagnostics word_findings(const QueueTree& tree, const Resolution& resolution, const Shares* shares) {
  std::vector<Finding> findings = resolution.findings;
  std::ranges::stable_sort(findings, {}, group_of);
  Diagnostics diagnostics;
  ExactGaps gaps;
  const auto excuse = [&](const Finding& finding) { return excuse_for(finding, tree, resolution, gaps); };
  std::vector<Finding> serious;
  for (auto first = findings.begin(); first != findings.end();) {
    const auto last = std::ranges::upper_bound(first, findings.end(), group_of(*first), {}, group_of);
    serious.clear();
    std::copy_if(first, last, std::back_inserter(serious),
                 [&](const Finding& finding) { return excuse(finding).empty(); });
    if (!serious.empty()) {
      diagnostics.push_back(Wording(tree, resolution, shares, serious).diagnostic(""));
    } else if (shares == nullptr) {
      diagnostics.push_back(Wording(tree, resolution, shares, {first, last}).diagnostic(excuse(*first)));
    }
    first = last;
  }
  if (tree.settings.legacy_mode) return diagnostics;
  warn_of_skipped_queues(tree, diagnostics);
  note_class_path(tree, resolution, diagnostics);
  return diagnostics;
}

}  // namespace

Diagnostics capacity_warnings(const QueueTree& tree, const Resolution& resolution) {
  return word_findings(tree, resolution, nullptr);
}

Diagnostics capacity_warnings(const QueueTree& tree, const Shares& shares) {
  return word_findings(tree, shares.resolution(), &shares);
}

}  // namespace capsched
