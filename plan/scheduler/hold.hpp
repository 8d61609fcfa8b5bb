// Which limit keeps an application pending, without the words.
#pragma once

#include <string_view>

#include "capsched/ids.hpp"

namespace capsched::scheduling {

struct Hold {
  std::string_view code;  ///< of its Reason
  QueueId queue{};        ///< the one whose max-parallel-apps binds, or else the application's leaf
  bool of_user = false;   ///< the limit is the user's
};

}  // namespace capsched::scheduling
