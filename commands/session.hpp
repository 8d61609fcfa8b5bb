// A command's only way to files, ResourceManagers and the log.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "commands/options.hpp"
#include "core/files.hpp"
#include "rest/manager.hpp"

namespace capsched::commands {

/// Called now and then with a line on how far a command has got.
using Progress = std::function<void(const std::string&)>;

/// All that a command can reach. Only `files` is required.
struct Io {
  std::shared_ptr<const FileSource> files;
  /// Replaces a file whole if it still holds `before`, or throws InputError. Without it, nothing is written.
  std::function<void(const std::string& path, std::string_view before, std::string_view after)> replace_file;
  /// For an editor with undo, which may pass through a file that Hadoop rejects.
  bool keeps_any_edit = false;
  rest::Connect connect;
  std::function<void(std::string_view)> log;  ///< the text may be a user's
  /// Called as a simulation or a search starts. What it returns is dropped as that ends.
  std::function<Progress()> start_progress;
  /// Called by a command that can stop early. What it returns says whether to, on any thread.
  std::function<std::function<bool()>()> catch_interrupt;
};

/// Files' bytes by their paths.
using Sources = std::map<std::string, std::shared_ptr<const std::string>>;

/// One run of one command. Commands keep no other state, so those with sessions of their own can run on
/// several threads at once. A command that cannot answer throws InputError; the session outlives that, so the
/// message can quote the line at fault.
class Session {
 public:
  explicit Session(Io io);

  [[nodiscard]] const Io& io() const { return io_; }
  void log(std::string_view text) const;

  /// Whether CONF is a ResourceManager's URL, or a saved reply of its scheduler. Throws InputError.
  [[nodiscard]] bool is_live(const std::string& conf);
  /// One for each of those, so that a command sees one state of it. Throws InputError.
  [[nodiscard]] rest::Manager& manager_at(const std::string& url, const Options& options);
  /// A file's bytes, which any later reading gets too, even from a pipe. Throws InputError.
  [[nodiscard]] const std::string& peek(const std::string& path);

  /// Every file that has been read through io(), as its diagnostics see it. One that was streamed is empty.
  [[nodiscard]] Sources sources() const;
  /// For a file that is being edited, whose diagnostics are about these bytes.
  void replace_source(const std::string& path, std::string bytes);

 private:
  struct Recorder;

  Io io_;
  std::shared_ptr<Recorder> recorder_;
  std::map<std::string, rest::Manager> managers_;
};

}  // namespace capsched::commands
