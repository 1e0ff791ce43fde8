"""A job, and the playing of its games on one thread: the seats, the kernel's blocks and the designer's code."""
