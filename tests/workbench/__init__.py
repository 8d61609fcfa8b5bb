"""The workbench that $WORKBENCH names, in real browsers, beside the program that $CAPSCHED names."""
