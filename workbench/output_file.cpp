// OutputFile on the page's file system, which is in memory and has no other user.
#include "cli/output_file.hpp"

#include <unistd.h>

#include "core/input_error.hpp"

namespace capsched::cli {

OutputFile::OutputFile(std::string path)
    : path_(std::move(path)),
      is_stream_(path_ == "-"),
      sink_(is_stream_ ? OpenFile(stdout, &std::fflush)
                       : OpenFile(std::fopen(path_.c_str(), "w"), &std::fclose)) {
  if (!sink_) throw InputError(code::kCannotOpen, {path_}, "this file cannot be written");
}

void OutputFile::write(std::string_view bytes) { std::fwrite(bytes.data(), 1, bytes.size(), sink_.get()); }

void OutputFile::commit(std::optional<std::string_view> /*expected*/) { std::fflush(sink_.get()); }

std::optional<int> descriptor_named(const std::string& path) {
  return path == "-" ? std::optional(STDOUT_FILENO) : std::nullopt;
}

}  // namespace capsched::cli
