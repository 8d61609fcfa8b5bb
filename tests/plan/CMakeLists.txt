capsched_test(plan capsched_commands)
