"""Plots, the HTML report and notebook displays: the only code that imports matplotlib."""
