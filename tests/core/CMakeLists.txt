capsched_test(core capsched_core)
