#include "plan/scheduler/gang_admission.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace capsched::scheduling {

// One without a gang is always admitted. Asking about it lets the allocator review those that came before it.
bool GangAdmission::admits(AppId id, const AppSpec& spec) {
  if (waiting_.empty() && std::ranges::none_of(spec.minimum, &MinimumPart::gang)) return true;
  if (*allocator_.admitted(id)) return true;
  waiting_.insert(id);
  return false;
}

std::vector<AppId> GangAdmission::take_admitted() {
  if (!std::exchange(changed_, false) || waiting_.empty()) return {};
  const std::uint64_t admissions = allocator_.admissions();
  if (std::exchange(admissions_seen_, admissions) == admissions) return {};
  std::vector<AppId> admitted;
  std::ranges::copy_if(waiting_, std::back_inserter(admitted),
                       [this](AppId id) { return *allocator_.admitted(id); });
  for (const AppId id : admitted) waiting_.erase(id);
  return admitted;
}

}  // namespace capsched::scheduling
