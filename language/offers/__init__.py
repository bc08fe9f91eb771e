"""Reading the turns of a bargain from free text."""
