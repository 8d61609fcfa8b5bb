#include "commands/session.hpp"

#include <algorithm>
#include <mutex>

#include "core/text.hpp"
#include "rest/saved_reply.hpp"

namespace capsched::commands {

/// Keeps what it reads, since standard input and pipes cannot be read twice.
struct Session::Recorder : FileSource {
  explicit Recorder(std::shared_ptr<const FileSource> from) : files(std::move(from)) {}

  [[nodiscard]] FileKind kind(const std::string& path) const override { return files->kind(path); }
  [[nodiscard]] std::string read(const std::string& path) const override {
    if (const auto known = peeked.find(path); known != peeked.end()) return *known->second;
    std::string bytes = files->read(path);
    keep(path, bytes);
    return bytes;
  }

  /// Of a stream it keeps only the path, so that no output replaces the file.
  [[nodiscard]] std::unique_ptr<ByteStream> open(const std::string& path) const override {
    std::unique_ptr<ByteStream> stream = files->open(path);
    const std::lock_guard lock(mutex);
    sources.try_emplace(path, std::make_shared<const std::string>());
    return stream;
  }
  [[nodiscard]] std::vector<std::string> list(const std::string& folder) const override {
    return files->list(folder);
  }

  void keep(const std::string& path, std::string bytes) const {
    const std::lock_guard lock(mutex);
    sources[path] = std::make_shared<const std::string>(std::move(bytes));
  }

  std::shared_ptr<const FileSource> files;
  mutable std::mutex mutex;  ///< a result's configuration holds this FileSource, and may go to any thread
  mutable Sources sources;
  Sources peeked;  ///< filled in before any other thread starts
};

Session::Session(Io io) : io_(std::move(io)), recorder_(std::make_shared<Recorder>(io_.files)) {
  io_.files = recorder_;
}

void Session::log(std::string_view text) const {
  if (io_.log) io_.log(text);
}

const std::string& Session::peek(const std::string& path) {
  if (!recorder_->peeked.contains(path)) {
    recorder_->keep(path, recorder_->files->read(path));
    recorder_->peeked[path] = sources().at(path);
  }
  return *recorder_->peeked.at(path);
}

bool Session::is_live(const std::string& conf) {
  if (rest::is_url(conf) || managers_.contains(conf)) return true;
  if (conf.empty() || (conf != "-" && !io_.files->exists(conf)) || io_.files->is_folder(conf)) return false;
  const std::optional<std::string> reply = rest::scheduler_reply_in(peek(conf), display_name(conf));
  if (reply) managers_.try_emplace(conf, display_name(conf), *reply);
  return reply.has_value();
}

rest::Manager& Session::manager_at(const std::string& url, const Options& options) {
  if (const auto known = managers_.find(url); known != managers_.end()) return known->second;
  if (!io_.connect) throw InputError(code::kCannotOpen, {masked_url(url)}, "a URL cannot be read from here");
  constexpr Millis kDay = 86'400'000;
  const Millis timeout = std::clamp<Millis>(read_duration("--timeout", options.timeout), 1, kDay);
  return managers_.try_emplace(url, url, rest::HttpOptions{timeout, options.ca_file}, io_.connect)
      .first->second;
}

Sources Session::sources() const {
  const std::lock_guard lock(recorder_->mutex);
  return recorder_->sources;
}

void Session::replace_source(const std::string& path, std::string bytes) {
  recorder_->keep(path, std::move(bytes));
}

}  // namespace capsched::commands
