capsched_test(engine capsched_engine)
