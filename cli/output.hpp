// A file that a command writes, which may take the place of no input and of no file of Hadoop's.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "cli/output_file.hpp"
#include "commands/session.hpp"

namespace capsched::cli {

/// Every call throws InputError.
class Output {
 public:
  /// Only a scheduler file may replace a scheduler file.
  enum class Kind : std::uint8_t { kSchedulerFile, kOther };

  /// The inputs are what `session` reads, and the options' certificate authority.
  Output(std::string path, Kind kind, const commands::Options& options, const commands::Session& session);

  [[nodiscard]] bool is_standard_output() const;

  void write(std::string_view bytes) { opened().write(bytes); }
  /// Until this, a file stays as it was.
  void commit();

 private:
  void refuse_input() const;
  OutputFile& opened();

  std::string path_;
  std::string ca_file_;
  const commands::Session& session_;
  std::optional<OutputFile> file_;
};

/// Whether two outputs would be written to one place, which need not exist yet.
[[nodiscard]] bool is_same_place(const std::string& one, const std::string& other);

}  // namespace capsched::cli
