"""Models that choose acts by looking their facts up, and then write the words for them."""
