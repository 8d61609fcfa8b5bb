#include "commands/session.hpp"

#include <algorithm>
#include <mutex>

#include "core/text.hpp"

namespace capsched::commands {

/// Keeps what it reads, since standard input and pipes cannot be read twice.
struct Session::Recorder : FileSource {
  explicit Recorder(std::shared_ptr<const FileSource> from) : files(std::move(from)) {}

  [[nodiscard]] FileKind kind(const std::string& path) const override { return files->kind(path); }
  [[nodiscard]] std::string read(const std::string& path) const override {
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
};

Session::Session(Io io) : io_(std::move(io)), recorder_(std::make_shared<Recorder>(io_.files)) {
  io_.files = recorder_;
}

void Session::log(std::string_view text) const {
  if (io_.log) io_.log(text);
}

rest::Manager& Session::manager_at(const std::string& url, const Options& options) {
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
