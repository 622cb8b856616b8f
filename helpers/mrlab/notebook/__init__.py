"""The notebook's door: the cell magics, and what only a notebook shows."""
