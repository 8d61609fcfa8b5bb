capsched_test(labels capsched_labels)
