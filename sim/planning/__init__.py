"""Finding room: where to stand, how to walk there, and how to move the arms."""
