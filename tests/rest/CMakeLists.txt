capsched_test(rest capsched_rest)
