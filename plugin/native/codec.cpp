// The items of a braced list are evaluated in their order, which is the order on the wire.
#include "plugin/native/codec.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace capsched::yarn {
namespace {

std::string read_text(Reader& in) { return in.text(); }

std::pair<std::string, std::string> read_variable(Reader& in) { return {in.text(), in.text()}; }

float read_float(Reader& in) { return std::bit_cast<float>(in.number<std::int32_t>()); }

/// Hadoop takes a weight that is no number, and the allocator does not.
std::map<std::string, float> read_weights(Reader& in) {
  std::map<std::string, float> weights;
  for (std::int64_t left = in.number(); left > 0; --left) {
    std::string user = in.text();
    if (const float weight = read_float(in); std::isfinite(weight))
      weights[std::move(user)] = std::max(weight, 0.0F);
  }
  return weights;
}

LiveQueue read_queue(Reader& in) {
  LiveQueue queue{in.text(), in.flag(), in.number<std::int32_t>()};
  if (queue.leaf)
    queue.settings = {in.number<AppOrder>(), read_float(in), read_float(in),
                      read_weights(in),      in.flag(),      in.flag()};
  return queue;
}

Guarantee read_guarantee(Reader& in) {
  return {read_resources(in), read_resources(in), read_float(in), in.flag()};
}

LiveLabel read_label(Reader& in) {
  return {in.text(), in.flag(), read_resources(in), in.list(read_guarantee), in.list(read_float)};
}

/// The lowest request id is kept for a gang's ask.
AskKey read_key(Reader& in) { return {in.number<std::int32_t>(), std::max(in.number(), kGangRequest + 1)}; }

LivePlace read_place(Reader& in) { return {in.text(), in.number(), in.flag()}; }

LiveAsk read_ask(Reader& in) {
  return {read_key(in), read_resources(in), in.text(), in.number(), in.flag(), in.list(read_place)};
}

std::set<std::string> read_names(Reader& in) {
  const std::vector<std::string> names = in.list(read_text);
  return {names.begin(), names.end()};
}

}  // namespace

ConfigProperty read_property(Reader& in) { return {in.text(), in.text(), in.text()}; }

Resources read_resources(Reader& in) {
  const auto types = in.number<std::size_t>();
  if (types > AllocatorSettings::kMaxResourceTypes)
    throw std::out_of_range("there are too many resource types");
  Resources resources = Resources::filled(types);
  // A user may ask for any amount of a custom resource. The most that the allocator takes fits no node
  // either.
  for (std::size_t type = 0; type < types; ++type)
    resources.set(type, std::min(in.number(), AllocatorSettings::kMaxAmount));
  return resources;
}

LiveTree read_tree(Reader& in) { return {in.list(read_queue), in.list(read_label)}; }

Declaration read_declaration(Reader& in) {
  Declaration declaration{in.list(read_text)};
  for (auto& variable : in.list(read_variable)) declaration.environment.insert(std::move(variable));
  return declaration;
}

LiveApp read_app(Reader& in) {
  return {.attempt = in.number<std::int32_t>(),
          .queue = in.text(),
          .user = in.text(),
          .priority = in.number<std::int32_t>(),
          .activated = in.flag(),
          .awaits_am = in.flag(),
          .am_size = read_resources(in),
          .am_label = in.text(),
          .default_label = in.text(),
          .declaration = read_declaration(in),
          .blacklist = read_names(in),
          .asks = in.list(read_ask)};
}

ContainerName read_container_name(Reader& in) { return {in.number<std::int32_t>(), in.number()}; }

LiveContainer read_container(Reader& in) {
  return {read_container_name(in), in.number<NodeId>(), read_key(in), in.flag(), read_resources(in)};
}

void write_report(const Report& report, Writer& out) {
  for (const auto* lines : {&report.notes, &report.warnings, &report.refusals, &report.errors, &report.faults,
                            &report.resource_types}) {
    out.numbers(lines->size());
    for (const std::string& line : *lines) out.text(line);
  }
  out.numbers(report.evictions.size());
  for (const auto& [app, name, node, kill] : report.evictions)
    out.numbers(app, name.attempt, name.number, node, kill);
  out.numbers(report.placements.size());
  for (const auto& [id, app, locality, borrowed, passes_user_share, slots] : report.placements) {
    out.numbers(id, app, locality, borrowed, passes_user_share, slots.size());
    for (const auto& [node, ask] : slots) out.numbers(node, ask);
  }
  out.numbers(report.explanations.size());
  for (const auto& [app, text] : report.explanations) out.numbers(app).text(text);
  out.numbers(report.caps.has_value());
  if (report.caps) {
    out.numbers(report.caps->size());
    for (const auto& [queue, label, resource, most] : *report.caps)
      out.text(queue).text(label).text(resource).numbers(most);
  }
  out.numbers(report.gang_timeouts, report.limit_differences);
}

}  // namespace capsched::yarn
