"""A package, so that the browser and the server end with its tests rather than with the run."""
