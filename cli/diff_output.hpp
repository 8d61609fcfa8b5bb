// The result of capsched diff, as text and as JSON.
#pragma once

#include <cstdio>
#include <string>
#include <string_view>

#include "cli/comparison.hpp"

namespace capsched::cli {

void write_diff_json(const DiffResult& result, const Options& options);

/// Each kind of change is cut short unless `all` is set.
void print_diff(const DiffResult& result, const Options& options, bool all);
/// The same without the changes.
void print_diff_verdict(const DiffResult& result, const Options& options, std::FILE* to);

// The words that the report shares.
[[nodiscard]] std::string diff_verdict_line(const DiffResult& result, const Options& options);
[[nodiscard]] std::string_view heading_of(const diff::Change& change);
[[nodiscard]] std::string subject_of(const diff::Change& change);
/// That of the resource that moves most, among those that the calculator counts; then the remark.
[[nodiscard]] std::string relative_change(const diff::Change& change);

}  // namespace capsched::cli
