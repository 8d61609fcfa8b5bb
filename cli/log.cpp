#include "cli/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <optional>

#include "cli/typed_urls.hpp"
#include "core/text.hpp"

namespace capsched::cli {
namespace {

std::optional<spdlog::logger>& logger() {
  static std::optional<spdlog::logger> the_logger;
  return the_logger;
}

}  // namespace

void start_log() {
  logger().emplace("capsched", std::make_shared<spdlog::sinks::stderr_sink_mt>());
  logger()->set_pattern("%n: +%ius %v");
}

void log(std::string_view text) {
  if (logger())
    logger()->log(spdlog::level::info, spdlog::string_view_t(printable(without_typed_secrets(text))));
}

}  // namespace capsched::cli
