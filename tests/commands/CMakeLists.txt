find_package(Threads REQUIRED)

capsched_test(commands capsched_render Threads::Threads)
