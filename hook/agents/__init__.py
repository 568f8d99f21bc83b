"""One folder for each agent, and the list of them in `known`."""
