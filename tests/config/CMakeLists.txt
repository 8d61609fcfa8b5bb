capsched_test(config capsched_config)
