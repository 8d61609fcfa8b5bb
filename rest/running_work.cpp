#include "rest/running_work.hpp"

#include <fmt/core.h>

#include <set>

#include "core/text.hpp"
#include "engine/refresh/codes.hpp"
#include "engine/refresh/hierarchy.hpp"
#include "rest/codes.hpp"

namespace capsched::rest {

Diagnostics applications_in_the_way(const std::vector<LiveQueue>& queues, const QueueTree& before,
                                    const QueueTree& after) {
  std::set<std::string_view> retired;
  for (const QueueId id : retired_queues(before, after)) retired.insert(before[id].path);
  Diagnostics found;
  for (const LiveQueue& live : queues) {
    const std::int64_t applications = live.count("numApplications");
    if (applications == 0 || !retired.contains(live.path) || retired.contains(queues[live.parent].path))
      continue;
    const Queue& queue = before[before.by_path.at(live.path)];
    const bool refused = live.text("state") == "DRAINING" && !is_stopped_by(after, queue);
    found.push_back(
        {refused ? Severity::kError : Severity::kWarning,
         std::string(refused ? code::kQueueNotStopped : code::kApplicationsRunning),
         fmt::format("{} {} {}", live.path,
                     refused ? "is still DRAINING: it has" : "must be empty for this change, and has",
                     count_of(applications, "application")),
         "wait for them to end, or move them with yarn application -changeQueue QUEUE -appId ID",
         {after.configuration->scheduler_file},
         live.path});
  }
  return found;
}

Diagnostics usage_over_maximums(const std::vector<LiveQueue>& queues, const QueueTree& after,
                                const Resolution& figures) {
  const ResourceTypes& types = after.settings.types;
  const std::size_t counted = after.settings.calculator.counted();
  Diagnostics found;
  for (const LiveQueue& live : queues) {
    const auto id = after.by_path.find(live.path);
    for (std::size_t label = 0; id != after.by_path.end() && label < figures.cluster_labels; ++label) {
      const std::string& name = figures.labels[label].name;
      const Resources used = usage_of(live.json, name, "used", types);
      const Resources old_max = resources_in(live.partition(name), "effectiveMaxResource", types);
      const Resources& max = figures.at(id->second, id_at<LabelId>(label)).max;
      for (std::size_t type = 0; type < counted; ++type) {
        if (used[type] <= max[type] || max[type] >= old_max[type]) continue;
        found.push_back({Severity::kWarning, std::string(code::kOverNewMaximum),
                         fmt::format("{}{} holds {} now, and its maximum would be {}: it gets no new "
                                     "container until it is below that",
                                     live.path, on_label(name), types.describe(type, used[type]),
                                     types.describe(type, max[type])),
                         "make the change when the queue is quieter",
                         after.locate(after[id->second], "maximum-capacity", name), live.path, name, true});
        break;
      }
    }
  }
  return found;
}

}  // namespace capsched::rest
