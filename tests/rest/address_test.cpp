#include "rest/address.hpp"

#include <gmock/gmock.h>

#include "tests/input_errors.hpp"

namespace capsched::rest {
namespace {

TEST(RestAddress, OnlyHttpAndHttpsAreUrls) {
  EXPECT_TRUE(is_url("http://rm"));
  EXPECT_TRUE(is_url("HTTPS://rm"));
  for (const char* text : {"", "rm:8088", "file:///conf", "http:/rm", "conf/http://rm"})
    EXPECT_FALSE(is_url(text)) << text;
}

TEST(RestAddress, AnyPageOfTheWebUiGivesTheRoot) {
  for (const char* url :
       {"http://rm:8088", "HTTP://rm:8088/", "http://rm:8088/cluster/scheduler?openQueues=a",
        "http://rm:8088/ui2/#/yarn-queues/root", "http://rm:8088/ws/v1/cluster/info", "http://rm:8088/conf",
        "http://rm:8088/;jsessionid=1"})
    EXPECT_EQ(Address(url).root, "http://rm:8088") << url;
}

TEST(RestAddress, KeepsAProxysPrefixAndAnIpv6Host) {
  EXPECT_EQ(Address("https://knox/gateway/yarn/cluster/apps").root, "https://knox/gateway/yarn");
  EXPECT_EQ(Address("http://[::1]:8088/cluster").root, "http://[::1]:8088");
}

TEST(RestAddress, TakesAPasswordAsItWasPasted) {
  const Address address("https://ann:p@s/s#1@rm:8090/cluster");
  EXPECT_EQ(address.root, "https://rm:8090");
  EXPECT_EQ(address.credentials, "ann:p%40s%2Fs%231");
  EXPECT_EQ(Address("http://ann:a%40b%@rm").credentials, "ann:a%40b%25");
}

TEST(RestAddress, AnAtSignInAUserNameIsNoPassword) {
  const Address address("http://rm:8088?user.name=ann@EXAMPLE.COM");
  EXPECT_EQ(address.root, "http://rm:8088");
  EXPECT_EQ(address.credentials, "");
  EXPECT_EQ(address.user_name, "user.name=ann@EXAMPLE.COM");
}

TEST(RestAddress, KeepsFiltersOnlyForTheListOfApplications) {
  EXPECT_EQ(Address("http://rm/ws/v1/cluster/apps?queue=a&user.name=ann&limit=5").apps_query,
            "queue=a&limit=5");
  EXPECT_EQ(Address("http://rm/cluster/apps?queue=a").apps_query, "");
}

TEST(RestAddress, ABadUrlIsRefusedWithoutItsPassword) {
  for (const char* url :
       {"http://", "http:///cluster", "http://rm:port", "http://ann:hunter2@", "http://ann:hunter2"}) {
    EXPECT_THAT(input_error_of([&] { return Address(url); }),
                testing::AllOf(testing::HasSubstr("BAD_INPUT"), testing::Not(testing::HasSubstr("hunter2"))))
        << url;
  }
}

}  // namespace
}  // namespace capsched::rest
