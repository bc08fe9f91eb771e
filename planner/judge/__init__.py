"""A second opinion on plans and beliefs, which shares no search code with the generator."""
