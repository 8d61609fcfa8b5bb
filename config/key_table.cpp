#include "config/key_table.hpp"

namespace capsched {
namespace {

constexpr std::string_view kAnyName = "NAME";
constexpr std::string_view kAnyKey = ".KEY";

}  // namespace

KeyTable::KeyTable(KeyScope scope) : of_queue_(scope == KeyScope::kQueue) {
  for (const KeySpec& spec : all_keys()) {
    const bool follows_queue = spec.scope != KeyScope::kSite && spec.scope != KeyScope::kScheduler;
    if (of_queue_ ? !follows_queue : spec.scope != scope) continue;
    if (spec.name.ends_with(kAnyKey)) {
      templates_.push_back(&spec);
    } else if (spec.name.find(kAnyName) != std::string_view::npos) {
      with_name_.push_back(&spec);
    } else {
      plain_.emplace(spec.name, &spec);
    }
  }
}

KeyTable::Setting KeyTable::find(std::string_view text) const {
  Setting found;
  for (const KeySpec* spec : templates_) {
    if (found.in_template == nullptr && take_head(text, head_of_template(*spec))) found.in_template = spec;
  }
  found.per_label = of_queue_ && take_head(text, name_of(Key::kAccessibleLabels));
  if (found.per_label) {
    if (text.find('.') == std::string_view::npos) return {};
    text.remove_prefix(text.find('.') + 1);
  }
  found.spec = find_name(text);
  return found;
}

const KeySpec* KeyTable::find_name(std::string_view name) const {
  if (const auto found = plain_.find(name); found != plain_.end()) return found->second;
  for (const KeySpec* spec : with_name_) {
    const auto [head, tail] = around_name(*spec);
    std::string_view rest = name;
    if (take_head(rest, head) && rest.size() > tail.size() && rest.ends_with(tail)) return spec;
  }
  return nullptr;
}

bool KeyTable::take_head(std::string_view& text, std::string_view head) {
  if (text.size() <= head.size() || text[head.size()] != '.' || !text.starts_with(head)) return false;
  text.remove_prefix(head.size() + 1);
  return true;
}

std::string_view KeyTable::head_of_template(const KeySpec& spec) {
  return spec.name.substr(0, spec.name.size() - kAnyKey.size());
}

std::pair<std::string_view, std::string_view> KeyTable::around_name(const KeySpec& spec) {
  const std::size_t at = spec.name.find(kAnyName);
  return {spec.name.substr(0, at - 1), spec.name.substr(at + kAnyName.size())};
}

}  // namespace capsched
