#include "config/release.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "core/input_error.hpp"
#include "core/text.hpp"

namespace capsched {
namespace {

using Numbers = std::vector<int>;

/// The dotted numbers that a version starts with.
Numbers numbers_of(std::string_view version) {
  version = trim(version);
  Numbers numbers;
  for (const std::string_view part : split(version.substr(0, version.find('-')), '.')) {
    const std::optional<int> number = parse_all<int>(part);
    if (!number) break;
    numbers.push_back(*number);
  }
  return numbers;
}

Numbers line_of(std::string_view version) {
  Numbers numbers = numbers_of(version);
  numbers.resize(2);
  return numbers;
}

/// Cloudera appends its runtime's version, which starts at 7, to Apache's.
bool is_cloudera_with_weights(const Numbers& numbers) {
  if (numbers.size() < 6 || numbers[3] != 7) return false;
  const Numbers runtime(numbers.begin() + 3, numbers.begin() + 6);
  return runtime >= Numbers{7, runtime[1] == 2 ? 2 : 1, runtime[1] == 2 ? 9 : 6};
}

Diagnostic not_covered(std::string_view version, HadoopVersion nearest) {
  const bool is_hadoop_2 = numbers_of(version).front() == 2;
  return {
      Severity::kWarning, std::string(code::kReleaseNotCovered),
      fmt::format("Hadoop {} is not covered, so these are the answers of {}, the nearest that is. {}",
                  version, reference_of(nearest),
                  is_hadoop_2 ? "For percentages they nearly always hold on 2.10.2; but Hadoop 2 has no "
                                "absolute capacities and creates no queues, and earlier 2.x releases were "
                                "not compared"
                              : "The two were never compared"),
      "try the change on a test ResourceManager of that release too"};
}

}  // namespace

std::optional<HadoopVersion> nearest_release(std::string_view version) {
  const Numbers numbers = numbers_of(version);
  const bool is_any_2 = trim(version) == "2" || to_lower(trim(version)) == "2.x";
  if (!is_any_2 && (numbers.size() < 2 || numbers.front() < 2)) return std::nullopt;
  const auto found = std::ranges::find_if(
      kHadoopVersions, [&](HadoopVersion known) { return line_of(name_of(known)) <= line_of(version); });
  return found != kHadoopVersions.end() ? *found : kOldestHadoop;
}

HadoopVersion read_release(std::string_view version, std::string_view source, SourceLocation where) {
  const std::optional<HadoopVersion> nearest = nearest_release(version);
  if (nearest && line_of(version) <= line_of(name_of(kNewestHadoop))) return *nearest;
  throw InputError(code::kBadInput, std::move(where),
                   fmt::format("{} {} is no Hadoop release that capsched knows", source, quote(version)),
                   fmt::format("name one from {} to {}, or give the number that hadoop version prints",
                               name_of(kOldestHadoop), name_of(kNewestHadoop)));
}

std::optional<Diagnostic> caveat_on_release(std::string_view version) {
  version = trim(version);
  const std::optional<HadoopVersion> nearest = nearest_release(version);
  if (!nearest) return std::nullopt;
  if (line_of(version) != line_of(name_of(*nearest))) return not_covered(version, *nearest);
  const Numbers numbers = numbers_of(version);
  if (numbers.size() <= 3 && version.find('-') == std::string_view::npos) return std::nullopt;
  Diagnostic note{Severity::kNote, std::string(code::kVendorBuild),
                  fmt::format("these are the answers of Apache Hadoop {}. ", reference_of(*nearest))};
  if (is_cloudera_with_weights(numbers) && !has(*nearest, Trait::kWeights)) {
    note.message += fmt::format(
        "{} is Cloudera's build, which is known to differ: it has weights, JSON "
        "placement rules and auto-creation under weights, which Apache has from 3.4",
        version);
    note.fix = "for a configuration that uses those, --hadoop 3.4 is the nearer answer";
  } else {
    note.message += fmt::format("{} is another build, which may have changes of later releases", version);
  }
  return note;
}

}  // namespace capsched
