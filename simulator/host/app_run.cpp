#include "simulator/host/app_run.hpp"

#include <algorithm>

namespace capsched::sim {

void Backlog::resize(std::int64_t containers, Millis now) {
  if (containers > size_) {
    const Batch added{containers - size_, now};
    if (size_ == 0) {
      first_ = added;
    } else {
      later_.push_back(added);
    }
    size_ = containers;
  }
  while (size_ > containers) {
    Batch& last = later_.empty() ? first_ : later_.back();
    const std::int64_t withdrawn = std::min(last.containers, size_ - containers);
    size_ -= withdrawn;
    last.containers -= withdrawn;
    if (last.containers == 0 && !later_.empty()) later_.pop_back();
  }
}

Millis Backlog::take() {
  const Millis since = first_.since;
  --size_;
  if (--first_.containers == 0 && !later_.empty()) {
    first_ = later_.front();
    later_.erase(later_.begin());
  }
  return since;
}

AppTable::AppTable(const Workload& workload) {
  std::vector<const Application*> in_order;
  std::size_t asks = 0;
  for (const Application& given : workload.apps) {
    in_order.push_back(&given);
    asks += given.requests.size() + 1;
  }
  std::ranges::stable_sort(in_order, {}, &Application::submit);
  apps_.reserve(in_order.size());
  asks_.reserve(asks);
  for (const Application* given : in_order) {
    AppRun& app = apps_.emplace_back();
    app.given = given;
    app.first_ask = static_cast<std::uint32_t>(asks_.size());
    app.is_endless = given->is_endless();
    app.open_requests = given->requests.size();
    asks_.push_back({.app = &app, .key = kMasterKey});
    for (const Request& request : given->requests) {
      const auto position = static_cast<std::uint32_t>(asks_.size());
      for (const std::uint32_t earlier : request.follows)
        asks_[app.first_ask + 1 + earlier].followers.push_back(position);
      asks_.push_back(
          {.app = &app,
           .given = &request,
           .key = {request.priority, position - app.first_ask},
           .tasks = TaskQueue(request.durations, request.has_executors() ? *request.tasks : request.count),
           .executors = request.has_executors() ? std::make_unique<Executors>() : nullptr,
           .unfinished_before = request.follows.size()});
    }
  }
}

void AppTable::accept(AppRun& app, AppId id) {
  first_asks_.push_back(app.first_ask);
  app.id = id;
}

void AppTable::follow_queues(const scheduling::Renumbering& moved) {
  for (AppRun& app : apps_) {
    if (app.id) app.leaf = moved[index_of(app.leaf)].value();
  }
}

}  // namespace capsched::sim
