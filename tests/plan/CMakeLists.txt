capsched_test(plan capsched_plan)
