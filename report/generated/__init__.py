"""A generated report: a post whose settings and Markdown come from options, for the commands and `kaiki.report`."""
