"""Values that a side knows and the plan need not search over, such as a party size, a name or a phone number."""
