"""The parts of the page. Their scripts and styles are in ../static."""
