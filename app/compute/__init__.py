"""Results as pure functions of an experiment, and the one scheduler that runs them."""
