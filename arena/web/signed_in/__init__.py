"""What only a person with a link may see. Only a host has these routes."""
