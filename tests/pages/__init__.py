"""What the tests of the report and of the workbench share."""
