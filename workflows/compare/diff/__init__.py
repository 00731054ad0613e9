"""Where, and how, two compilations of one shader differ."""
