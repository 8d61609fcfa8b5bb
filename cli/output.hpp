// A file that a command writes, which may take the place of no input and of no file of Hadoop's.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "analysis/edit/output_file.hpp"
#include "cli/options.hpp"
#include "core/read_log.hpp"

namespace capsched::cli {

/// Make it before any input is read. Every call throws InputError.
class Output {
 public:
  /// Only a scheduler file may replace a scheduler file.
  enum class Kind : std::uint8_t { kSchedulerFile, kOther };

  Output(std::string path, Kind kind, const Options& options);

  [[nodiscard]] bool is_standard_output() const;

  void write(std::string_view bytes);
  /// Until this, a file stays as it was.
  void commit();

 private:
  void refuse_input() const;
  edit::OutputFile& opened();

  std::string path_;
  std::optional<ReadLog> inputs_;  ///< starts once the file in the way has been looked at
  std::optional<edit::OutputFile> file_;
};

}  // namespace capsched::cli
