// The sizes past which an input is refused. docs/limits.md lists them.
#pragma once

#include <cstddef>
#include <cstdint>

namespace capsched::limits {

inline constexpr std::size_t kMiB = std::size_t{1} << 20U;

/// One file; also one XML file with all that it includes, after its entities are expanded.
inline constexpr std::size_t kFileBytes = 32 * kMiB;
/// One reply of a ResourceManager, uncompressed.
inline constexpr std::size_t kReplyBytes = 64 * kMiB;
/// A saved reply of /ws/v1/cluster/apps, uncompressed.
inline constexpr std::size_t kSavedAppsBytes = 1'024 * kMiB;
inline constexpr std::size_t kXmlElements = 500'000;
/// One tag, comment or value.
inline constexpr std::size_t kXmlTokenBytes = kMiB;
inline constexpr int kXmlDepth = 64;
inline constexpr int kIncludes = 1'000;
inline constexpr std::size_t kJsonValues = 4'000'000;
inline constexpr int kJsonDepth = 64;
/// Of one JSON object.
inline constexpr std::size_t kJsonFields = 256;
inline constexpr std::size_t kKeyBytes = 2'048;
/// The distinct dotted prefixes of all keys.
inline constexpr std::size_t kKeyParts = 250'000;
/// The values read, with all that ${variables} add to them.
inline constexpr std::size_t kSubstitutedBytes = 32 * kMiB;

inline constexpr std::size_t kQueues = 50'000;
inline constexpr int kQueueDepth = 100;
inline constexpr std::size_t kResourceTypes = 64;
inline constexpr std::size_t kLabels = 1'000;
/// Queues times labels times resource types.
inline constexpr std::size_t kCapacityCells = 2'000'000;
inline constexpr std::size_t kNodes = 200'000;
/// The name of a node or a label, and a rack path.
inline constexpr std::size_t kNameBytes = 255;

inline constexpr std::size_t kPolicyBytes = 4 * kMiB;
/// Of a policy or of settings, with its aliases expanded.
inline constexpr std::size_t kYamlValues = 500'000;
inline constexpr int kPolicyDepth = 16;
/// What tune copies of a configuration folder.
inline constexpr std::size_t kFolderEntries = 10'000;

/// Applications and their requests together.
inline constexpr std::int64_t kWorkloadEntries = 400'000;
/// A workload's tasks of unequal length that executors share.
inline constexpr std::int64_t kUnequalTasks = 100'000'000;
/// A workload's containers that have a duration, in a run with no --until.
inline constexpr std::int64_t kContainersWithoutEnd = 100'000'000;

/// The files of one reading of logs, with all that its folders hold.
inline constexpr std::size_t kLogFiles = 10'000;
/// The rest of a longer line is not read.
inline constexpr std::size_t kLogLineBytes = kMiB;
/// A file that has this much, uncompressed, before any line of a ResourceManager is taken for another
/// program's.
inline constexpr std::uint64_t kLogLeadBytes = 2'048 * kMiB;
inline constexpr std::size_t kLogApplications = 1'000'000;
inline constexpr std::size_t kLogAttempts = 2'000'000;
/// Containers and reservations together.
inline constexpr std::size_t kLogContainers = 20'000'000;
/// Distinct sizes of containers and nodes.
inline constexpr std::size_t kLogSizes = 100'000;
/// Changes of nodes and their labels, refreshes and restarts together.
inline constexpr std::size_t kLogEvents = 5'000'000;
/// Silences of five minutes, and steps back in time.
inline constexpr std::size_t kLogBreaks = 1'000'000;

}  // namespace capsched::limits
