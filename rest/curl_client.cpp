#include "rest/curl_client.hpp"

#define CURL_DISABLE_DEPRECATION  // RHEL 8's libcurl knows only the older way to limit protocols
#include <curl/curl.h>
#include <dlfcn.h>
#include <fmt/core.h>

#include <array>

#include "core/input_error.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "plan/durations.hpp"
#include "rest/address.hpp"

namespace capsched::rest {
namespace {

constexpr long kMostRedirects = 5;

/// Taking fewer bytes than were given ends the transfer.
std::size_t take_body(char* bytes, std::size_t /*one*/, std::size_t count, void* body) noexcept {
  auto& text = *static_cast<std::string*>(body);
  if (count > limits::kReplyBytes - text.size()) return 0;
  try {
    text.append(bytes, count);
  } catch (const std::bad_alloc&) {
    return 0;
  }
  return count;
}

std::string_view advice_for(CURLcode failure) {
  switch (failure) {
    case CURLE_COULDNT_RESOLVE_HOST:
      return "check the host's name";
    case CURLE_COULDNT_CONNECT:
      return "give the address of the ResourceManager's web UI: port 8088, or 8090 for https, unless it was "
             "changed";
    case CURLE_OPERATION_TIMEDOUT:
      return "check the address, or wait longer with --timeout";
    case CURLE_PEER_FAILED_VERIFICATION:
    case CURLE_SSL_CACERT_BADFILE:
      return "give the PEM file of the authority that signed its certificate with --cacert, and the host "
             "name that it is for";
    case CURLE_SSL_CONNECT_ERROR:
      return "if this port serves plain HTTP, write http://";
    case CURLE_GOT_NOTHING:
    case CURLE_RECV_ERROR:
    case CURLE_WEIRD_SERVER_REPLY:
    case CURLE_UNSUPPORTED_PROTOCOL:
      return "check the port, and whether it serves http:// or https://; a redirect may not leave https";
    case CURLE_TOO_MANY_REDIRECTS:
      return "each ResourceManager may take the other for the active one; see yarn rmadmin "
             "-getAllServiceState";
    default:
      return "";
  }
}

/// The library stays loaded until the program ends.
class Curl {
  static void* open_library() {
    for (const char* name : {"libcurl.so.4", "libcurl-gnutls.so.4"}) {
      if (void* library = dlopen(name, RTLD_NOW | RTLD_LOCAL)) return library;
    }
    throw InputError(code::kCannotOpen, {}, "reading a URL needs libcurl.so.4, which cannot be loaded",
                     "install libcurl4 (Debian) or libcurl (RHEL)");
  }

  template <class Function>
  Function* find(const char* name) const {
    void* symbol = dlsym(library_, name);
    if (symbol == nullptr)
      throw InputError(code::kCannotOpen, {}, fmt::format("this libcurl lacks {}", name));
    return reinterpret_cast<Function*>(symbol);
  }

  void* library_ = open_library();

 public:
  Curl() { find<CURLcode(long)>("curl_global_init")(CURL_GLOBAL_DEFAULT); }

  CURL* (*init)() = find<CURL*()>("curl_easy_init");
  void (*cleanup)(CURL*) = find<void(CURL*)>("curl_easy_cleanup");
  CURLcode (*set)(CURL*, CURLoption, ...) = find<CURLcode(CURL*, CURLoption, ...)>("curl_easy_setopt");
  CURLcode (*info)(CURL*, CURLINFO, ...) = find<CURLcode(CURL*, CURLINFO, ...)>("curl_easy_getinfo");
  CURLcode (*perform)(CURL*) = find<CURLcode(CURL*)>("curl_easy_perform");
  const char* (*describe)(CURLcode) = find<const char*(CURLcode)>("curl_easy_strerror");
};

class CurlClient final : public HttpClient {
 public:
  CurlClient(const Curl& curl, HttpOptions options, const std::string& credentials)
      : curl_(curl), options_(std::move(options)), credentials_(credentials) {
    if (!easy_) throw std::bad_alloc();
    set(CURLOPT_ERRORBUFFER, error_.data());
    set(CURLOPT_WRITEFUNCTION, &take_body);
    set(CURLOPT_HTTPHEADER, &accept_);
    set(CURLOPT_USERAGENT, "capsched");
    set(CURLOPT_ACCEPT_ENCODING, "");
    set(CURLOPT_COOKIEFILE, "");
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_TIMEOUT_MS, static_cast<long>(options_.timeout_ms));
    set(CURLOPT_FOLLOWLOCATION, 1L);
    set(CURLOPT_MAXREDIRS, kMostRedirects);
    if (!options_.ca_file.empty()) set(CURLOPT_CAINFO, options_.ca_file.c_str());
    set(CURLOPT_HTTPAUTH, credentials.empty() ? CURLAUTH_NEGOTIATE : CURLAUTH_BASIC | CURLAUTH_NEGOTIATE);
    if (!credentials.empty()) return;
    // A Kerberos ticket is made for one host, so it may follow the standby's redirect. A password may not.
    set(CURLOPT_USERPWD, ":");
    set(CURLOPT_UNRESTRICTED_AUTH, 1L);
  }

  Reply get(const std::string& url) override {
    Reply reply;
    const long protocols = url.starts_with("https:") ? CURLPROTO_HTTPS : CURLPROTO_HTTP | CURLPROTO_HTTPS;
    set(CURLOPT_PROTOCOLS, protocols);
    set(CURLOPT_REDIR_PROTOCOLS, protocols);
    set(CURLOPT_URL, with_credentials(url).c_str());
    set(CURLOPT_WRITEDATA, &reply.body);
    error_.front() = '\0';
    if (const CURLcode failure = curl_.perform(easy_.get()); failure != CURLE_OK) fail(failure, url);
    const char* last = nullptr;
    long offered = 0;
    curl_.info(easy_.get(), CURLINFO_RESPONSE_CODE, &reply.status);
    curl_.info(easy_.get(), CURLINFO_EFFECTIVE_URL, &last);
    curl_.info(easy_.get(), CURLINFO_HTTPAUTH_AVAIL, &offered);
    reply.url = last != nullptr ? last : url;
    reply.wants_kerberos = (static_cast<unsigned long>(offered) & CURLAUTH_NEGOTIATE) != 0;
    return reply;
  }

 private:
  template <class Value>
  void set(CURLoption option, Value value) {
    curl_.set(easy_.get(), option, value);
  }

  [[nodiscard]] std::string with_credentials(std::string url) {
    if (first_origin_.empty()) first_origin_ = Address(url).origin;
    if (!credentials_.empty() && Address(url).origin == first_origin_)
      url.insert(url.find("://") + 3, credentials_ + "@");
    return url;
  }

  [[noreturn]] void fail(CURLcode failure, const std::string& url) const {
    const SourceLocation where{url.substr(0, url.find('?'))};
    if (failure == CURLE_WRITE_ERROR) {
      throw InputError(
          code::kLimitExceeded, where,
          fmt::format("the reply is larger than the limit of {} MiB", limits::kReplyBytes / limits::kMiB),
          "for applications, add a filter: URL/ws/v1/cluster/apps?startedTimeBegin=MILLISECONDS");
    }
    const std::string cause = failure == CURLE_OPERATION_TIMEDOUT
                                  ? "no whole reply came within " + describe_duration(options_.timeout_ms)
                              : error_.front() != '\0' ? error_.data()
                                                       : curl_.describe(failure);
    throw InputError(code::kCannotOpen, where, "cannot read this URL: " + with_masked_urls(cause),
                     std::string(advice_for(failure)));
  }

  const Curl& curl_;
  HttpOptions options_;
  std::string credentials_;
  std::string first_origin_;
  std::array<char, CURL_ERROR_SIZE> error_{};
  std::string accept_text_ = "Accept: application/json";
  curl_slist accept_{accept_text_.data(), nullptr};
  std::unique_ptr<CURL, void (*)(CURL*)> easy_{curl_.init(), curl_.cleanup};
};

}  // namespace

std::unique_ptr<HttpClient> connect_with_curl(const HttpOptions& options, const std::string& credentials) {
  // Before 7.84, two threads must not initialise libcurl at once.
  static const Curl kCurl;
  return std::make_unique<CurlClient>(kCurl, options, credentials);
}

}  // namespace capsched::rest
