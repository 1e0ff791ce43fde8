"""From a study to words, tables, figures and pages. Nothing here plays a game."""
