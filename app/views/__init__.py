"""The parts of the page. They talk only through the state and the store."""
