"""One module for each job.

A module's `ROWS` maps names to functions that do all set-up and return a `Comparison`. The Debian
and Python packages that it needs are listed beside it, in MODULE.apt.txt and MODULE.pip.txt.
"""
