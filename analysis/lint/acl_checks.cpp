// Access control lists that do not do what they seem to.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "analysis/lint/checks.hpp"
#include "config/gaps.hpp"
#include "core/text.hpp"
#include "engine/placement/access.hpp"
#include "engine/placement/codes.hpp"
#include "engine/placement/targets.hpp"

namespace capsched::lint {
namespace {

bool restricts(const Acl& acl) { return acl.source != nullptr && !acl.everyone; }

std::optional<Obstacle> find_acl_slip(const Acl& acl) {
  const std::string& text = acl.source->value;
  const std::string plain = to_plain_ascii(text);
  const auto any_name = [&acl](const auto& test) {
    return std::ranges::any_of(acl.users, test) || std::ranges::any_of(acl.groups, test);
  };
  if (plain != text) return Obstacle{"has a character that only looks like ASCII", "write " + quote(plain)};
  if (any_name([](const std::string& name) { return name == "*"; }))
    return Obstacle{"has * in a list, where it is only a name", "write * alone, or remove it"};
  if (any_name([](const std::string& name) { return name.find_first_of("\";") != std::string::npos; }))
    return Obstacle{"has quotes or semicolons, which become part of a name", "write names with commas alone"};
  const std::string_view users = std::string_view(text).substr(0, text.find(' '));
  if (acl.groups.empty()) return std::nullopt;
  if (users.ends_with(','))
    return Obstacle{"has a space after a comma, and the groups begin at the first space",
                    "write " + quote(replace_all(text, ", ", ","))};
  if (users.find('\n') != std::string_view::npos && trim(users).empty())
    return Obstacle{"is indented, and the groups begin at the first space",
                    "write it on the line of <value>"};
  if (std::ranges::any_of(acl.groups, [](const std::string& name) {
        return std::ranges::any_of(name, [](unsigned char c) { return c <= ' '; });
      }))
    return Obstacle{"has more than one space between names", "write USER,USER GROUP,GROUP"};
  return std::nullopt;
}

class AclLinter {
 public:
  explicit AclLinter(const QueueTree& tree) : tree_(tree) {}

  Diagnostics run() {
    for (std::size_t index = 0; index < tree_.queues.size(); ++index) {
      const Queue& queue = tree_.queues[index];
      if (queue.shadowed) continue;
      look_at(id_at<QueueId>(index), Right::kSubmit, queue.acls.submit);
      look_at(id_at<QueueId>(index), Right::kAdminister, queue.acls.administer);
      look_at_priorities(queue);
    }
    for (const auto& [id, opening] : openings_) report_opening(tree_[id], opening);
    if (first_restriction_ != nullptr && !tree_.placement.acls_enabled && !lacks_site(*tree_.configuration))
      report_off();
    return std::move(found_);
  }

 private:
  struct Opening {
    std::set<Key> keys;
    std::vector<std::string> voided;
    bool voids_names = false;  ///< rather than only lists that are blank
  };

  void look_at(QueueId id, Right right, const Acl& acl) {
    if (!restricts(acl)) return;
    const Queue& queue = tree_[id];
    if (first_restriction_ == nullptr) first_restriction_ = acl.source;
    if (const std::optional<Obstacle> slip = find_acl_slip(acl);
        slip && slips_.insert(acl.source->value).second) {
      warn(code::kAclSlip, acl.source->where(), queue,
           fmt::format("{} = {} {}, so it admits {}", short_key(acl.source->key), quote(acl.source->value),
                       slip->cause, acl.describe()),
           slip->fix);
    }
    // Only the highest open queue is blamed: those below it are open on purpose, or show once it is closed.
    std::vector<Grant> open = grants_of(tree_, id, right);
    std::erase_if(open, [](const Grant& grant) { return !grant.acl->everyone; });
    if (open.empty()) return;
    Opening& opening = openings_[tree_.by_path.at(open.back().queue->path)];
    for (const Grant& grant : open) {
      if (grant.queue == open.back().queue) opening.keys.insert(grant.key);
    }
    if (opening.voided.empty() || opening.voided.back() != queue.path) opening.voided.push_back(queue.path);
    opening.voids_names = opening.voids_names || !acl.is_empty() || right == Right::kSubmit;
  }

  void look_at_priorities(const Queue& queue) {
    for (const PriorityAcl& acl : queue.acls.priorities) {
      const Property& source = *acl.who.source;
      if (first_restriction_ == nullptr) first_restriction_ = &source;
      if ((acl.default_priority && !acl.group_first) || !slips_.insert(source.value).second) continue;
      warn(code::kAclSlip, source.where(), queue,
           std::string(short_key(source.key)) +
               std::string(acl.group_first
                               ? " has a bracket that starts with group=, which Hadoop reads as users"
                               : " has a bracket without default_priority, so Hadoop fails when "
                                 "its users submit without a priority"),
           acl.group_first ? "put user=NAME before it, with any name" : "add default_priority=0");
    }
  }

  void report_opening(const Queue& open, const Opening& opening) {
    std::vector<std::string> names;
    for (const Key key : opening.keys) names.emplace_back(name_of(key));
    const bool typed = open.keys.find(names.front()) != nullptr;
    warn(code::kAclVoided, tree_.locate(open, names.front()), open,
         fmt::format(
             "{} of {} {} *{}, so the lists of {} keep nobody out: a queue adds to the access given above "
             "it, and whoever may administer may submit",
             list_of(names), open.path, names.size() > 1 ? "are" : "is", typed ? "" : " by default",
             list_of(opening.voided)),
         fmt::format("set {} of {} to a single space, or to the administrators", list_of(names), open.path));
    found_.back().covers = opening.voided;
    if (!opening.voids_names) found_.back().severity = Severity::kNote;
  }

  /// Without the site files, the switch may well be on.
  void report_off() {
    const bool known = !tree_.configuration->site.history().empty();
    found_.push_back(
        {known ? Severity::kWarning : Severity::kNote, std::string(code::kAclsOff),
         known ? "queues have access control lists, but yarn.acl.enable is off, so none is enforced"
               : "the access control lists are enforced only if yarn.acl.enable is on, and no "
                 "yarn-site.xml was read",
         "set yarn.acl.enable to true in yarn-site.xml", first_restriction_->where()});
  }

  void warn(std::string_view code, SourceLocation where, const Queue& queue, std::string message,
            std::string fix) {
    found_.push_back({Severity::kWarning, std::string(code), std::move(message), std::move(fix),
                      std::move(where), queue.path});
  }

  const QueueTree& tree_;
  const Property* first_restriction_ = nullptr;
  std::map<QueueId, Opening> openings_;
  std::set<std::string_view> slips_;  ///< the values reported, since one is often pasted into many queues
  Diagnostics found_;
};

}  // namespace

Diagnostics check_acls(const QueueTree& tree) { return AclLinter(tree).run(); }

}  // namespace capsched::lint
