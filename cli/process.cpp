#include "cli/process.hpp"

#include <spdlog/sinks/stdout_sinks.h>
#include <unistd.h>

#include <cstdlib>

#include "core/text.hpp"

namespace capsched::cli {
namespace {

commands::Io with_log(commands::Io io, std::function<void(std::string_view)> log) {
  io.log = std::move(log);
  return io;
}

}  // namespace

std::string environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

Process::Process(std::span<char* const> words, commands::Io io)
    : session(with_log(std::move(io), [this](std::string_view text) { log(text); })),
      logger_("capsched", std::make_shared<spdlog::sinks::stderr_sink_mt>()) {
  logger_.set_pattern("%n: +%ius %v");
  for (const char* word : words) style.typed_urls.note(word, *session.io().files);
  style.typed_urls.note(environment_variable("HADOOP_CONF_DIR"), *session.io().files);
}

render::Printer Process::printer_for(std::FILE* to) const {
  render::Style for_stream = style;
  for_stream.colour = isatty(fileno(to)) != 0 && environment_variable("NO_COLOR").empty() &&
                      environment_variable("TERM") != "dumb";
  return {std::move(for_stream), session.sources()};
}

void Process::log(std::string_view text) {
  if (verbose)
    logger_.log(spdlog::level::info, spdlog::string_view_t(printable(style.typed_urls.masked(text))));
}

}  // namespace capsched::cli
