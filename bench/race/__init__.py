"""The race's report, which the chart shares."""
