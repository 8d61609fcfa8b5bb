// A tree with a leaf, a managed parent and a flexible parent.
#pragma once

#include "engine/start_up/start_up.hpp"
#include "tests/support/trees.hpp"

namespace capsched::test {

inline const Keys kBase{{"root.queues", "default,a,m,f"},
                        {"root.default.capacity", "25"},
                        {"root.a.capacity", "25"},
                        {"root.m.capacity", "25"},
                        {"root.f.capacity", "25"},
                        {"root.m.auto-create-child-queue.enabled", "true"},
                        {"root.m.leaf-queue-template.capacity", "10"},
                        {"root.f.auto-queue-creation-v2.enabled", "true"}};
inline const Keys kAclsOn{{"yarn.acl.enable", "true"}};
inline const Keys kClosedRoot{{"root.acl_submit_applications", " "}, {"root.acl_administer_queue", " "}};

inline Keys json_rules(const std::string& rules) {
  return {{"mapping-rule-format", "json"}, {"mapping-rule-json", "{\"rules\": [" + rules + "]}"}};
}

inline QueueTree tree_with(const Keys& more, const Keys& site = {},
                           HadoopVersion version = HadoopVersion::k35) {
  StartUp started = start(with(kBase, more), site, version);
  if (has_errors(started.diagnostics)) throw std::runtime_error(started.diagnostics.front().message);
  return std::move(started.tree);
}

}  // namespace capsched::test
