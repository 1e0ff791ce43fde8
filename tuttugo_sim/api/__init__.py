"""The Python interface. `tuttugo_sim` exports it, and the command line is a thin layer over it."""
