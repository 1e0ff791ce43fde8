"""The plots. This is all that needs matplotlib, so the terminal never waits for it.

A `Plot` is a title and a function for each panel, and nothing is drawn until `drawing` is asked to. `of_run`,
`of_sweep` and `of_study` make the plots, from the lines, bars and heat maps of `marks`. Their look is in
`report.mplstyle`.
"""
