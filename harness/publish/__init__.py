"""A `Report` as people read it: terminal tables, published files and the page."""
