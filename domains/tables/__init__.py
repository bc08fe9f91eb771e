"""Tables and scales: objects, facts and words from a user's file, or from one line."""
