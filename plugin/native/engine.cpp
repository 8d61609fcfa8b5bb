#include "plugin/native/engine.hpp"

#include <csignal>
#include <cstdlib>

#include "plugin/native/codec.hpp"
#include "plugin/native/settings.hpp"

namespace capsched::yarn {
namespace {

constexpr std::size_t kExplainedPerReview = 2'000;

}  // namespace

std::string Engine::call(Millis now, std::string_view batch) {
  report_ = {};
  for (Reader in(batch); !in.done();) take(in.number<Message>(), in, now);
  Writer out;
  write_report(report_, out);
  out.numbers(cluster_ ? cluster_->containers() : 0,
              cluster_ ? cluster_->next_wake_up().value_or(kUnlimited) : kUnlimited);
  return out.bytes();
}

Cluster& Engine::cluster() {
  if (!cluster_) throw std::logic_error("the state has not been set up");
  return *cluster_;
}

void Engine::take(Message message, Reader& in, Millis now) {
  switch (message) {
    case Message::kJudgeConfiguration:
      return judge_configuration(in);
    case Message::kTakeConfiguration:
      return take_configuration();
    case Message::kReset:
      if (!plan_) throw std::logic_error("there is no configuration");
      cluster_.emplace(*plan_, report_);
      report_.resource_types = plan_->resource_types();
      return;
    case Message::kDecide:
      return cluster().decide(now, in.number<std::size_t>());
    case Message::kJudgeGang:
      return judge_gang(read_declaration(in));
    case Message::kReview:
      if (in.flag()) cluster().explain(kExplainedPerReview);
      return cluster().queues().compare_limits(report_);
    case Message::kAuditEnd: {
      const auto nodes = in.number<std::size_t>();
      return cluster().check_totals(nodes, in.number<std::size_t>());
    }
    case Message::kDrill:
      if (in.flag()) std::abort();
      if (in.flag()) std::raise(SIGSEGV);
      throw std::runtime_error("capsched.drill is engine");
    default:
      return take_fact(message, in, now);
  }
}

// Each of these starts with the id of its subject. Arguments are evaluated in no set order, hence the locals.
void Engine::take_fact(Message message, Reader& in, Millis now) {
  if (message == Message::kTree) return cluster().follow_tree(read_tree(in));
  const std::int64_t id = in.number();
  const auto app = static_cast<AppId>(id);
  switch (message) {
    case Message::kNode: {
      const NodeSpec node{in.text(), in.text(), cluster().queues().label(in.text()), read_resources(in),
                          in.number<NodeState>()};
      const Resources stopping = read_resources(in);
      cluster().follow_node(static_cast<NodeId>(id), node, in.flag());
      return cluster().follow_stopping(static_cast<NodeId>(id), stopping);
    }
    case Message::kNodeGone:
      return cluster().remove_node(static_cast<NodeId>(id));
    case Message::kApp: {
      const std::string name = in.text();
      LiveApp live = read_app(in);
      return cluster().follow_app(app, name, std::move(live), now, in.flag());
    }
    case Message::kAppGone:
      return cluster().remove_app(app);
    case Message::kContainers: {
      const std::vector<LiveContainer> running = in.list(read_container);
      return cluster().follow_containers(app, running, in.flag());
    }
    case Message::kStarted:
      return cluster().adopt(app, read_container(in));
    case Message::kEnded: {
      const ContainerName name = read_container_name(in);
      return cluster().release(app, name, in.flag());
    }
    case Message::kSettle:
      return cluster().settle(static_cast<ProposalId>(id), in.list(read_container_name));
    default:
      throw std::out_of_range("a message is of an unknown kind");
  }
}

void Engine::judge_configuration(Reader& in) {
  const std::string release = in.text();
  const bool decides = in.flag();
  const std::vector<ConfigProperty> properties = in.list(read_property);
  const CapacityPlan& plan = judged_.emplace(properties, release);
  if (!plan.accepted()) report_diagnostics(plan.diagnostics(), report_);
  if (decides) report_unmodelled(properties, plan, report_);
}

void Engine::take_configuration() {
  if (!judged_ || !judged_->accepted()) throw std::logic_error("there is no accepted configuration to take");
  const CapacityPlan& plan = plan_.emplace(*judged_);
  judged_.reset();
  report_diagnostics(cluster_ ? cluster_->queues().warnings_of(plan) : plan.warnings(), report_);
  if (cluster_) cluster_->queues().replace_plan(plan);
}

void Engine::judge_gang(const Declaration& declaration) {
  const Queues& queues = cluster().queues();
  const Result<std::optional<GangTerms>> gang = read_gang(declaration, queues.plan());
  if (!gang) return report_.refusals.push_back(gang.error().message);
  const std::string label = gang->value_or(GangTerms()).label.value_or("");
  if (!queues.find_label(label)) report_.refusals.push_back("the cluster has no label " + label);
}

}  // namespace capsched::yarn
