"""What Python itself would provide for a step: its operators, its built-in functions and its methods."""
