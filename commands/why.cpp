#include "commands/why.hpp"

#include <fmt/core.h>

#include "commands/inputs.hpp"
#include "core/text.hpp"

namespace capsched::commands {
namespace {

/// The id becomes part of a URL.
void check_question(const std::string& id, const std::string& url) {
  constexpr std::string_view kStart = "application_";
  if (!id.starts_with(kStart) || id.find_first_not_of("0123456789_", kStart.size()) != std::string::npos ||
      split_list(id, '_').size() != 3) {
    refuse_request(fmt::format("{} is not an application's id", rest::is_url(id) ? "a URL" : quote(id)),
                   "run capsched why application_1700000000000_0001 URL; yarn application -list has the ids");
  }
  if (!rest::is_url(url))
    refuse_request(fmt::format("{} is not a URL", quote(url)),
                   "give the ResourceManager's, such as http://rm:8088");
}

}  // namespace

WhyResult run_why(const WhyRequest& request, Session& session) {
  check_question(request.application_id, request.options.conf);
  const Inputs inputs = inputs_of(request.options, session);
  rest::Manager& manager = inputs.manager_at(request.options.conf);
  const JsonValue app = manager.get("/ws/v1/cluster/apps/" + request.application_id).root().required("app");
  const QueueTree tree = inputs.start(inputs.read_configuration()).tree;
  const Cluster cluster = inputs.read_cluster(tree.settings.types);
  rest::Verdict answer = rest::why(app, manager.queues(), tree, cluster);
  return {{inputs.options.version()}, request.application_id, std::move(answer), tree.settings.types};
}

}  // namespace capsched::commands
