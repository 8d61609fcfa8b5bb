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

[[gnu::noinline]] void Backlog::advance() {
  first_ = later_.front();
  later_.erase(later_.begin());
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
    app.asks = static_cast<std::uint32_t>(given->requests.size() + 1);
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
           .executors = request.has_executors() ? std::make_unique<Executors>() : nullptr,
           .tasks = TaskQueue(request.durations, request.has_executors() ? *request.tasks : request.count),
           .key = {request.priority, position - app.first_ask},
           .unfinished_before = request.follows.size()});
    }
  }
}

void AppTable::accept(AppRun& app, AppId id, QueueId leaf, Millis heartbeat_phase) {
  first_asks_.push_back(app.first_ask);
  app.id = id;
  for (AskRun& ask : asks_of(app)) {
    ask.app_id = id;
    ask.leaf = leaf;
    ask.heartbeat_phase = static_cast<std::int32_t>(heartbeat_phase);
  }
}

void AppTable::set_size(AskRun& ask, const Amounts& size) {
  ask.size = &sizes_.try_emplace(size.first(size.size()), size).first->second;
}

void AppTable::follow_queues(const scheduling::Renumbering& moved) {
  for (const AppRun& app : apps_) {
    if (!app.id) continue;
    for (AskRun& ask : asks_of(app)) ask.leaf = moved[index_of(ask.leaf)].value();
  }
}

}  // namespace capsched::sim
