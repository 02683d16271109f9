"""Named, object-relative actions from narrated demonstrations."""
