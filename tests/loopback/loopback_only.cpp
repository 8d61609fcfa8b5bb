// Preloaded into the JVMs of the plugin's tests: whatever address a socket binds, it gets 127.0.0.1.
// MapReduce's master and shuffle service have no setting for that. The JVMs use IPv4 only.
#include <dlfcn.h>
#include <netinet/in.h>

#include <cstring>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the C library's names are reserved.
extern "C" [[gnu::visibility("default")]] int bind(int socket, const sockaddr* address,
                                                   socklen_t size) noexcept {
  static const auto real_bind = reinterpret_cast<decltype(&bind)>(dlsym(RTLD_NEXT, "bind"));
  if (size != sizeof(sockaddr_in) || address->sa_family != AF_INET) return real_bind(socket, address, size);
  sockaddr_in local{};
  std::memcpy(&local, address, size);
  local.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  return real_bind(socket, reinterpret_cast<const sockaddr*>(&local), size);
}
