"""From stored sums to ranked rows, and the notices that go with them."""
